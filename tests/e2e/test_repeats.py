"""Repeated work is replayed where that changes nothing that a program or its report can show."""

import pytest

from harness import PROGRAMS

CASES = PROGRAMS / "repeats/cases.cu"
SHUFFLE = PROGRAMS / "repeats/shuffle.cu"
N, TURNS = 1 << 15, 32
BOTH_WAYS = pytest.mark.parametrize("options", [[], ["--no-check"]], ids=["checked", "unchecked"])


def run(warplab, case, *options, turns=TURNS):
    return warplab.run(CASES, *options, args=[case, turns])


def replayed(result):
    """For each launch after the one that numbers the input."""
    return [launch.get("replayed", False) for launch in result.report["launches"][1:]]


@BOTH_WAYS
@pytest.mark.parametrize(
    ("case", "left"),
    [
        ("plain", 42),
        ("pipeline", 84),
        ("fill_and_count", N // 8),
        ("round_trip", 6 * TURNS),
        ("graph", N // 8),
    ],
)
def test_a_timing_loop_runs_only_its_first_turns(warplab, case, left, options):
    result = run(warplab, case, *options)
    assert (result.returncode, result.stdout) == (0, f"{left}\n"), result.stderr
    launches = replayed(result)
    assert all(launches[len(launches) // 2 :])


@BOTH_WAYS
@pytest.mark.parametrize("seed", [1, 2])
def test_random_loops_leave_what_the_host_works_out(warplab, seed, options):
    result = warplab.run(SHUFFLE, *options, args=[seed, 25])
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    assert sum(replayed(result)) > 50


@pytest.mark.parametrize(
    ("case", "output"),
    [
        ("counts_on", f"{TURNS * N // 8}\n"),
        ("prints", "hello\n" * TURNS),
        ("allocates", "0\n"),  # the heap's 8 MB have run out
        ("on_heap", "1\n"),
        ("sums_floats", ""),
        ("draws_tickets", ""),
        ("reads_clock", ""),
        ("polls", ""),
    ],
)
@BOTH_WAYS
def test_what_could_turn_out_otherwise_runs_every_time(warplab, case, output, options):
    result = run(warplab, case, *options)
    assert (result.returncode, result.stdout) == (0, output), result.stderr
    assert not any(replayed(result))


@pytest.mark.parametrize(
    ("case", "kinds", "output"),
    [
        ("reallocates", [], "42\n"),
        ("heals_input", [], "0\n"),
        ("frees_input", ["use-after-free"], ""),
        ("spoils_input", ["uninitialized-read"], ""),
        ("changes_stream", ["stream-race"], ""),
    ],
)
def test_a_change_in_the_last_turn_is_noticed(warplab, case, kinds, output):
    result = run(warplab, case)
    assert (result.kinds(), result.stdout) == (kinds, output), result.stderr
    assert replayed(result)[-2:] == [True, False]


@pytest.mark.parametrize(
    ("case", "output"),
    [("changes_output", "1\n2\n3\n4\n5\n6\n7\n"), ("changes_among_many", "42\n")],
)
def test_no_write_goes_unseen(warplab, case, output):
    result = run(warplab, case)
    assert (result.returncode, result.stdout) == (0, output), result.stderr
    assert any(replayed(result))


@pytest.mark.parametrize("case", ["host_races", "streams_race"])
def test_a_replayed_launch_still_races_with_what_does_not_wait_for_it(warplab, case):
    result, once = run(warplab, case), run(warplab, case, turns=1)
    assert replayed(result)[-1]
    assert result.kinds() == ["stream-race"]
    assert result.findings() == once.findings()


@pytest.mark.parametrize(
    ("case", "kind", "is_replayed"),
    [
        ("overruns", "out-of-bounds", True),
        ("reads_unwritten", "uninitialized-read", False),
        ("races", "race", False),
        ("races_quietly", "race", False),
    ],
)
def test_a_finding_counts_in_every_turn(warplab, case, kind, is_replayed):
    result, once = run(warplab, case), run(warplab, case, turns=1)
    assert set(result.kinds()) == {kind}
    assert replayed(result)[-1] == is_replayed
    if kind != "race":  # how often two threads meet depends on the schedule
        assert result.findings()[0]["count"] == TURNS * once.findings()[0]["count"]


@pytest.mark.parametrize("options", [[], ["--profile"]], ids=["timed", "profiled"])
def test_a_replay_has_the_counts_and_the_time_of_a_run(warplab, options):
    result = run(warplab, "plain", *options)
    launches = result.report["launches"][1:]
    last_run = launches[replayed(result).index(True) - 1]
    assert last_run["estimated_ms"] > 0
    assert launches[-1] == {**last_run, "replayed": True}
    if options:
        kernel = next(each for each in result.report["kernels"] if each["kernel"] == "twice")
        assert kernel["counters"]["global_store_bytes"] == TURNS * 4 * N
