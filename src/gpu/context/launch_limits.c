#include "gpu/context/launch_limits.h"

#include <inttypes.h>

#include "device/occupancy.h"
#include "gpu/engine/kernel.h"

#define ROUND_UP_HELP "round the number of blocks up: `(n + threads - 1) / threads`"
#define MORE_BLOCKS_HELP "use smaller blocks, and more of them"

static const SmLimits *sm_of(const KernelFunction *function) {
  return function->file->context->device->sm;
}

static bool check_side(const char *name, uint32_t size, uint32_t limit, const char *help,
                       Failure *failure) {
  if (size > INT32_MAX) help = "a size this large is usually a negative number";
  return size <= limit ||
         failure_set(failure, FAILURE_BAD_SHAPE, help, "%s is %u; at most %u", name, size, limit);
}

static bool check_block(const Launch *launch, const KernelFunction *function, Failure *failure) {
  Dim3 block = launch->block;
  uint32_t limit = sm_of(function)->max_block_threads;
  bool has_no_shape = !(block.x | block.y | block.z | launch->grid.z);
  if (!block.x || !block.y || !block.z)
    return failure_set(failure, FAILURE_BAD_SHAPE,
                       has_no_shape ? "a kernel that is called through a pointer still needs its "
                                      "`<<<blocks, threads>>>`"
                                    : "every side of a block must be at least 1",
                       "0 threads in a block; at least 1");
  if (!check_side("blockDim.z", block.z, sm_max_block_z(sm_of(function)), MORE_BLOCKS_HELP,
                  failure))
    return false;
  uint64_t face = (uint64_t)block.x * block.y, blocks = dim3_volume(launch->grid);
  uint64_t threads = face > UINT32_MAX ? face : face * block.z;
  if (threads > limit) {
    bool seems_swapped = blocks <= limit && blocks % sm_of(function)->warp_size == 0;
    return failure_set(failure, FAILURE_BAD_SHAPE,
                       seems_swapped ? "the grid comes first: `<<<blocks, threads>>>`"
                                     : MORE_BLOCKS_HELP,
                       "%" PRIu64 " threads in a block; at most %u", threads, limit);
  }
  uint32_t bound = kernel_info(function->kernel)->max_threads;
  if (!bound || threads <= bound) return true;
  return failure_set(failure, FAILURE_BAD_SHAPE, "use smaller blocks, or raise the bound",
                     "%" PRIu64 " threads in a block; its __launch_bounds__ allow at most %u",
                     threads, bound);
}

static bool check_grid(const Launch *launch, const SmLimits *sm, Failure *failure) {
  Dim3 grid = launch->grid;
  if (!grid.x || !grid.y || !grid.z)
    return failure_set(failure, FAILURE_BAD_SHAPE, ROUND_UP_HELP,
                       "0 blocks in the grid; at least 1");
  const char *help = "put the long side of the grid in x, or let each thread take several elements";
  // AMD's cards count a grid's threads along each side, in 32 bits.
  uint32_t most_x =
      sm->is_amd && launch->block.x > 1 ? UINT32_MAX / launch->block.x : DEVICE_MAX_GRID_X;
  return check_side("gridDim.x", grid.x, most_x, help, failure) &&
         check_side("gridDim.y", grid.y, sm_max_grid_yz(sm), help, failure) &&
         check_side("gridDim.z", grid.z, sm_max_grid_yz(sm), help, failure);
}

static bool check_shared(const KernelFunction *function, size_t bytes, Failure *failure) {
  uint32_t static_bytes = kernel_info(function->kernel)->static_shared_bytes;
  const SmLimits *sm = sm_of(function);
  if (static_bytes > sm->block_shared_bytes)
    return failure_set(
        failure, FAILURE_INVALID_VALUE,
        sm->is_amd ? "use smaller tiles"
                   : "use smaller tiles, or `extern __shared__` and cudaFuncSetAttribute",
        "%u bytes of __shared__ variables; at most %u", static_bytes, sm->block_shared_bytes);
  if (bytes <= function->max_dynamic_shared_bytes) return true;
  const char *help = bytes <= sm_max_block_shared_bytes(sm) - static_bytes
                         ? "allow more first, with cudaFuncSetAttribute and "
                           "cudaFuncAttributeMaxDynamicSharedMemorySize"
                         : "the size is for one block, not for the whole grid";
  return failure_set(failure, FAILURE_INVALID_VALUE, help,
                     "%zu bytes of dynamic shared memory; at most %u", bytes,
                     function->max_dynamic_shared_bytes);
}

static bool check_registers(const Launch *launch, Failure *failure) {
  const Resources *resources = &launch->kernel->resources;
  uint32_t threads = (uint32_t)dim3_volume(launch->block);
  uint32_t most = occupancy_most_registers(threads, 1);
  if (resources->least_registers <= most) return true;
  return failure_set(failure, FAILURE_NO_REGISTERS,
                     "use smaller blocks, or give the kernel `__launch_bounds__` with the block's "
                     "size, which makes the compiler fit it",
                     "about %u registers for each thread; a block of %u leaves it %u",
                     resources->registers, threads, most);
}

// A card's driver does so for good, unless recursion keeps it from knowing how much is needed.
static void enlarge_stack(Launch *launch, DeviceLimits *limits) {
  uint32_t needed = launch->kernel->resources.stack_bytes;
  if (needed != UNBOUNDED_STACK && needed > limits->stack_bytes)
    launch->stack_bytes = limits->stack_bytes = align_up(needed, STACK_GRANULE);
}

static bool check_resident(Launch *launch, const KernelFunction *function, Failure *failure) {
  uint32_t threads = (uint32_t)dim3_volume(launch->block);
  launch->resident_blocks =
      launch->multiprocessors *
      function_most_blocks_per_sm(function, threads, launch->dynamic_shared_bytes);
  if (!launch->is_cooperative || dim3_volume(launch->grid) <= launch->resident_blocks) return true;
  return failure_set(failure, FAILURE_NOT_RESIDENT,
                     "size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor",
                     "%" PRIu64 " blocks in a cooperative launch; at most %u can run at once",
                     dim3_volume(launch->grid), launch->resident_blocks);
}

bool launch_fit(Launch *launch, const KernelFunction *function, size_t shared_bytes,
                Failure *failure) {
  bool fits = check_block(launch, function, failure) &&
              check_grid(launch, sm_of(function), failure) &&
              check_shared(function, shared_bytes, failure) &&
              (sm_of(function)->is_amd || check_registers(launch, failure)) &&
              check_resident(launch, function, failure);
  if (fits)
    enlarge_stack(launch, &function->file->context->limits);
  else
    failure->launch = launch;
  return fits;
}
