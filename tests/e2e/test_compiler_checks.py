"""Bugs in a thread's own variables, and wrong numbers that come with no bad access."""

import re

import pytest

from harness import NEWEST_CLANG, PROGRAMS

FOLDER = PROGRAMS / "kernel"
SOURCES = [FOLDER / "own_variables.cu", FOLDER / "wrong_numbers.cu"]


def marks(source):
    lines = enumerate(source.read_text().splitlines(), 1)
    return [
        (number, "error" if mark[1] == "BUG" else "warning", mark[2])
        for number, line in lines
        if (mark := re.search(r"// (BUG|WARN): ([\w-]+)", line))
    ]


def places(result):
    return sorted(
        (found["locations"][0]["line"], found["severity"], found["kind"])
        for found in result.report["findings"]
    )


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
@pytest.mark.parametrize(
    "env",
    [{"WARPLAB_COMPILE": "never"}, {"WARPLAB_COMPILE": "always"}, {"WARPLAB_CLANG": NEWEST_CLANG}],
    ids=["interpreted", "compiled", "newest_clang"],
)
def test_the_findings_are_those_marked(warplab, source, env):
    result = warplab.run(source, env=env)
    assert result.stdout == "cudaSuccess\n", result.stderr
    assert places(result) == marks(source), result.stderr
