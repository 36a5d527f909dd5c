"""--profile: counters against the card's, advice at the right line, and the report's shape."""

import csv

import pytest

from harness import CLANGS, ORACLE, PROGRAMS, ROOT, marked_lines

LESSONS = PROGRAMS / "profile/lessons.cu"

ELEMENTS = 1 << 20


def recorded(name):
    return list(csv.DictReader((ORACLE / f"counters/{name}.csv").read_text().splitlines()))


def differences(rows, launches):
    assert len(launches) == len(rows)
    return [
        (next(iter(row.values())), name, launch["counters"][name], int(value))
        for row, launch in zip(rows, launches, strict=True)
        for name, value in row.items()
        if name.startswith(("global_", "shared_")) and launch["counters"][name] != int(value)
    ]


@pytest.mark.parametrize(
    ("clang", "options"), [*((clang, []) for clang in CLANGS), ("", ["--no-check"])]
)
def test_classic_patterns_count_as_on_the_card(warplab, clang, options):
    source = ORACLE / "counters/access_patterns.cu"
    result = warplab.run(source, "--profile", *options, env={"WARPLAB_CLANG": clang})
    assert result.returncode == 0, result.stderr
    assert differences(recorded("access_patterns"), result.report["launches"]) == []


def test_every_width_and_arrangement_counts_as_on_the_card(warplab):
    result = warplab.run(ORACLE / "counters/lane_patterns.cu", "--profile", "--no-check")
    rows = recorded("lane_patterns")
    assert result.stdout.split() == [row["launch"] for row in rows], result.stderr
    assert differences(rows, result.report["launches"]) == []


@pytest.fixture(scope="module")
def lessons(module_warplab):
    result = module_warplab.run(LESSONS, "--profile")
    assert result.returncode == 0, result.stderr
    return result


def kernel(result, name):
    return next(found for found in result.report["kernels"] if found["kernel"] == name)


def advice(owner):
    return [piece["kind"] for piece in owner["advice"]]


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("columns", "uncoalesced"),
        ("shifted", "misaligned"),
        ("unpadded", "bank-conflict"),
        ("odd_and_even", "divergence"),
        ("one_total", "atomic-contention"),
        ("own_array", "local-memory"),
        ("window", "repeated-loads"),
    ],
)
def test_advice_is_at_the_wasteful_line(lessons, name, kind):
    lines = [line["line"] for line in kernel(lessons, name)["lines"] if kind in advice(line)]
    assert lines == marked_lines(LESSONS, f"// {kind}")
    assert f"{kind}: " in lessons.stderr


@pytest.mark.parametrize(
    ("number", "kind"),
    list(
        enumerate(
            ["few-blocks", "partial-warps", "low-occupancy", "host-memory", "launch-overhead"], 1
        )
    ),
)
def test_advice_on_a_launch(lessons, number, kind):
    assert kind in advice(kernel(lessons, f"scale<{number}>"))


@pytest.mark.parametrize("name", ["clean_saxpy", "clean_tree"])
def test_sound_kernels_get_no_advice(lessons, name):
    found = kernel(lessons, name)
    assert [kind for owner in [found, *found["lines"]] for kind in advice(owner)] == []


def test_counts_follow_from_the_source(lessons):
    saxpy = kernel(lessons, "clean_saxpy")["counters"]
    assert saxpy["fp32_flops"] == 2 * (ELEMENTS - 5)
    assert saxpy["global_load_bytes"] == 2 * saxpy["global_store_bytes"] == 8 * (ELEMENTS - 5)
    assert saxpy["footprint_bytes"] == 12 * ELEMENTS
    assert saxpy["divergent_branches"] == 1
    tree = kernel(lessons, "clean_tree")["counters"]
    assert tree["barriers"] == 8 * ELEMENTS // 32
    assert tree["divergent_branches"] == (5 + 1) * ELEMENTS // 256
    total = kernel(lessons, "one_total")["counters"]
    assert total["global_atomics"] == 32 * total["global_atomic_requests"] == ELEMENTS // 8
    assert total["global_atomic_conflicts"] == 31 * total["global_atomic_requests"]


def test_lines_add_up_to_their_kernel(lessons):
    for found in lessons.report["kernels"]:
        assert sum(line["share"] for line in found["lines"]) == pytest.approx(1)
        assert sum(found["causes_ms"].values()) == pytest.approx(found["estimated_ms"], rel=1e-4)
        for name in set(found["counters"]) - {"footprint_bytes", "dram_bytes"}:
            total = sum(line["counters"].get(name, 0) for line in found["lines"])
            assert total == found["counters"][name], name


def test_the_costliest_line_has_a_warp_to_draw(lessons):
    line = kernel(lessons, "columns")["lines"][0]
    assert [line["line"]] == marked_lines(LESSONS, "// uncoalesced")
    request = line["requests"][0]
    assert request["offsets"] == [4096 * lane for lane in range(32)]
    assert (request["space"], request["access"], request["bytes"]) == ("global", "store", 4)
    assert (request["cost"], request["ideal"], request["block"]) == (32, 4, [0, 0, 0])
    request = kernel(lessons, "unpadded")["lines"][0]["requests"][0]
    assert (request["name"], request["cost"], request["ideal"]) == ("tile", 32, 1)


def test_lists_are_bounded_and_totals_are_not(lessons):
    report = lessons.report
    assert (len(report["launches"]), len(report["timeline"])) == (1000, 2000)
    assert report["timeline_count"] == report["launch_count"] + 3
    assert kernel(lessons, "scale<5>")["counters"]["global_store_requests"] == 2100
    first = [(work["name"], work.get("pinned")) for work in report["timeline"][:3]]
    assert first == [("host to device", False), ("memset", None), ("device to host", True)]
    for earlier, later in zip(report["timeline"], report["timeline"][1:], strict=False):
        assert earlier["start_ms"] < earlier["end_ms"] <= later["start_ms"]


def test_text_leads_with_the_costliest_line(lessons):
    assert lessons.stdout == ""
    assert lessons.stderr.startswith("The lines that cost most")
    lines = [line for found in lessons.report["kernels"] for line in found["lines"]]
    costliest = max(lines, key=lambda line: line["estimated_ms"])
    assert f"lessons.cu:{costliest['line']}" in lessons.stderr.splitlines()[1]
    assert lessons.stderr.count("estimates") == 1


def test_the_number_of_workers_changes_nothing(lessons, warplab):
    alone = warplab.run(LESSONS, "--profile", "--threads", 1)
    for ours, theirs in zip(alone.report["kernels"], lessons.report["kernels"], strict=True):
        assert ours["counters"] == theirs["counters"]
        assert ours["estimated_ms"] == pytest.approx(theirs["estimated_ms"])


def test_another_device_changes_the_advice_and_a_crash_keeps_it(lessons, warplab):
    result = warplab.run(LESSONS, "--profile", "--device", "t4", args=["abort"])
    assert result.returncode == 134
    assert "double-precision" in advice(kernel(result, "in_double")["lines"][0])
    assert "double-precision" not in advice(kernel(lessons, "in_double")["lines"][0])
    slower, faster = (kernel(run, "clean_saxpy")["estimated_ms"] for run in (result, lessons))
    assert slower > 4 * faster
    assert "checked only against the h100" in result.stderr
    repeated = kernel(result, "scale<5>")
    assert repeated["launches"] == 2100 >= repeated["profiled_launches"] >= 0.8 * 2100


def test_a_racing_update_is_not_told_to_reuse_its_loads(warplab):
    source = ROOT / "examples/histogram_race.cu"
    checked = warplab.run(source, "--profile")
    assert checked.kinds() == ["race"]
    assert not any(advice(line) for line in kernel(checked, "histogram")["lines"])
    assert "first fix the errors below" in checked.stderr
    unchecked = warplab.run(source, "--profile", "--no-check")
    [tip] = kernel(unchecked, "histogram")["lines"][0]["advice"]
    assert "atomicAdd" in tip["help"]


def test_the_manual_defines_every_counter_and_part(lessons):
    found, manual = lessons.report["kernels"][0], (ROOT / "docs/reports.md").read_text()
    assert [
        key for key in [*found["counters"], *found["bounds_ms"]] if f"`{key}`" not in manual
    ] == []
