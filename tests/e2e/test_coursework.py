"""Kernels as a course has them, on large grids: right ones pass, and each slip is named once."""

import re

from harness import PROGRAMS

SOURCE = PROGRAMS / "coursework/algorithms.cu"


def test_right_kernels_agree_with_the_host_and_get_no_finding(warplab):
    result = warplab.run(SOURCE)
    assert (result.returncode, result.stdout, result.report["findings"]) == (0, "", [])


def test_each_slip_gets_one_finding_at_its_line(warplab):
    lines = enumerate(SOURCE.read_text().splitlines(), 1)
    marks = [(n, mark[1]) for n, line in lines if (mark := re.search(r"// BUG: (\S+)", line))]
    result = warplab.run(SOURCE, args=["slip"])
    assert len(result.findings()) == len(marks), result.stderr
    for found, (line, kind) in zip(result.findings(), marks, strict=True):
        assert found["kind"] == kind, result.stderr
        assert line in [place["line"] for place in found["locations"]], result.stderr
