#!/usr/bin/env python3
"""Times a compile and an empty launch through one of Python's interfaces, in real time.

    warplab exec --clock host -- python3 bench/interfaces.py bindings|pycuda|tinygrad

bench/interfaces.cpp does the same in C++.
"""

import importlib
import sys
import time
from collections.abc import Callable

Launch = Callable[[], object]
LAUNCHES = 5000


def source(number: int) -> str:
    return f'extern "C" __global__ void empty() {{}} // {number}'


def bindings(number: int) -> Launch:
    driver, nvrtc = (importlib.import_module(f"cuda.bindings.{n}") for n in ("driver", "nvrtc"))
    driver.cuInit(0)
    driver.cuCtxSetCurrent(driver.cuDevicePrimaryCtxRetain(0)[1])
    _, program = nvrtc.nvrtcCreateProgram(source(number).encode(), b"empty.cu", 0, [], [])
    nvrtc.nvrtcCompileProgram(program, 0, [])
    ptx = b" " * nvrtc.nvrtcGetPTXSize(program)[1]
    nvrtc.nvrtcGetPTX(program, ptx)
    status, empty = driver.cuModuleGetFunction(driver.cuModuleLoadData(ptx)[1], b"empty")
    assert not status
    return lambda: (
        driver.cuLaunchKernel(empty, 1, 1, 1, 32, 1, 1, 0, 0, 0, 0),
        driver.cuCtxSynchronize(),
    )


def pycuda(number: int) -> Launch:
    context = importlib.import_module("pycuda.autoinit").context
    module = importlib.import_module("pycuda.compiler").SourceModule(source(number))
    empty = module.get_function("empty")
    return lambda: (empty(block=(32, 1, 1), grid=(1, 1)), context.synchronize())


def tinygrad(number: int) -> Launch:
    """It has no empty kernel, so this one adds a number to an element."""
    package = importlib.import_module("tinygrad")
    one = package.Tensor([1.0], device="CUDA").realize()
    add = package.TinyJit(lambda x: (x + float(number % 1_000_000)).realize())
    add(one)
    return lambda: (add(one), package.Device["CUDA"].synchronize())


def main() -> None:
    build = {each.__name__: each for each in (bindings, pycuda, tinygrad)}[sys.argv[1]]
    fresh = time.time_ns()
    build(2)  # imports, and the precompiled header
    for label in ("compile and load", "the same again"):
        start = time.perf_counter()
        launch = build(fresh)
        print(f"{label}: {(time.perf_counter() - start) * 1e3:.1f} ms")
    launch()
    start = time.process_time()
    for _ in range(LAUNCHES):
        launch()
    print(f"launch and wait: {(time.process_time() - start) / LAUNCHES * 1e6:.1f} us of CPU time")


if __name__ == "__main__":
    main()
