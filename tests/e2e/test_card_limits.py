"""A card's limits apply: registers, the stack, the places of shared variables, fast functions."""

import re
import sys

import pytest

from harness import NEWEST_CLANG, PROGRAMS, ROOT, WARPLAB, marked_lines

CARD = PROGRAMS / "limits/card.cu"
ON_CARD = dict(
    line.split(": ", 1) for line in CARD.with_suffix(".expected").read_text().splitlines()
)
TIERS = ["never", "always"]


def run_case(warplab, case, *options, tier="never"):
    result = warplab.run(CARD, *options, args=[case], env={"WARPLAB_COMPILE": tier})
    found = [
        (f["severity"], f["kind"], f["locations"][0]["line"]) for f in result.report["findings"]
    ]
    return result.stdout.strip().removeprefix(f"{case}: "), found


def build_with_nvcc(warplab, *flags):
    result = warplab("exec", "--", "nvcc", "-arch=sm_90", *flags)
    assert result.returncode == 0, result.stderr
    return result.stderr


@pytest.mark.parametrize("tier", TIERS)
@pytest.mark.parametrize(
    ("case", "severity", "kind", "mark", "ends_as_on_card"),
    [
        # The program asks for the launch's error, which makes that a warning.
        ("too_many_registers", "warning", "api-error", "crowds", True),
        ("too_many_for_a_smaller_block", "warning", "api-error", "crowds", True),
        ("registers_that_only_nvcc_uses", "warning", "api-error", "crowds", False),
        ("deep_recursion", "error", "out-of-bounds", "deepens", True),
        ("large_recursion", "error", "out-of-bounds", "deepens", True),
        ("barely_deep_recursion", "warning", "out-of-bounds", "deepens", False),
        ("shifted_tile", "error", "misaligned", "casts", False),
        ("shifted_doubles", "error", "misaligned", "casts", False),
        ("shifted_structs", "error", "misaligned", "casts", False),
        ("shifted_bytes", "error", "misaligned", "casts", False),
        ("far_angles", "warning", "fast-math-range", "approximates", True),
    ],
)
def test_what_goes_wrong_on_a_card_is_named(
    warplab, case, severity, kind, mark, ends_as_on_card, tier
):
    printed, found = run_case(warplab, case, tier=tier)
    assert [finding[:2] for finding in found] == [(severity, kind)]
    assert found[0][2] in marked_lines(CARD, f"// {mark}")
    if ends_as_on_card:
        assert printed == ON_CARD[case]
        assert run_case(warplab, case, "--no-check", tier=tier)[0] == printed


@pytest.mark.parametrize("tier", TIERS)
@pytest.mark.parametrize(
    "case",
    ["registers_that_fit", "aligned_tiles", "near_angles", "precise_angles", "narrow_products"],
)
def test_what_a_card_runs_prints_the_same_with_no_finding(warplab, case, tier):
    assert run_case(warplab, case, tier=tier) == (ON_CARD[case], [])


@pytest.mark.parametrize("case", ["shallow_recursion", "raised_stack", "stack_raised_by_a_frame"])
def test_recursion_within_the_stack_runs(warplab, case):
    raised = "8000, " if case == "stack_raised_by_a_frame" else ""
    assert run_case(warplab, case) == (f"{raised}cudaSuccess", [])


def test_a_variable_that_nvcc_aligns_by_itself_is_no_finding(warplab):
    assert run_case(warplab, "cast_at_the_start") == ("cudaSuccess", [])


def test_the_newest_clang_keeps_bounds_and_alignments(warplab):
    warplab.env["WARPLAB_CLANG"] = NEWEST_CLANG
    assert run_case(warplab, "registers_that_fit") == ("cudaSuccess", [])
    assert run_case(warplab, "too_many_registers")[0] == ON_CARD["too_many_registers"]
    assert [finding[1] for finding in run_case(warplab, "shifted_tile")[1]] == ["misaligned"]


def test_the_flags_of_nvcc_change_what_they_change_on_a_card(warplab):
    build_with_nvcc(
        warplab, CARD, "--use_fast_math", "-fmad=false", "-maxrregcount=64", "-o", "card"
    )
    fast = warplab.start("./card", "precise_angles")
    assert fast.stdout == "precise_angles: 0.1224, 0.9925, nan, cudaSuccess\n"
    assert "fast-math-range" in fast.stderr
    assert f"card.cu:{marked_lines(CARD, '// may approximate')[0]}" in fast.stderr
    assert "p-1" not in warplab.start("./card", "narrow_products").stdout
    assert warplab.start("./card", "too_many_registers").stdout.endswith("cudaSuccess\n")


def test_registers_are_near_those_of_ptxas_and_the_same_without_checks(warplab):
    script = [sys.executable, ROOT / "bench/registers.py", "--warplab", WARPLAB]
    result = warplab.start(*script, "--files", r"/(held_out|unseen|later)\.cu")
    assert result.returncode == 0, result.stdout + result.stderr
    _, total, same = map(int, re.findall(r"\d+", result.stdout.splitlines()[-1]))
    assert same == total >= 100, result.stdout


@pytest.mark.parametrize(
    "flags", ["-Xptxas -v", "--ptxas-options=-v", "--resource-usage", "-Xptxas -O3,-v"]
)
def test_nvcc_prints_the_estimate_within_the_kernels_bounds(warplab, flags):
    text = build_with_nvcc(warplab, CARD, "-c", *flags.split())
    used = dict(re.findall(r"for _Z\d+(\w+_powers).*\n.*\n.*Used (\d+) .*estimate", text))
    assert used == {"bounded_powers": "64", "capped_powers": "64"}


def test_a_bad_number_of_registers_is_refused(warplab):
    result = warplab("exec", "--", "nvcc", CARD, "-maxrregcount=many")
    assert result.returncode == 1
    assert "a number of registers" in result.stderr


@pytest.mark.parametrize(("device", "threads"), [("h200", 2048), ("b200", 2048), ("rtx5090", 1536)])
def test_the_newest_cards_run_kernels(warplab, device, threads):
    assert run_case(warplab, "aligned_tiles", "--device", device) == ("cudaSuccess", [])
    fit = warplab("occupancy", "--device", device, "--threads", 256, "--registers", 32)
    assert f"{threads // 256} blocks" in fit.stdout


def test_nvcc_lists_the_architectures_of_nvcc_13(warplab):
    listed = warplab("exec", "--", "nvcc", "--list-gpu-code").stdout.split()
    assert listed == [f"sm_{n}" for n in (75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121)]
