"""The runtime API. The .expected files were recorded on an H100, with CUDA 13.0."""

import re
import subprocess

import pytest

from harness import BUILD, CLANGS, ORACLE, PROGRAMS

FOLDER = PROGRAMS / "runtime"
PROCESS = FOLDER / "process.cu"
RECORDED = [
    "memory_calls.cu",
    "control_calls.cu",
    "graph_calls.cu",
    "graph_updates.cu",
    "printf_order.cu",
    "error_names.cu",
]


@pytest.mark.parametrize("name", [*RECORDED, "hip_names.hip"])
def test_prints_what_the_card_printed(warplab, name):
    result = warplab.run(FOLDER / name, "--device", "h100")
    assert result.stdout == (FOLDER / name).with_suffix(".expected").read_text(), result.stderr
    assert (result.returncode, result.kinds()) == (0, []), result.stderr


def test_memory_calls_without_checks(warplab):
    result = warplab.run(FOLDER / "memory_calls.cu", "--no-check")
    assert result.stdout == (FOLDER / "memory_calls.expected").read_text(), result.stderr


def test_properties_are_the_cards(warplab):
    result = warplab.run(ORACLE / "device_properties.cu")
    assert result.stdout == (ORACLE / "device_properties.expected").read_text()


@pytest.mark.parametrize(
    ("failure", "words"),
    [
        ("assert", "a failed assertion"),
        ("trap", "a trap"),
        ("misaligned", "a misaligned address"),
        ("null", "an illegal address"),
    ],
)
def test_a_failed_kernel_is_sticky_and_never_silent(warplab, failure, words):
    result = warplab.run(FOLDER / "failed_kernels.cu", "--no-check", args=[failure])
    assert result.stdout == (FOLDER / f"failed_kernels.{failure}.expected").read_text()
    assert f"kernel `fail` ended on {words} at " in result.stderr


def test_a_reset_clears_the_sticky_error(warplab):
    result = warplab.run(PROCESS, args=["recovers_after_reset"])
    assert result.stdout == "0 0 700 700 0 0 1 4\n"
    assert "api-error" not in result.kinds() + result.kinds("warning")


def test_managed_calls(warplab):
    assert warplab.run(PROCESS, args=["managed_calls"]).stdout == "3 0 0 0 1 101 1 2 0 9\n"


def test_what_only_hip_has(warplab):
    result = warplab.run(FOLDER / "hip_extras.hip", "--device", "h100")
    assert (result.returncode, result.kinds()) == (0, []), result.stderr
    assert result.stdout.splitlines() == [
        f"-7.5 -2 -128 {255 / 4} 43 {256 << 32:x} {2**36 - 1:x}",
        "7 fffffff0 a23d -3 25",
        "beef7777 102beef 1020304 1020304",
        "NVIDIA 9.0 1 1",
    ]


def test_findings_speak_hip(warplab):
    stderr = warplab.run(FOLDER / "hip_names.hip").stderr
    assert "`hipFree` failed: this memory belongs to `hipHostMalloc`" in stderr
    assert "hipErrorInvalidConfiguration" in stderr
    assert "use hipHostFree" in stderr
    assert "cuda" not in stderr.replace(str(FOLDER), "")


def test_text_that_nobody_waits_for(warplab):
    assert warplab.run(PROCESS, args=["text_after_a_long_sleep"]).stdout == "kernel\n"
    lost = warplab.run(PROCESS, "--no-check", args=["text_at_once"])
    assert lost.stdout == ""
    assert "what its kernels printed is lost" in lost.stderr


def test_a_stopped_program_loses_no_text(warplab):
    result = warplab.run(PROCESS, "--no-check", "--timeout", 1, args=["endless"])
    assert (result.returncode, result.stdout) == (124, "host\nkernel\nspinning\n")
    assert result.report["interrupted"][0]["kernel"] == "spin"


def test_a_per_thread_default_stream_orders_nothing_else(warplab):
    assert warplab.run(PROCESS, args=["two_streams"]).kinds() == []
    result = warplab.run(PROCESS, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM", args=["two_streams"])
    assert result.kinds() == ["stream-race"]


def test_clusters_are_refused(warplab):
    result = warplab.run(PROCESS, args=["cluster"])
    assert (result.returncode, result.stdout) == (122, "")
    assert "clusters" in result.report["unsupported"][0]["message"]


@pytest.mark.parametrize("clang", CLANGS)
def test_registration_with_each_clang(warplab, clang):
    for case in "launch_before_main", "managed_variables_share_a_page":
        source = PROGRAMS / "host_checks/clean.cu"
        result = warplab.run(source, args=[case], env={"WARPLAB_CLANG": clang})
        assert (result.returncode, result.stderr) == (0, "")


def test_only_the_api_is_exported():
    command = ["nm", "-D", "--defined-only", "-j", BUILD / "lib/libwarplab.so"]
    names = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "cudaMalloc" in names
    api = r"(__)?cu(da|blas|fft|rand|sparse|[A-Z])|nvrtc|warplab"
    assert [name for name in names if not re.match(api, name)] == []


def test_workers_and_host_threads_get_the_right_results(warplab):
    result = warplab.run(FOLDER / "threads.cu", "--threads", "4")
    expected = [*(f"block {i}" for i in range(96)), "done"]
    assert sorted(result.stdout.splitlines()) == sorted(expected), result.stderr
    assert (result.returncode, result.kinds()) == (0, []), result.stderr


def test_the_host_is_told_the_architecture_that_kernels_see(warplab):
    (warplab.folder / "arch.cu").write_text(
        "__global__ void k() {}\n"
        "int main() { cudaFuncAttributes a; cudaFuncGetAttributes(&a, k); return a.ptxVersion; }\n"
    )
    assert warplab.run("arch.cu", "--device", "t4").returncode == 75
