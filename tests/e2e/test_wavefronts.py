"""HIP on AMD's devices: the calls among lanes, lockstep, porting mistakes and counters."""

import re

import pytest

from harness import BUILD, PROGRAMS

FOLDER = PROGRAMS / "wavefront"
DEVICES = {"mi300x": 64, "rx7900xtx": 32}


def write(warplab, kernel, threads=64):
    source = warplab.folder / "case.hip"
    source.write_text(
        f"#include <hip/hip_runtime.h>\n__global__ void k(int *x) {{\n{kernel}\n}}\n"
        "int main() { int *x; hipMalloc(&x, 1 << 16); hipMemset(x, 0, 1 << 16);\n"
        f"k<<<1, {threads}>>>(x); hipFree(x); }}\n"
    )
    return source


@pytest.mark.parametrize("device", DEVICES)
def test_calls_among_lanes(warplab, device):
    for compiles, simd in (("never", ""), ("always", ""), ("always", "avx2")):
        env = {"WARPLAB_COMPILE": compiles, "WARPLAB_SIMD": simd}
        result = warplab.run(FOLDER / "calls.hip", "--device", device, env=env)
        assert (result.stdout, result.marks()) == (f"{DEVICES[device]} lanes", []), result.stderr
        assert "could not be compiled" not in result.stderr


@pytest.mark.parametrize("device", DEVICES)
def test_mistakes(warplab, device):
    source = FOLDER / "mistakes.hip"
    marked = [
        (number, mark[1 if DEVICES[device] == 64 else 2])
        for number, line in enumerate(source.read_text().splitlines(), 1)
        if (mark := re.search(r"; // ([\w-]+) ([\w-]+)$", line))
    ]
    for compiles in ("never", "always"):
        result = warplab.run(source, "--device", device, env={"WARPLAB_COMPILE": compiles})
        found = sorted((line, kind) for line, _, kind in result.marks())
        assert found == [(line, kind) for line, kind in marked if kind != "-"], result.stderr
        assert "(wavefront 0)" in result.stderr


@pytest.mark.parametrize(("options", "kinds"), [([], ["not-portable"]), (["--no-check"], [])])
def test_compiled_code_gives_the_results_of_lockstep(warplab, options, kinds):
    env = {"WARPLAB_COMPILE": "always", "WARPLAB_SIMD": "avx2"}
    result = warplab.run(FOLDER / "rotate.hip", "--device", "mi300x", *options, env=env)
    assert (result.stdout, [kind for _, _, kind in result.marks()]) == ("0 wrong", kinds)


def test_the_two_widths_share_no_function(warplab):
    symbols = warplab.start("nm", "-j", "--extern-only", "--defined-only", BUILD / "widths/64.o")
    assert {name.rpartition(".")[2] for name in symbols.stdout.split()} == {"64"}


def test_mistakes_are_named_on_nvidias_devices(warplab):
    source = write(warplab, "unsigned v = __ballot(1);\nx[threadIdx.x] = __shfl(v, 0, 64);")
    result = warplab.run(source, "--device", "h100")
    assert sorted(result.marks()) == [(3, "warning", "not-portable"), (4, "error", "warp-width")]


def test_a_mask_of_32_bits_is_refused(warplab):
    result = warplab.run(write(warplab, "*x = __shfl_sync(~0u, 1, 0);"), "--device", "mi300x")
    assert re.search(r"case.hip:3:\d+: error: the mask must be a 64-bit integer", result.stderr)
    assert result.returncode != 0


def test_ptxs_own_instructions_take_each_half_for_a_warp(warplab):
    for compiles in ("never", "always"):
        env = {"WARPLAB_COMPILE": compiles}
        result = warplab.run(FOLDER / "halves.cu", "--device", "mi300x", env=env)
        assert (result.stdout, result.marks()) == ("0 wrong", []), result.stderr


@pytest.mark.parametrize(
    ("device", "lines", "passes"), [("mi250x", 8, 4), ("mi300x", 4, 4), ("mi350x", 4, 2)]
)
def test_counters(warplab, device, lines, passes):
    """Lanes two words apart span 512 bytes, and half a wavefront goes twice round 32 banks."""
    kernel = "volatile __shared__ int s[128]; s[2 * threadIdx.x] = x[2 * threadIdx.x];"
    result = warplab.run(write(warplab, kernel), "--device", device, "--profile")
    counters = result.report["kernels"][0]["counters"]
    assert counters["global_load_requests"] == 1
    assert counters["global_load_sectors"] == 2 * counters["global_load_ideal_sectors"] == lines
    assert counters["shared_store_wavefronts"] == passes
    assert counters["shared_store_conflicts"] == passes - 2
    assert f"{lines} cache lines" in result.stderr
