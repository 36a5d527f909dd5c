"""PyCUDA's modules, arrays and events. The argument is a launch's number of threads, or `sum`."""

import sys

import numpy as np
import pycuda.autoinit  # noqa: F401
from pycuda import cumath, driver, gpuarray
from pycuda.compiler import SourceModule

module = SourceModule("""
#include <stdio.h>
__constant__ float factor;
__global__ void scale(float *x) {
  x[threadIdx.x] *= factor;
}""")
driver.memcpy_htod(module.get_global("factor")[0], np.float32(2))
values = np.arange(8, dtype=np.float32)
start = driver.Event().record()
reduces = sys.argv[1] == "sum"
threads = 8 if reduces else int(sys.argv[1])
module.get_function("scale")(driver.InOut(values), block=(threads, 1, 1))
assert driver.Event().record().synchronize().time_since(start) > 0
array = gpuarray.to_gpu(values)
assert np.allclose(cumath.sin(array + 1).get(), np.sin(values + 1))
print(gpuarray.sum(array).get() if reduces else array.get().sum())
