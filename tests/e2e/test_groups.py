"""Cooperative groups give right results, and their misuse is named at the user's line."""

import re

import pytest

from harness import PROGRAMS

GROUPS, BUGS = PROGRAMS / "groups/groups.cu", PROGRAMS / "groups/bugs.cu"
# Each kernel of bugs.cu with a mark: its name, and the mark's kind and place in the text.
MARKED = re.finditer(
    r"void (\w+)\(int \*data\) \{\n(?:  .*\n)*?.*// BUG: ([\w-]+)", BUGS.read_text()
)
CASES = {found[1]: (found[2], found.string.count("\n", 0, found.end()) + 1) for found in MARKED}


@pytest.mark.parametrize("options", [["--threads", 1], ["--threads", 3], ["--no-check"]], ids=str)
def test_every_kind_of_group(warplab, options):
    result = warplab.run(GROUPS, *options)
    checks = 512 * (5 * 12 + 9) + 64 * 3 + 22 * 7 + 64 * 2
    assert result.stdout == f"round 0\nround 1\n{checks} checks\n", result.stderr
    assert result.report["findings"] == []


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("name", CASES)
def test_a_mistake_is_one_error_at_its_line(warplab, name, threads):
    result = warplab.run(BUGS, "--threads", threads, "--timeout", 60, args=[name])
    found = [(each["kind"], each["locations"][0]["line"]) for each in result.findings()]
    assert found == [CASES[name]], result.stderr
    assert {place["file"] for place in result.findings()[0]["locations"]} == {str(BUGS)}


def test_a_bad_launch_gets_the_cards_error_and_advice(warplab):
    result = warplab.run(BUGS, args=["plain_launch"])
    assert result.stdout == "cudaErrorLaunchFailure\n"
    assert "launch it with `cudaLaunchCooperativeKernel`" in result.stderr
    result = warplab.run(BUGS, args=["grid_is_too_large"])
    assert result.stdout == "cudaErrorCooperativeLaunchTooLarge\n"
    assert "at most 2112 can run at once" in result.stderr
    assert "call `grid.sync()`" in warplab.run(BUGS, args=["second_grid_sync_is_missing"]).stderr
