"""Work that waits for the host or for other work, queries, and a kernel's clocks."""

import pytest

from harness import PROGRAMS, read_cases

WAITS = PROGRAMS / "waits"
CASES = read_cases(WAITS / "wrong.cu")
NOT_READY = 600


@pytest.mark.parametrize(
    ("flags", "compiles"), [([], "always"), (["--no-check", "--threads", 1], "never")]
)
def test_waiting_work_steps_aside(warplab, flags, compiles):
    result = warplab.run(WAITS / "released.cu", *flags, env={"WARPLAB_COMPILE": compiles})
    assert (result.returncode, result.report["findings"]) == (0, []), result.stderr
    assert [line.split()[1] for line in result.stdout.splitlines()] == ["1"] * 16, result.stdout


@pytest.mark.parametrize("case", CASES)
def test_a_mistake_in_waiting_is_named_at_its_line(warplab, case):
    result = warplab.run(WAITS / "wrong.cu", args=[case], timeout=60)
    assert result.marks() == CASES[case], result.stderr


def test_a_deadlock_with_the_host_shows_both_sides(warplab):
    stderr = warplab.run(WAITS / "wrong.cu", args=["host_waits_first"]).stderr
    assert "the kernel waits for the host, and the host waits for the kernel" in stderr
    assert "the host waits here" in stderr


def figures(warplab, *flags):
    result = warplab.run(WAITS / "clocks.cu", *flags)
    assert (result.returncode, result.report["findings"]) == (0, []), result.stderr
    return {name: float(value) for name, value in map(str.split, result.stdout.splitlines())}


def test_a_kernels_clocks_keep_the_modelled_time(warplab):
    shown = figures(warplab)
    for name in ["clock64", "clock", "timer", "sleep"]:
        assert 1000 <= shown[name] < 1030, name
    assert shown["chain_by_itself"] == pytest.approx(shown["chain"], rel=0.05)


@pytest.mark.parametrize("clock", ["model", "host"])
def test_queries_answer_by_the_modelled_time(warplab, clock):
    shown = figures(warplab, "--clock", clock)
    assert 0 < shown["chain_polls"] < shown["clock64_polls"] < 200_000
    assert (shown["at_once"], shown["later"], shown["last_error"]) == (NOT_READY, 0, 0)


def test_a_time_limit_names_the_kernel_that_waits(warplab):
    (warplab.folder / "a.cu").write_text(
        "#include <unistd.h>\n"
        "__global__ void gate(volatile int *flag) {\n"
        "  while (!*flag) continue;\n"
        "}\n"
        "int main() { int *p; cudaMallocHost(&p, 4), *p = 0, gate<<<1, 1>>>(p), sleep(99); }\n"
    )
    result = warplab.run("a.cu", "--timeout", 1)
    assert (result.returncode, result.report["interrupted"][0]["kernel"]) == (124, "gate")
    assert "a.cu:3" in result.stderr


def test_blocks_that_have_yet_to_begin_can_end_a_wait(warplab):
    result = warplab.run(WAITS / "slow_polls.cu", "--no-check", "--threads", 1)
    assert (result.stdout, result.report["findings"]) == ("cudaSuccess\n", []), result.stderr
