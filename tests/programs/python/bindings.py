"""A kernel that overruns by one, through cuda.bindings; then one that is refused."""

import array
import ctypes
import sys

from cuda.bindings import driver, nvrtc

SOURCE = b"""
extern "C" __global__ void twice(float *x, int n) {
  if (threadIdx.x <= n) x[threadIdx.x] *= 2;
}
extern "C" __global__ void strange() { asm("pmevent 1;"); }
"""


def ok(result):
    assert not result[0], result
    return result[-1]


program = ok(nvrtc.nvrtcCreateProgram(SOURCE, b"twice.cu", 0, [], []))
ok(nvrtc.nvrtcCompileProgram(program, 1, [b"--gpu-architecture=compute_90"]))
ptx = b" " * ok(nvrtc.nvrtcGetPTXSize(program))
ok(nvrtc.nvrtcGetPTX(program, ptx))
ok(driver.cuInit(0))
ok(driver.cuCtxCreate(None, 0, ok(driver.cuDeviceGet(0))))
module = ok(driver.cuModuleLoadData(ptx))
if sys.argv[1] == "refused":
    status, _ = driver.cuModuleGetFunction(module, b"strange")
    print(status.name, ok(driver.cuGetErrorString(status)).decode())
    sys.exit()
host = array.array("f", range(8))
device = ok(driver.cuMemAlloc(32))
ok(driver.cuMemcpyHtoD(device, host, 32))
twice = ok(driver.cuModuleGetFunction(module, b"twice"))
arguments = (device, 8), (None, ctypes.c_int)
ok(driver.cuLaunchKernel(twice, 1, 1, 1, int(sys.argv[1]), 1, 1, 0, 0, arguments, 0))
ok(driver.cuMemcpyDtoH(host, device, 32))
print(sum(host))
