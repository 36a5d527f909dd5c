#include "gpu/api/cudart/launch_limits.h"

#include <inttypes.h>

#include "gpu/api/cudart/function.h"

#define ROUND_UP_HELP "round the number of blocks up: `(n + threads - 1) / threads`"
#define MORE_BLOCKS_HELP "use smaller blocks, and more of them"

static FailedCall bad_shape(const Launch *launch, const char *help) {
  return (FailedCall){.code =
                          runtime.hip_names ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue,
                      .launch = launch,
                      .help = help};
}

static cudaError_t check_side(const Launch *launch, const char *name, uint32_t size, uint32_t limit,
                              const char *help) {
  if (size <= limit) return cudaSuccess;
  if (size > INT32_MAX) help = "a size this large is usually a negative number";
  return fail_with(bad_shape(launch, help), "%s is %u; at most %u", name, size, limit);
}

static cudaError_t check_block(const Launch *launch, const Function *function) {
  Dim3 block = launch->block;
  uint32_t limit = runtime.device->sm->max_block_threads;
  if (!block.x || !block.y || !block.z)
    return fail_with(bad_shape(launch, "every side of a block must be at least 1"),
                     "0 threads in a block; at least 1");
  TRY(check_side(launch, "blockDim.z", block.z, DEVICE_MAX_BLOCK_Z, MORE_BLOCKS_HELP));
  uint64_t face = (uint64_t)block.x * block.y;
  uint64_t threads = face > UINT32_MAX ? face : face * block.z;
  bool seems_swapped = dim3_volume(launch->grid) <= limit && dim3_volume(launch->grid) % 32 == 0;
  if (threads > limit)
    return fail_with(bad_shape(launch, seems_swapped
                                           ? "the grid comes first: `<<<blocks, threads>>>`"
                                           : MORE_BLOCKS_HELP),
                     "%" PRIu64 " threads in a block; at most %u", threads, limit);
  if (threads <= function_max_threads(function)) return cudaSuccess;
  return fail_with(bad_shape(launch, "use smaller blocks, or raise the bound"),
                   "%" PRIu64 " threads in a block; its __launch_bounds__ allow at most %u",
                   threads, function_max_threads(function));
}

static cudaError_t check_grid(const Launch *launch) {
  Dim3 grid = launch->grid;
  if (!grid.x || !grid.y || !grid.z)
    return fail_with(bad_shape(launch, ROUND_UP_HELP), "0 blocks in the grid; at least 1");
  const char *help = "put the long side of the grid in x, or let each thread take several elements";
  TRY(check_side(launch, "gridDim.x", grid.x, DEVICE_MAX_GRID_X, help));
  TRY(check_side(launch, "gridDim.y", grid.y, DEVICE_MAX_GRID_YZ, help));
  return check_side(launch, "gridDim.z", grid.z, DEVICE_MAX_GRID_YZ, help);
}

static cudaError_t check_shared(const Launch *launch, const Function *function, size_t bytes) {
  uint32_t static_bytes = kernel_info(function->kernel)->static_shared_bytes;
  uint32_t most = sm_max_block_shared_bytes(runtime.device->sm);
  FailedCall failure = {.code = cudaErrorInvalidValue, .launch = launch};
  if (static_bytes > DEFAULT_BLOCK_SHARED_BYTES) {
    failure.help = "use smaller tiles, or `extern __shared__` and cudaFuncSetAttribute";
    return fail_with(failure, "%u bytes of __shared__ variables; at most %d", static_bytes,
                     DEFAULT_BLOCK_SHARED_BYTES);
  }
  if (bytes <= function->max_dynamic_shared_bytes) return cudaSuccess;
  failure.help = bytes <= most - static_bytes ? "allow more first, with cudaFuncSetAttribute and "
                                                "cudaFuncAttributeMaxDynamicSharedMemorySize"
                                              : "the size is for one block, not for the whole grid";
  return fail_with(failure, "%zu bytes of dynamic shared memory; at most %u", bytes,
                   function->max_dynamic_shared_bytes);
}

static cudaError_t check_cooperative(const Launch *launch) {
  if (dim3_volume(launch->grid) <= launch->resident_blocks) return cudaSuccess;
  return fail_with((FailedCall){.code = cudaErrorCooperativeLaunchTooLarge,
                                .launch = launch,
                                .help = "size the grid with "
                                        "cudaOccupancyMaxActiveBlocksPerMultiprocessor"},
                   "%" PRIu64 " blocks in a cooperative launch; at most %u can run at once",
                   dim3_volume(launch->grid), launch->resident_blocks);
}

cudaError_t launch_fit(Launch *launch, const Function *function, size_t shared_bytes) {
  TRY(check_block(launch, function));
  TRY(check_grid(launch));
  TRY(check_shared(launch, function, shared_bytes));
  uint32_t threads = (uint32_t)dim3_volume(launch->block);
  launch->resident_blocks =
      launch->multiprocessors * function_blocks_per_sm(function, threads, shared_bytes);
  return launch->is_cooperative ? check_cooperative(launch) : cudaSuccess;
}
