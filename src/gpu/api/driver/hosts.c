#include "gpu/api/driver/hosts.h"

#include <link.h>
#include <stdio.h>

#include "base/pattern.h"
#include "channel/channel.h"
#include "gpu/api/driver/entry.h"

#define WRITE_KERNELS "launch CUDA C++ kernels with `cuda.bindings` or PyCUDA"

typedef struct {
  const char *libraries, *refusal, *help;
} Package;

// Each comes before those that it may load for itself.
static const Package packages[] = {
    {"*/triton/_C/*", "Triton, which compiles to a card's machine code",
     "set TRITON_INTERPRET=1 to run its kernels on CPU tensors, or " WRITE_KERNELS},
    {"*/cupy_backends/*", "CuPy, which is built on NVIDIA's own runtime and compiler",
     "use NumPy or PyCUDA's `gpuarray` for arrays, and PyCUDA's `SourceModule` for a `RawKernel`"},
    {"*/libc10_cuda.so", "PyTorch's `cuda` device, whose kernels are a card's machine code",
     "keep tensors on the CPU, and call your kernels through ctypes and `nvcc -shared`; for "
     "tensors on the virtual GPU, use tinygrad with DEV=CUDA"},
    {"*/numba/*", "Numba's CUDA target, which compiles with NVIDIA's NVVM",
     "set NUMBA_ENABLE_CUDASIM=1 for Numba's own simulator, or " WRITE_KERNELS},
    {"*/jaxlib/* */libtensorflow*", "JAX and TensorFlow, whose kernels are a card's machine code",
     "run them on the CPU, or use tinygrad with DEV=CUDA"},
    {"*/cuda/bindings/*cyruntime*", "`cuda.bindings.runtime`, which holds NVIDIA's own runtime",
     "use `cuda.bindings.driver`"},
};

static int is_match(struct dl_phdr_info *library, size_t size, void *patterns) {
  (void)size;
  return pattern_matches(patterns, library->dlpi_name);
}

// Among the first `count`. NULL if none is loaded.
static const Package *find_package(size_t count) {
  for (const Package *package = packages; package < packages + count; package++)
    if (dl_iterate_phdr(is_match, (void *)package->libraries)) return package;
  return NULL;
}

static const char *refusal_for(const char *what) {
  return arena_format(&runtime.platform->lasting, "the virtual GPU does not support %s", what);
}

cudaError_t hosts_refuse_code(const char *what) {
  const Package *package = find_package(1);
  if (package)
    return fail_unsupported(refusal_for(package->refusal), package->help, NULL, (SourceLoc){0});
  return fail_unsupported(refusal_for(what),
                          runtime.is_guest
                              ? "compile it with warplab's nvcc or NVRTC: uninstall "
                                "any `nvidia-cuda-nvrtc` package, and empty the caches "
                                "that a real toolkit filled"
                              : "compile it from its source with warplab's nvcc or NVRTC",
                          NULL, (SourceLoc){0});
}

// A package may only be looking for a card, and go on with the CPU. So it is told at once, but is
// refused only if the program then fails.
static void turn_away(const char *otherwise) {
  if (runtime.driver.unserved) return;
  const Package *package = find_package(COUNT_OF(packages));
  runtime.driver.unserved = runtime.refusal = refusal_for(package ? package->refusal : otherwise);
  runtime.driver.unserved_help =
      package ? package->help : "build the code from its source with warplab's nvcc";
  fprintf(stderr, "warplab: %s\nhelp: %s\n", runtime.refusal, runtime.driver.unserved_help);
}

// NVIDIA's runtime reaches the driver through tables that no reference describes.
CUresult cuGetExportTable(const void **table, const CUuuid *id) {
  DRIVER_CALL(NOTHING);
  (void)id;
  if (table) *table = NULL;
  turn_away("NVIDIA's own runtime library, which part of this program holds");
  return CUDA_ERROR_NOT_SUPPORTED;
}

EXPORTED const char *warplabRefuseNvvm(void) {
  API_QUERY;
  turn_away("NVVM, NVIDIA's compiler for its intermediate code");
  return runtime.driver.unserved;
}

void hosts_exit(int status) {
  if (status && runtime.driver.unserved)
    channel_refused(runtime.driver.unserved, runtime.driver.unserved_help, NULL, (Location){0});
  if (!runtime.is_guest || runtime.has_runtime_calls) return;
  // Whether memory is freed before the end is up to the host's garbage collector, so it is no leak.
  AddressSpace *memory = runtime.platform->memory;
  for (Region *region = memory_next(memory, 0); region;
       region = memory_next(memory, region->address + 1))
    region->allocated_by = NULL;
}
