"""Bugs in a thread's own variables, and wrong numbers that come with no bad access."""

import re

import pytest

from harness import NEWEST_CLANG, PROGRAMS, marked_lines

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


@pytest.mark.parametrize("options", [[], ["--no-check"]])
def test_an_int_wraps_as_on_a_card_with_checks_or_without(warplab, options):
    result = warplab.run(FOLDER / "wraps.cu", *options)
    assert result.stdout == f"{62000 * 62000 - 2**32} -450\n", result.stderr


def test_unset_values_that_nothing_uses_leave_a_kernel_compiled(warplab):
    env = {"WARPLAB_COMPILE": "always", "WARPLAB_DUMP": "passes"}
    result = warplab.run(FOLDER / "spare_garbage.cu", env=env)
    assert (result.returncode, result.report["findings"]) == (0, [])
    assert re.findall(r"finished=(\d+) abandoned=(\d+)", result.stderr) == [("32", "0")]


def test_advice_names_a_host_objects_table_and_a_full_heap(warplab):
    source = FOLDER / "advice.cu"
    [call] = warplab.run(source, args=["virtual"]).findings()
    assert call["kind"] == "host-pointer"
    assert call["message"] == "virtual call on an object that was constructed on the host"
    [null] = warplab.run(source, args=["heap"]).findings()
    assert "cudaLimitMallocHeapSize" in null["help"]
    assert null["locations"][1]["line"] == marked_lines(source, "FULL")[0]


def test_a_built_in_variable_without_its_axis_is_named(warplab):
    source = warplab.folder / "axis.cu"
    source.write_text(
        "__global__ void k(int *a) {\n"
        "  int i = blockIdx * blockDim.x + threadIdx.x;\n"
        "  a[threadIdx] = 1;\n"
        "  a[0] = min(gridDim, 3);\n"
        "  a[1] = a * sizeof(blockDim);\n"
        "}\n"
    )
    said = warplab("run", source).stderr
    assert re.findall(r":(\d):\d+: error: `(\w+)` is not a number", said) == [
        ("2", "blockIdx"),
        ("3", "threadIdx"),
        ("4", "gridDim"),
    ]
    assert "write `blockIdx.x`" in said
    assert "candidate" not in said
