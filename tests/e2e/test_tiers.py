"""Compiled code gives what the interpreter gives, and is used where it should be."""

import re

import pytest

from harness import ORACLE, PROGRAMS
from test_grade import Graded

EXITS = PROGRAMS / "tiers/exits.cu"
COMPILED = {"WARPLAB_COMPILE": "always", "WARPLAB_DUMP": "passes"}
INTERPRETED = {"WARPLAB_COMPILE": "never"}


def passes(result):
    """Each compiled pass, as a dictionary of its figures."""
    lines = re.findall(r"^finished=.*", result.stderr, flags=re.MULTILINE)
    return [{key: int(value) for key, value in re.findall(r"(\w+)=(\d+)", line)} for line in lines]


def described(result):
    return [(found["kind"], found["locations"][0]["line"]) for found in result.report["findings"]]


# Each case, its error, and whether the first compiled pass is undone as a whole.
@pytest.mark.parametrize(
    ("case", "error", "falls"),
    [
        ("overrun", "out-of-bounds", None),
        ("prints", None, False),
        ("counts_and_prints", None, False),
        ("takes_tickets_and_prints", None, True),
        ("accumulates", None, False),
        ("counts_from_below", None, None),
        ("flags", None, None),
        ("locks", None, True),
        ("races_between_blocks", "race", True),
        ("reads_what_another_stores", "race", True),
        ("races_in_a_block", "race", True),
        ("races_in_shared", "race", False),
        ("races_by_its_data", "race", False),
        ("stores_through_a_call", "race", True),
        ("syncs_tiles", None, False),
        ("races_between_tiles", "race", False),
        ("reads_unwritten_shared", "uninitialized", None),
        ("differs_in_shared", None, False),
        ("has_short_rows", None, False),
        ("picks_an_array", None, False),
        ("overruns_by_a_neighbour", "out-of-bounds", False),
        ("reaches_its_stack", None, False),
        ("counts_down", None, False),
        ("races_in_place", "race", True),
        ("fences", None, False),
    ],
)
def test_undone_work_leaves_no_trace(warplab, case, error, falls):
    interpreted = warplab.run(EXITS, args=[case], env=INTERPRETED)
    assert interpreted.stdout.endswith("0 wrong\n")
    assert {kind for kind in interpreted.kinds() if error and error in kind} == set(
        interpreted.kinds()
    )
    assert bool(interpreted.kinds()) == bool(error)
    for simd in ("", "avx2"):
        compiled = warplab.run(EXITS, args=[case], env={**COMPILED, "WARPLAB_SIMD": simd})
        assert compiled.stdout == interpreted.stdout
        assert described(compiled) == described(interpreted)
        first = passes(compiled)[0]
        assert falls in (None, first["fell"])
        assert falls is not False or sum(one["finished"] for one in passes(compiled)) > 250
    unchecked = warplab.run(EXITS, "--no-check", args=[case], env=COMPILED)
    assert passes(unchecked)
    assert unchecked.stdout == interpreted.stdout


def test_a_hot_kernel_is_compiled_unasked_and_a_small_one_is_not(warplab):
    watch = {"WARPLAB_DUMP": "passes"}
    hot = warplab.run(PROGRAMS / "tiers/hot.cu", "--clock", "host", args=[4000], env=watch)
    assert (hot.returncode, hot.stdout) == (0, "0 wrong\n"), hot.stderr
    assert sum(one["finished"] for one in passes(hot)) > 2000
    assert passes(warplab.run(PROGRAMS / "tiers/hot.cu", args=[0], env=watch)) == []


@pytest.mark.parametrize("case", ["other_step", "other_values", "aliased"])
def test_a_clean_launch_excuses_only_its_equals(warplab, case):
    result = warplab.run(PROGRAMS / "tiers/again.cu", "--clock", "host", args=[case], env=COMPILED)
    assert result.kinds() == ["race"]
    screened = [one["screened"] for one in passes(result)]
    assert screened == ([1, 1, 1] if case == "other_values" else [1, 0, 1])


def test_a_failed_compile_is_reported_and_changes_no_result(warplab):
    assert warplab("exec", "--", "nvcc", EXITS, "-o", "exits").returncode == 0
    broken = {**COMPILED, "WARPLAB_CLANG": "/nonexistent/clang++"}
    result = warplab.start(warplab.folder / "exits", "accumulates", env=broken)
    assert (result.returncode, result.stdout, passes(result)) == (0, "0 wrong\n", [])
    assert "`accumulates` could not be compiled, so it runs slowly" in result.stderr


def test_a_heavy_submission_is_compiled_in_the_sandbox(warplab):
    assert warplab("pack", "new", "pack", "--lab", "heavy", "--kind", "program").returncode == 0
    (lab,) = (warplab.folder / "pack").glob("*/*_heavy")
    (lab / "lab.ini").write_text("[lab]\ntitle = Heavy\nkind = program\n[case one]\n")
    (lab / "cases/one.out").write_text("right, compiled\n")
    source = (PROGRAMS / "tiers/heavy.cu").read_text()
    for student, text in [
        ("ann", source),
        ("bob", source.replace("blockIdx.x == BLOCKS", "blockIdx.x == 900")),
    ]:
        (warplab.folder / "class" / student).mkdir(parents=True)
        (warplab.folder / "class" / student / "heavy.cu").write_text(text)
    graded = Graded(warplab, warplab.folder / "class", "--pack", "pack", labs="heavy")
    assert graded.column("total") == {"ann": "10", "bob": "0"}
    assert graded.lab("bob")["mistake"] == "work-limit"


RECORDED = sorted(
    path.stem
    for path in (ORACLE / "conformance").glob("*.cu")
    if not path.stem.startswith("api_") and "thrust" not in path.stem
)


@pytest.mark.parametrize("name", RECORDED)
def test_recorded_programs_print_what_the_card_printed(warplab, name):
    source = ORACLE / f"conformance/{name}.cu"
    result = warplab.run(source, env={"WARPLAB_COMPILE": "always"})
    assert (result.returncode, result.stdout) == (0, source.with_suffix(".expected").read_text()), (
        result.stderr
    )
    assert "could not be compiled" not in result.stderr
