#include "gpu/api/driver/hosts.h"

#include <link.h>
#include <stdio.h>

#include "base/pattern.h"
#include "channel/channel.h"
#include "gpu/api/driver/entry.h"

#define WRITE_KERNELS "launch CUDA C++ kernels with `cuda.bindings` or PyCUDA"

typedef struct Package {
  const char *libraries, *refusal, *help;
} Package;

enum { TRITON, NUMBA = 3, NVIDIAS_NVRTC = 5 };

// Each comes before those that it may load for itself.
static const Package packages[] = {
    [TRITON] = {"*/triton/_C/*", "Triton, which compiles to a card's machine code",
                "set TRITON_INTERPRET=1 to run its kernels on CPU tensors, or " WRITE_KERNELS},
    {"*/cupy_backends/*", "CuPy, which is built on NVIDIA's own runtime and compiler",
     "use NumPy or PyCUDA's `gpuarray` for arrays, and PyCUDA's `SourceModule` for a `RawKernel`"},
    {"*/libc10_cuda.so", "PyTorch's `cuda` device, whose kernels are a card's machine code",
     "keep tensors on the CPU, and call your kernels through ctypes and `nvcc -shared`; for "
     "tensors on the virtual GPU, use tinygrad with DEV=CUDA"},
    [NUMBA] = {"*/numba/*", "Numba's CUDA target, which compiles with NVIDIA's NVVM",
               "set NUMBA_ENABLE_CUDASIM=1 for Numba's own simulator, or " WRITE_KERNELS},
    {"*/jaxlib/* */libtensorflow*", "JAX and TensorFlow, whose kernels are a card's machine code",
     "run them on the CPU, or use tinygrad with DEV=CUDA"},
    [NVIDIAS_NVRTC] = {"*/nvidia/*/libnvrtc.so*",
                       "NVIDIA's own NVRTC, which Python's packages prefer to warplab's",
                       "call `cuInit(0)` before the first call of NVRTC, or use an environment "
                       "without the package `nvidia-cuda-nvrtc`"},
    {"*/cuda/bindings/*cyruntime*", "`cuda.bindings.runtime`, which holds NVIDIA's own runtime",
     "use `cuda.bindings.driver`"},
};

static int is_match(struct dl_phdr_info *library, size_t size, void *patterns) {
  (void)size;
  return pattern_matches(patterns, library->dlpi_name);
}

// NULL unless it is loaded.
static const Package *loaded(size_t index) {
  return dl_iterate_phdr(is_match, (void *)packages[index].libraries) ? &packages[index] : NULL;
}

static const char *refusal_for(const Package *package) {
  return arena_format(&runtime.platform->lasting, "the virtual GPU does not support %s",
                      package->refusal);
}

cudaError_t hosts_refuse_code(const char *what) {
  const Package any = {.refusal = what,
                       .help = runtime.is_guest
                                   ? "compile it with warplab's nvcc or NVRTC, and empty any cache "
                                     "that a real toolkit filled"
                                   : "compile it from its source with warplab's nvcc or NVRTC"};
  const Package *package = loaded(TRITON);
  if (!package) package = loaded(NVIDIAS_NVRTC);
  if (!package) package = &any;
  runtime.driver.unserved = NULL; // this says more
  return fail_unsupported(refusal_for(package), package->help, NULL, (SourceLoc){0});
}

// A package may only be looking for a card, and go on with the CPU. So it is told at once, but is
// refused only if the program then fails.
static void turn_away(const Package *package) {
  if (runtime.driver.unserved) return;
  runtime.driver.unserved = package;
  runtime.refusal = refusal_for(package);
  fprintf(stderr, "warplab: %s\nhelp: %s\n", runtime.refusal, package->help);
}

// NVIDIA's runtime reaches the driver through tables that no reference describes.
CUresult cuGetExportTable(const void **table, const CUuuid *id) {
  DRIVER_CALL(NOTHING);
  (void)id;
  if (table) *table = NULL;
  static const Package any = {.refusal =
                                  "NVIDIA's own runtime library, which part of this program holds",
                              .help = "build that part from its source with warplab's nvcc"};
  const Package *package = NULL;
  for (size_t i = 0; i < COUNT_OF(packages) && !package; i++) package = loaded(i);
  turn_away(package ? package : &any);
  return CUDA_ERROR_NOT_SUPPORTED;
}

EXPORTED const char *warplabRefuseNvvm(void) {
  API_QUERY;
  static const Package any = {.refusal = "NVVM, NVIDIA's compiler for its intermediate code",
                              .help = WRITE_KERNELS};
  turn_away(loaded(NUMBA) ? &packages[NUMBA] : &any);
  return runtime.refusal;
}

void hosts_exit(int status) {
  // Triton may be imported only after PyTorch has looked for a card.
  const Package *package = status ? runtime.driver.unserved : NULL;
  if (package && loaded(TRITON)) package = &packages[TRITON];
  if (package) channel_refused(refusal_for(package), package->help, NULL, (Location){0});
  if (!runtime.is_guest || runtime.has_runtime_calls) return;
  // Whether memory is freed before the end is up to the host's garbage collector, so it is no leak.
  AddressSpace *memory = runtime.platform->memory;
  for (Region *region = memory_next(memory, 0); region;
       region = memory_next(memory, region->address + 1))
    region->allocated_by = NULL;
}
