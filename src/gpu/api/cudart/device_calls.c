#include "gpu/api/cudart/device_calls.h"

#include <inttypes.h>

#include "gpu/api/cudart/facts.h"
#include "gpu/api/cudart/graph_conditions.h"
#include "gpu/api/driver/modules.h"
#include "gpu/context/launch.h"
#include "gpu/ir/windows.h"

// A handle holds a number, and a part of its grid's serial, since no other grid may use it.
enum { NUMBER_BITS = 28, SERIAL_BITS = __WARPLAB_VALUE_BITS - NUMBER_BITS - 1 };
// Each level takes some of the host's stack.
enum { DEEPEST_NESTING = 2048 };

static Context *context_of(const DeviceCaller *caller) { return caller->family->stream->context; }

// ---- Streams and events ----

static uint64_t handle_of(const Family *family, uint32_t number) {
  return (family->serial % (1 << SERIAL_BITS) | 1 << SERIAL_BITS) << NUMBER_BITS | number;
}

static cudaError_t find_number(const DeviceCaller *caller, uint64_t handle, size_t count,
                               const char *noun, uint32_t *number) {
  *number = handle % (1 << NUMBER_BITS);
  if (*number < count && handle == handle_of(caller->family, *number)) return cudaSuccess;
  return device_fail(caller, cudaErrorInvalidResourceHandle,
                     "a kernel can use neither the host's streams and events, nor its parent's",
                     "this grid did not create the %s", noun);
}

// Stream 0 is one for each block.
static cudaError_t find_stream(const DeviceCaller *caller, uint64_t handle, uint32_t *number) {
  Family *family = caller->family;
  if (handle <= (uintptr_t)cudaStreamLegacy) {
    uint64_t block = caller->call->actor.block;
    void **known = map_slot(&caller->grid->block_streams, &block, sizeof block);
    if (!*known) *known = (void *)((uintptr_t)family_add_stream(family) + 1);
    *number = (uint32_t)((uintptr_t)*known - 1);
  } else if (handle == (uintptr_t)cudaStreamPerThread) {
    if (!caller->thread->own_stream) caller->thread->own_stream = family_add_stream(family) + 1;
    *number = caller->thread->own_stream - 1;
  } else if (handle == (uintptr_t)cudaStreamTailLaunch) {
    *number = TAIL_STREAM;
  } else if (handle == (uintptr_t)cudaStreamFireAndForget) {
    *number = family_add_stream(family);
  } else {
    return find_number(caller, handle, family->streams.count, "stream", number);
  }
  return cudaSuccess;
}

static cudaError_t use_event(const DeviceCaller *caller, ChildKind kind, uint64_t event,
                             uint64_t stream) {
  ChildWork child = {kind, .call_name = caller->name};
  if (stream == (uintptr_t)cudaStreamTailLaunch || stream == (uintptr_t)cudaStreamFireAndForget)
    return device_fail(caller, cudaErrorInvalidValue, "use a stream that the kernel created",
                       "the tail and fire-and-forget streams take no events");
  TRY(find_number(caller, event, caller->family->events.count, "event", &child.event));
  TRY(find_stream(caller, stream, &child.stream));
  family_add(caller->family, caller->call, caller->thread->issued, child);
  return cudaSuccess;
}

// ---- Work ----

// A card holds only so many launches that have not ended. Those of one thread end about as fast as
// it makes them, so what counts is what cannot have: the grids above, the tail launches, and a
// launch from each of the threads that run at once.
static cudaError_t check_pending(const DeviceCaller *caller, uint32_t stream) {
  const Family *family = caller->family;
  uint64_t limit = facts_limit(context_of(caller), cudaLimitDevRuntimePendingLaunchCount);
  bool is_another = stream != TAIL_STREAM && !caller->thread->issued &&
                    caller->call->actor.block < family->launch->resident_blocks;
  uint64_t pending = family->depth + family->tails.count + caller->grid->launching_threads;
  if (family->depth >= DEEPEST_NESTING)
    return device_fail(caller, cudaErrorLaunchPendingCountExceeded,
                       "end the recursion sooner, or go on in `cudaStreamTailLaunch`",
                       "launches nest more than %d deep", DEEPEST_NESTING);
  if (pending >= limit && (is_another || stream == TAIL_STREAM || family->depth >= limit))
    return device_fail(caller, cudaErrorLaunchPendingCountExceeded,
                       "launch fewer and larger grids, or first raise "
                       "cudaLimitDevRuntimePendingLaunchCount with `cudaDeviceSetLimit`",
                       "more than %" PRIu64 " launches are pending at once", limit);
  caller->grid->launching_threads += is_another;
  return cudaSuccess;
}

static cudaError_t issue(const DeviceCaller *caller, uint64_t stream, ChildWork child) {
  TRY(find_stream(caller, stream, &child.stream));
  TRY(check_pending(caller, child.stream));
  child.call_name = caller->name ? caller->name : "cudaLaunchKernel";
  family_add(caller->family, caller->call, caller->thread->issued++, child);
  return cudaSuccess;
}

static KernelFunction *function_at(const DeviceCaller *caller, uint64_t address) {
  const LoadedModule *module = module_of(caller->family->launch->kernel);
  if (module) return module_function_at(module, address);
  return code_function_at(context_of(caller), address);
}

static cudaError_t find_kernel(const DeviceCaller *caller, uint64_t address,
                               KernelFunction **function) {
  GridNotes *grid = caller->grid;
  Failure failure;
  if (address != grid->known_address)
    grid->known_function = function_at(caller, grid->known_address = address);
  *function = grid->known_function;
  if (*function && !function_load(*function, &failure))
    return fail_unsupported(failure.reason.message, NULL, failure.kernel, failure.reason.where);
  if (*function) return cudaSuccess;
  device_fail(caller, cudaErrorInvalidDeviceFunction,
              "a pointer to a kernel that the host took means nothing on the device",
              "the pointer leads to no kernel");
  return cudaErrorInvalidDeviceFunction;
}

// A card launches the child, which then reads its own memory or crashes.
static cudaError_t check_argument(const DeviceCaller *caller, size_t index, uint64_t value) {
  bool is_shared = in_window(value, SHARED_WINDOW);
  if (!is_shared && !in_window(value, LOCAL_WINDOW)) return cudaSuccess;
  return device_fail(
      caller, cudaErrorInvalidValue,
      "a child can reach only global memory: copy the data there, or pass it by value",
      "argument %zu points to %s", index + 1,
      is_shared ? "the block's shared memory" : "one of the thread's own variables");
}

// Into the arena. A fault in reading them is reported as any other.
static cudaError_t read_arguments(const DeviceCaller *caller, const KernelInfo *info,
                                  uint64_t buffer, Arena *arena, void **arguments) {
  for (size_t i = 0; i < info->parameter_count; i++) {
    KernelParameter parameter = info->parameters[i];
    uint64_t *value = arguments[i] =
        ARENA_NEW(arena, uint64_t, parameter.bytes / sizeof *value + 1);
    if (!caller->call->read(caller->call, buffer + parameter.offset, value, parameter.bytes))
      return cudaErrorInvalidValue;
    if (parameter.bytes == sizeof *value) TRY(check_argument(caller, i, *value));
  }
  return cudaSuccess;
}

static cudaError_t launch_child(const DeviceCaller *caller, uint64_t kernel, uint64_t buffer,
                                Arena *arena) {
  const struct __warplab_configuration *shape = &caller->thread->configuration;
  KernelFunction *function = NULL;
  TRY(find_kernel(caller, kernel, &function));
  const KernelInfo *info = kernel_info(function->kernel);
  LaunchRequest request = {function,
                           {shape->__grid[0], shape->__grid[1], shape->__grid[2]},
                           {shape->__block[0], shape->__block[1], shape->__block[2]},
                           shape->__shared_bytes,
                           .arguments = ARENA_NEW(arena, void *, info->parameter_count + 1)};
  TRY(read_arguments(caller, info, buffer, arena, request.arguments));
  Launch launch;
  Failure failure;
  if (!launch_prepare(&request, &launch, &failure))
    return device_fail(caller, cudaErrorInvalidConfiguration, failure.help, "%s",
                       failure.reason.message);
  return issue(caller, shape->__stream, (ChildWork){CHILD_LAUNCH, .launch = &launch});
}

static cudaError_t find_range(const DeviceCaller *caller, const char *role, WorkRange *range) {
  Region *region = range->region = memory_find(caller->family->launch->memory, range->address);
  unsigned __int128 span =
      (unsigned __int128)(range->extent.rows - 1) * range->row_pitch + range->extent.row_bytes;
  if (!region)
    return device_fail(caller, cudaErrorInvalidValue, "a kernel can pass only global memory here",
                       "the %s lies in no allocation", role);
  uint64_t room = region->size - (range->address - region->address);
  if (span <= room) return cudaSuccess;
  return device_fail(caller, cudaErrorInvalidValue, "sizes are in bytes",
                     "it needs %" PRIu64 " bytes, but the %s has only %" PRIu64, (uint64_t)span,
                     role, room);
}

static cudaError_t transfer(DeviceCaller *caller, uint64_t address, uint64_t stream) {
  struct __warplab_transfer asked;
  if (!caller->call->read(caller->call, address, &asked, sizeof asked))
    return cudaErrorInvalidValue;
  Extent extent = {asked.__width, asked.__rows, 1};
  bool copies = asked.__kind >= 0;
  ChildWork child = {copies ? CHILD_COPY : CHILD_FILL,
                     .to = {asked.__to, asked.__to_pitch, .extent = extent},
                     .from = {asked.__from, asked.__from_pitch, .extent = extent},
                     .value = (uint8_t)asked.__value};
  caller->name = copies ? "cudaMemcpyAsync" : "cudaMemsetAsync";
  if (copies && asked.__kind != cudaMemcpyDeviceToDevice && asked.__kind != cudaMemcpyDefault)
    return device_fail(caller, cudaErrorInvalidMemcpyDirection, "use cudaMemcpyDeviceToDevice",
                       "a kernel can copy only within the device");
  if (!extent_bytes(extent)) return cudaSuccess;
  TRY(find_range(caller, "destination", &child.to));
  if (copies) TRY(find_range(caller, "source", &child.from));
  return issue(caller, stream, child);
}

// ---- Queries ----

static cudaError_t get_attribute(const DeviceCaller *caller, uint64_t attribute, uint64_t device,
                                 uint64_t *value) {
  int found = 0;
  if (device >= runtime.cards.visible)
    return device_fail(caller, cudaErrorInvalidDevice, NULL, "there is no device %d", (int)device);
  if (!facts_attribute(context_of(caller)->device, (unsigned)device, (cudaDeviceAttr)attribute,
                       &found))
    return device_fail(caller, cudaErrorInvalidValue, NULL, "a device has no attribute %d",
                       (int)attribute);
  *value = (uint32_t)found;
  return cudaSuccess;
}

static cudaError_t get_of_kernel(const DeviceCaller *caller, const uint64_t *in, uint64_t *value) {
  KernelFunction *function = NULL;
  TRY(find_kernel(caller, in[1], &function));
  cudaFuncAttributes attributes = facts_of_kernel(function);
  if (in[0] == __WARPLAB_GET_OCCUPANCY)
    *value = function_blocks_per_sm(function, (uint32_t)in[2], in[3]);
  else if (in[2] <= sizeof attributes - sizeof(int))
    memcpy(value, (char *)&attributes + in[2], sizeof(int));
  return cudaSuccess;
}

static cudaError_t serve(DeviceCaller *caller, const uint64_t *in, uint64_t *value) {
  Family *family = caller->family;
  const DeviceCall *call = caller->call;
  ThreadNotes *thread = caller->thread;
  switch (in[0]) {
  case __WARPLAB_CONFIGURE:
    call->read(call, in[1], &thread->configuration, sizeof thread->configuration);
    break;
  case __WARPLAB_LAUNCH: {
    Arena arena = {0};
    cudaError_t error = launch_child(caller, in[1], in[2], &arena);
    arena_free(&arena);
    return error;
  }
  case __WARPLAB_TRANSFER: return transfer(caller, in[1], in[2]);
  case __WARPLAB_NEW_STREAM: *value = handle_of(family, family_add_stream(family)); break;
  case __WARPLAB_NEW_EVENT:
    if (in[1] != cudaEventDisableTiming)
      return device_fail(caller, cudaErrorInvalidValue, "pass cudaEventDisableTiming",
                         "a kernel's events cannot tell the time");
    *value = handle_of(family, family_add_event(family));
    break;
  case __WARPLAB_RECORD: return use_event(caller, CHILD_RECORD, in[1], in[2]);
  case __WARPLAB_AWAIT: return use_event(caller, CHILD_AWAIT, in[1], in[2]);
  // The wait that follows lets the pending launches end.
  case __WARPLAB_ISSUED:
    *value = family->children.count, caller->grid->launching_threads = 0;
    break;
  case __WARPLAB_HAS_FINISHED: *value = family->finished >= in[1]; break;
  case __WARPLAB_LAST_ERROR: *value = device_last_error(caller, in[1]); break;
  case __WARPLAB_FAIL: return thread->last_error = (cudaError_t)in[1];
  case __WARPLAB_GET_DEVICE: *value = context_of(caller)->card; break;
  case __WARPLAB_GET_DEVICE_COUNT: *value = runtime.cards.visible; break;
  case __WARPLAB_GET_ATTRIBUTE: return get_attribute(caller, in[1], in[2], value);
  case __WARPLAB_GET_LIMIT:
    if (in[1] > cudaLimitPersistingL2CacheSize)
      return device_fail(caller, cudaErrorInvalidValue, NULL, "there is no limit %d", (int)in[1]);
    *value = facts_limit(context_of(caller), (cudaLimit)in[1]);
    break;
  case __WARPLAB_GET_OF_KERNEL:
  case __WARPLAB_GET_OCCUPANCY: return get_of_kernel(caller, in, value);
  case __WARPLAB_SET_CONDITION:
    if (!condition_set(in[1], (unsigned)in[2]))
      return device_fail(caller, cudaErrorInvalidValue,
                         "pass it one from cudaGraphConditionalHandleCreate",
                         "the handle stands for no condition");
    break;
  default: return cudaErrorNotSupported;
  }
  return cudaSuccess;
}

uint64_t device_call_answer(Family *family, const DeviceCall *call) {
  static const char *const names[] = {[__WARPLAB_NEW_EVENT] = "cudaEventCreateWithFlags",
                                      [__WARPLAB_RECORD] = "cudaEventRecord",
                                      [__WARPLAB_AWAIT] = "cudaStreamWaitEvent",
                                      [__WARPLAB_GET_ATTRIBUTE] = "cudaDeviceGetAttribute",
                                      [__WARPLAB_GET_LIMIT] = "cudaDeviceGetLimit",
                                      [__WARPLAB_GET_OF_KERNEL] = "cudaFuncGetAttributes",
                                      [__WARPLAB_GET_OCCUPANCY] =
                                          "cudaOccupancyMaxActiveBlocksPerMultiprocessor",
                                      [__WARPLAB_SET_CONDITION] = "cudaGraphSetConditional"};
  DeviceCaller caller = device_caller(family, call);
  if (call->arguments[0] < COUNT_OF(names)) caller.name = names[call->arguments[0]];
  uint64_t value = 0;
  cudaError_t error = serve(&caller, call->arguments, &value);
  return (uint64_t)error << __WARPLAB_VALUE_BITS | value;
}
