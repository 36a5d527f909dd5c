"""Launches from a kernel. The card's results were recorded on an H100, with CUDA 13.0."""

import pytest

from harness import CLANG, NEWEST_CLANG, PROGRAMS, read_cases

NESTED = PROGRAMS / "nested"
CASES = read_cases(NESTED / "wrong.cu")


@pytest.mark.parametrize("name", ["calls", "graph_conditions"])
def test_the_devices_runtime_answers_as_the_cards(warplab, name):
    result = warplab.run(NESTED / f"{name}.cu")
    assert result.stdout == (NESTED / f"{name}.expected").read_text(), result.stderr
    assert set(result.kinds() + result.kinds("warning")) == {"api-error"}


def test_too_many_pending_launches_fail_as_on_the_card(warplab):
    """How many of the last ran depends on the card's timing: it was 2054."""
    result = warplab.run(NESTED / "calls.cu", "--no-check", args=["more"])
    assert result.stdout.splitlines()[-4:] == [
        "10000 in a row: 10000 ran, error 0, status 0",
        "10000 forgotten: 10000 ran, error 0, status 0",
        "10000 in one tail: 2048 ran, error 69, status 0",
        "10000 by as many: 2048 ran, error 69, status 0",
    ]


@pytest.mark.parametrize(("clang", "compiles"), [(CLANG, "always"), (NEWEST_CLANG, "never")])
def test_every_form_of_launch_runs(warplab, clang, compiles):
    env = {"WARPLAB_CLANG": clang, "WARPLAB_COMPILE": compiles}
    result = warplab.run(NESTED / "forms.cu", env=env)
    names = ["names", "tail", "old_wait", "order_1234", "moves", "child_waits"]
    assert result.stdout.splitlines() == [f"{name} 1" for name in names], result.stderr
    assert result.report["findings"] == []
    assert "CUDA has removed this wait from kernels" in result.stderr


@pytest.mark.parametrize("case", CASES)
def test_a_mistake_is_named_at_its_line(warplab, case):
    result = warplab.run(NESTED / "wrong.cu", args=[case])
    assert result.marks() == CASES[case], result.stderr


CHAIN = """
#include <cstdio>
__global__ void chain(int *count, int left) {
  ++*count;
  if (left > 1) chain<<<1, 1>>>(count, left - 1);
}
int main() {
  int *count;
  float ms;
  cudaEvent_t start, stop;
  cudaMallocManaged(&count, 4), *count = 0;
  cudaEventCreate(&start), cudaEventCreate(&stop);
  cudaEventRecord(start), chain<<<1, 1>>>(count, 100), cudaEventRecord(stop);
  cudaEventSynchronize(stop), cudaEventElapsedTime(&ms, start, stop);
  printf("%d %f", *count, ms);
  cudaFree(count);
}
"""


def test_the_profile_and_the_clock_count_children(warplab):
    (warplab.folder / "chain.cu").write_text(CHAIN)
    result = warplab.run("chain.cu", "--profile")
    count, ms = result.stdout.split()
    assert (int(count), result.report["launch_count"]) == (100, 100)
    assert float(ms) == pytest.approx(1.17, rel=0.25)  # as on the card


def test_nvcc_wants_relocatable_code_for_it(warplab):
    (warplab.folder / "chain.cu").write_text(CHAIN)
    refused = warplab("exec", "--", "nvcc", "chain.cu")
    assert "chain.cu:5" in refused.stderr and "pass nvcc -rdc=true" in refused.stderr
    built = warplab("exec", "--", "sh", "-c", "nvcc -rdc=true chain.cu -lcudadevrt && ./a.out")
    assert built.stdout.startswith("100 "), built.stderr
