"""Whole programs, many modelled on public bug reports, run with default settings.

Each in bugs/ has model-labelled `// BUG:` marks. Each in clean/ prints PASSED.
"""

import re

import pytest

from harness import PROGRAMS, marked_lines

FOLDER = PROGRAMS / "reported"
# The marks name some causes more closely than findings do.
KINDS = {"stack-overflow": "out-of-bounds"}
REFUSALS = {"does-not-build", "needs-newer-card"}


def programs(folder):
    return [pytest.param(path, id=path.stem) for path in sorted((FOLDER / folder).glob("*.cu"))]


@pytest.mark.parametrize("source", programs("bugs"))
def test_a_bug_is_shown_at_a_marked_line(warplab, source):
    text = source.read_text()
    (kind,) = set(re.findall(r"// BUG: ([\w-]+)", text))
    marks = set(marked_lines(source, "// BUG:"))
    result = warplab.run(source, *" ".join(re.findall(r"// warplab flags: (.*)", text)).split())
    if kind in REFUSALS:
        assert result.returncode == 121, result.stderr
        assert any(f"{source.name}:{line}:" in result.stderr for line in marks), result.stderr
        return
    assert result.report["findings"], result.stderr
    for finding in result.report["findings"]:
        assert finding["kind"] == KINDS.get(kind, kind), result.stderr
        assert marks & {place["line"] for place in finding["locations"]}, result.stderr


@pytest.mark.parametrize("source", programs("clean"))
def test_a_right_program_passes_with_no_finding(warplab, source):
    result = warplab.run(source, "--timeout", 200)
    assert (result.returncode, result.report["findings"]) == (0, []), result.stderr
    assert "PASSED" in result.stdout


def test_advice_names_the_call_that_is_missing(warplab):
    assert "`atomicMax`" in warplab.run(FOLDER / "bugs/maximum_without_atomic.cu").stderr
    assert "with `fill_fragment`" in warplab.run(PROGRAMS / "kernel/own_variables.cu").stderr
