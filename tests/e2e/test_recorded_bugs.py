"""Each recorded bug is one error at a marked line, and programs that are right get none."""

import re

import pytest

from harness import NEWEST_CLANG, ORACLE, ROOT, marked_lines

# Sizes that are no multiple of a block.
WORKLOADS = {
    "saxpy": 100003,
    "reduce": 100003,
    "histogram": 100003,
    "matmul": 70,
    "life": 75,
    "mandelbrot": 100,
}


@pytest.fixture(params=["", NEWEST_CLANG], ids=["default", "newest"])
def each_clang(request, warplab):
    if request.param:
        warplab.env["WARPLAB_CLANG"] = request.param


def programs(folder):
    paths = sorted((ORACLE / folder).glob("*.cu"))
    return [pytest.param(path, id=path.stem) for path in paths]


def kinds_and_lines(result):
    return [(found["kind"], found["locations"][0]["line"]) for found in result.findings()]


@pytest.mark.usefixtures("each_clang")
@pytest.mark.parametrize("source", programs("bugs"))
def test_a_bug_is_one_error_at_the_same_marked_line_on_every_run(warplab, source):
    (kind,) = set(re.findall(r"// BUG: ([\w-]+)", source.read_text()))
    result = warplab.run(source)
    assert result.returncode == 120, result.stderr
    assert result.kinds() == [kind], result.stderr
    (finding,) = result.findings()
    place = finding["locations"][0]
    assert place["file"] == str(source)
    assert place["line"] in marked_lines(source, "// BUG:"), result.stderr
    assert finding["help"]
    assert source.read_text().splitlines()[place["line"] - 1] in result.stderr

    for threads in 1, 4:
        again = warplab.run(source, "--threads", threads)
        assert kinds_and_lines(again) == kinds_and_lines(result), again.stderr


@pytest.mark.usefixtures("each_clang")
@pytest.mark.parametrize("source", programs("clean"))
def test_a_right_program_has_no_error(warplab, source):
    for threads in 1, 4:
        result = warplab.run(source, "--threads", threads)
        assert result.returncode == 0, result.stderr
        assert "PASSED" in result.stdout


@pytest.mark.parametrize("name", WORKLOADS)
def test_a_workload_has_no_finding(warplab, name):
    result = warplab.run(ROOT / f"tests/programs/workloads/{name}.cu", args=[WORKLOADS[name]])
    assert result.returncode == 0, result.stderr
    assert "PASSED" in result.stdout
    assert result.report["findings"] == []
