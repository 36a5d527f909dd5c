"""Python's packages under `warplab exec`. scripts/setup --test fetches them."""

import json
import re
import shlex
import sys

import pytest

from harness import BUILD, PROGRAMS, ROOT

FOLDER = PROGRAMS / "python"
PACKAGES = ROOT / ".deps/python"
PYCUDA = BUILD / "pycuda/bin/python"
needs_packages = pytest.mark.skipif(
    not (PACKAGES / "tinygrad").exists(), reason="scripts/setup --test has not fetched the packages"
)


def python(warplab, *arguments, options=(), env=None):
    command = ["exec", *options, "--json", "r.json", "--", sys.executable, *arguments]
    result = warplab(*command, env={"PYTHONPATH": PACKAGES, **(env or {})})
    result.report = json.loads((warplab.folder / "r.json").read_text())
    return result


@needs_packages
def test_cuda_bindings_run_a_kernel_and_quote_its_string(warplab):
    result = python(warplab, FOLDER / "bindings.py", 8)
    assert (result.returncode, result.stdout, result.report["findings"]) == (0, "56.0\n", [])
    result = python(warplab, FOLDER / "bindings.py", 9)
    assert result.kinds() == ["out-of-bounds"]
    assert "/twice.cu:3:" in result.stderr
    assert "3 |   if (threadIdx.x <= n) x[threadIdx.x] *= 2;" in result.stderr


@needs_packages
def test_a_refusal_is_a_status_with_a_message(warplab):
    result = python(warplab, FOLDER / "bindings.py", "refused")
    assert result.stdout.startswith("CUDA_ERROR_NOT_SUPPORTED ")
    assert ("pmevent" in result.stdout, result.returncode) == (True, 122)


@needs_packages
@pytest.mark.parametrize(("status", "expected"), [(0, 0), (1, 122)])
def test_nvidias_runtime_is_named_and_only_a_failure_is_refused(warplab, status, expected):
    script = f"from cuda.bindings import runtime; runtime.cudaMalloc(4); raise SystemExit({status})"
    result = python(warplab, "-c", script)
    assert (result.returncode, "use `cuda.bindings.driver`" in result.stderr) == (expected, True)


@needs_packages
def test_tinygrad_computes_on_two_cards(warplab):
    env = {"DEV": "CUDA", "CACHELEVEL": 0}
    result = python(warplab, FOLDER / "tensors.py", options=["--gpus", 2], env=env)
    assert (result.stdout, result.report["findings"]) == ("[4.0, 8.0, 12.0, 16.0]\n", [])
    assert {launch.get("card", 0) for launch in result.report["launches"]} == {0, 1}


def test_a_shared_library_with_ctypes_outlives_a_refusal(warplab):
    (warplab.folder / "k.cu").write_text("""
      __global__ void strange() { asm("pmevent 1;"); }
      __global__ void answer(int *x) { *x = 42; }
      extern "C" int refused() { strange<<<1, 1>>>(); return cudaGetLastError(); }
      extern "C" int host_pool() {
        cudaMemPool_t pool;
        cudaMemPoolProps on_host = {cudaMemAllocationTypePinned};
        on_host.location.type = cudaMemLocationTypeHost;
        return cudaMemPoolCreate(&pool, &on_host);
      }
      extern "C" int ask() {
        int *x;
        cudaMallocManaged(&x, 4);
        answer<<<1, 1>>>(x);
        return cudaDeviceSynchronize() + *x;
      }""")
    assert warplab("exec", "--", "nvcc", "-shared", "k.cu", "-o", "k.so").returncode == 0
    script = "import ctypes; k = ctypes.CDLL('./k.so'); print(k.refused(), k.host_pool(), k.ask())"
    result = python(warplab, "-c", script)
    assert (result.returncode, result.stdout) == (122, "801 801 42\n")


def test_the_library_needs_none_of_the_hosts_scarce_static_thread_storage(warplab):
    flags = warplab.start("readelf", "--dynamic", BUILD / "lib/libwarplab.so").stdout
    assert ("NODELETE" in flags, "STATIC_TLS" in flags) == (True, False)


@pytest.mark.skipif(not PYCUDA.exists(), reason="scripts/test-pycuda builds PyCUDA")
def test_pycuda_runs_kernels_and_quotes_a_source_that_it_deleted(warplab):
    def run(argument):
        return warplab("exec", "--", PYCUDA, FOLDER / "with_pycuda.py", argument)

    result = run(8)
    assert (result.returncode, result.stdout) == (0, "56.0\n"), result.stderr
    assert "warning" not in result.stderr.lower()
    result = run(9)
    assert (result.returncode, "|   x[threadIdx.x] *= factor;" in result.stderr) == (120, True)
    result = run("sum")  # PyCUDA's own reduction counts on a warp's running in step
    assert (result.stdout, "error[race]" in result.stderr) == ("56.0\n", True)


def test_the_manuals_example_of_ctypes_runs(warplab):
    section = (ROOT / "docs/python.md").read_text().split("## Your own library")[1]
    kernel, script, command = re.findall(r"```\w+\n(.*?)```", section, flags=re.DOTALL)
    (warplab.folder / "scale.cu").write_text(kernel)
    (warplab.folder / "scale.py").write_text(script)
    result = warplab(*shlex.split(command)[1:])
    assert (result.returncode, result.stdout) == (0, "0 [2.0, 4.0, 6.0]\n"), result.stderr
