"""Graphs under the checks and the clock, annotations, host threads, and the stack's limit.

test_runtime.py compares the calls' results with a card's; test_host_checks.py has single mistakes.
"""

import pytest

from harness import PROGRAMS

CASES = PROGRAMS / "runtime/graphs.cu"
TRIALS = 30


def test_nodes_that_a_path_joins_never_race(warplab):
    result = warplab.run(CASES, args=["ordered_graphs"])
    assert (result.returncode, result.report["findings"]) == (0, []), result.stderr


def test_each_missing_path_is_a_race(warplab):
    result = warplab.run(CASES, args=["racing_graphs"])
    assert set(result.kinds()) == {"stream-race"}
    assert sum(finding["count"] for finding in result.findings()) == TRIALS


def test_nodes_start_sooner_than_launches_and_branches_overlap(warplab):
    result = warplab.run(CASES, "--profile", args=["times"])
    kernel, in_turn, side_by_side = map(float, result.stdout.split())
    assert kernel == pytest.approx(0.8, rel=0.25)  # microseconds, as on an H100
    assert side_by_side == pytest.approx(in_turn / 2, rel=0.15)
    assert [launch["kernel"] for launch in result.report["launches"]] == ["nothing"] * 100


def test_a_graph_is_drawn(warplab):
    warplab.run(CASES, args=["drawing"])
    assert (warplab.folder / "graph.dot").read_text().splitlines()[2:] == [
        r'  node_0 [label="fill\n128 bytes"];',
        r'  node_1 [label="kernel\nadd\n<<<(2,1,1), (32,1,1), 0>>>"];',
        "  node_0 -> node_1;",
        "}",
    ]


def test_hip_graphs_among_annotations(warplab):
    result = warplab.run(PROGRAMS / "runtime/annotated_graph.hip")
    errors = "hipErrorStreamCaptureUnsupported\nhipErrorStreamCaptureInvalidated\n"
    assert (result.returncode, result.stdout) == (0, "21 1\n" + errors), result.stderr
    [finding] = result.report["findings"]
    assert "`hipDeviceSynchronize` failed" in finding["message"]
    assert "`hipGraphLaunch`" in finding["help"]


def test_host_threads_keep_to_themselves(warplab):
    result = warplab.run(CASES, args=["threads"])
    assert (result.returncode, result.stdout) == (0, "8 right, last error 0\n"), result.stderr


def test_the_streams_of_two_threads_are_unordered(warplab):
    assert warplab.run(CASES, args=["threads_share_a_buffer"]).kinds() == ["stream-race"]


def test_the_stack_grows_with_its_limit(warplab):
    assert "stack overflows" in warplab.run(CASES, args=["deep_calls"]).stderr
    result = warplab.run(CASES, args=["deep_calls_with_a_limit"])
    assert (result.returncode, result.stdout) == (0, "300\n"), result.stderr
