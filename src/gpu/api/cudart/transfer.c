#include "gpu/api/cudart/transfer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/graph_memory.h"
#include "gpu/api/cudart/peers.h"
#include "gpu/api/cudart/registry.h"
#include "gpu/api/cudart/resolve.h"
#include "gpu/context/allocation.h"

static const char *const kind_names[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                         "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};

static const char *role(const Transfer *transfer, const WorkRange *range) {
  return range == &transfer->to ? "destination" : "source";
}

static FailedCall invalid(const Transfer *transfer, const Region *region, const char *help) {
  return (FailedCall){.code = cudaErrorInvalidValue,
                      .help = help,
                      .region = region,
                      .unwritten = transfer->to.region};
}

// From the first byte to the last, or UINT64_MAX if that overflows.
static uint64_t span_bytes(const WorkRange *range) {
  Extent extent = range->extent;
  uint64_t rows = 0, slices = 0, span = 0;
  bool overflows = __builtin_mul_overflow(extent.rows - 1, range->row_pitch, &rows) ||
                   __builtin_mul_overflow(extent.slices - 1, range->slice_pitch, &slices) ||
                   __builtin_add_overflow(rows, slices, &span) ||
                   __builtin_add_overflow(span, extent.row_bytes, &span);
  return overflows ? UINT64_MAX : span;
}

static cudaError_t check_fits(const Transfer *transfer, const WorkRange *range) {
  const Region *region = range->region;
  uint64_t offset = range->address - region->address, span = span_bytes(range);
  if (span <= region->size - offset) return cudaSuccess;
  FailedCall failure =
      invalid(transfer, region,
              "sizes are in bytes, so both the allocation and this call need `count * sizeof(T)`");
  if (offset == 0)
    return fail_with(failure, "it needs %" PRIu64 " bytes, but the %s has only %" PRIu64, span,
                     role(transfer, range), region->size);
  failure.help = "from a pointer into an allocation, only the rest of it can be reached";
  return fail_with(failure,
                   "it needs %" PRIu64 " bytes from byte %" PRIu64
                   " on, but the %s has only %" PRIu64 " in all",
                   span, offset, role(transfer, range), region->size);
}

// Whatever the direction, each end is either inside one region or pageable host memory.
static cudaError_t check_range(const Transfer *transfer, const WorkRange *range,
                               bool must_be_device) {
  if (range->region) return check_fits(transfer, range);
  if (!range->address)
    return fail_with(invalid(transfer, NULL, "allocate it first, and check that this succeeded"),
                     "the %s is a null pointer", role(transfer, range));
  // A freed host address may be pageable memory by now.
  bool is_device = memory_is_device_address(range->address);
  const Region *freed =
      is_device || must_be_device ? allocation_freed_at(runtime.platform, range->address) : NULL;
  if (freed)
    return fail_with(invalid(transfer, freed, "free it after its last use"),
                     "the %s was already freed", role(transfer, range));
  if (!is_device) return cudaSuccess;
  return fail_with(invalid(transfer, memory_nearest(runtime.platform->memory, range->address),
                           "adding 1 to a pointer moves it by one element, not by one byte"),
                   "the %s lies outside its allocation", role(transfer, range));
}

// Whether the program passed `&pointer` for `pointer`. The address may be unreadable.
static bool holds_device_pointer(uint64_t address) {
  uint64_t value = 0;
  struct iovec to = {&value, sizeof value}, from = {(void *)(uintptr_t)address, sizeof value};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == sizeof value &&
         memory_find(runtime.platform->memory, value);
}

static cudaError_t fail_not_device(const Transfer *transfer, const WorkRange *range) {
  const char *help = "pass a pointer that cudaMalloc returned";
  if (registry_has_variable((const void *)(uintptr_t)range->address))
    help = "host code cannot take the address of a __device__ or __constant__ variable: use "
           "cudaMemcpyToSymbol, cudaMemcpyFromSymbol or cudaGetSymbolAddress";
  else if (holds_device_pointer(range->address))
    help = "this is the address of a device pointer; pass the pointer itself, without `&`";
  return fail_with(invalid(transfer, NULL, help),
                   "the %s must be device memory, but is host memory", role(transfer, range));
}

// A card only minds pageable memory where the direction says device.
static cudaError_t check_ends(const Transfer *transfer, cudaMemcpyKind kind) {
  bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  TRY(check_range(transfer, &transfer->to, to_device));
  TRY(check_range(transfer, &transfer->from, from_device));
  bool bad_to = to_device && !transfer->to.region, bad_from = from_device && !transfer->from.region;
  if (!bad_to && !bad_from) return cudaSuccess;
  if (range_is_on_host(&transfer->to) && range_is_on_host(&transfer->from))
    return fail_not_device(transfer, bad_to ? &transfer->to : &transfer->from);
  char help[160];
  snprintf(help, sizeof help, "use %s%s",
           kind_names[bad_to ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice],
           kind == cudaMemcpyDeviceToDevice
               ? ""
               : ", or swap the pointers: the destination comes first");
  FailedCall failure =
      invalid(transfer, bad_to ? transfer->from.region : transfer->to.region, help);
  failure.unwritten = bad_to ? transfer->from.region : transfer->to.region;
  return fail_with(failure, "the direction says %s, but the pointers say %s", kind_names[kind],
                   transfer_names[copy_direction(&transfer->to, &transfer->from)]);
}

static Region *find_region(uint64_t address, bool is_for_node) {
  Region *region = memory_find(runtime.platform->memory, address);
  return region || !is_for_node ? region : graph_memory_promised(address);
}

// Finds the regions, and the stream unless the transfer is only checked.
static cudaError_t resolve(Transfer *transfer, Stream **stream) {
  *stream = NULL;
  if (transfer->mode != TRANSFER_ONLY_CHECKED)
    TRY(stream_resolve_for_work(transfer->stream, stream));
  if (transfer->mode == TRANSFER_BLOCKING)
    TRY(capture_forbid_in(*stream, "use the Async form of this call"));
  bool is_for_node = !*stream || capture_includes(*stream);
  transfer->from.extent = transfer->to.extent;
  transfer->to.region = find_region(transfer->to.address, is_for_node);
  if (transfer->from.address)
    transfer->from.region = find_region(transfer->from.address, is_for_node);
  return cudaSuccess;
}

static cudaPitchedPtr pitched(const WorkRange *range, Extent extent) {
  return (cudaPitchedPtr){(void *)(uintptr_t)range->address, range->row_pitch, extent.row_bytes,
                          extent.slices > 1 ? range->slice_pitch / range->row_pitch : extent.rows};
}

static cudaError_t capture_copy(const Stream *stream, const Transfer *copy, cudaMemcpyKind kind) {
  Extent extent = copy->to.extent;
  cudaMemcpy3DParms box = {.srcPtr = pitched(&copy->from, extent),
                           .dstPtr = pitched(&copy->to, extent),
                           .extent = {extent.row_bytes, extent.rows, extent.slices},
                           .kind = kind};
  capture_add(stream, (NodeOperation){.type = cudaGraphNodeTypeMemcpy, .copy = box});
  return cudaSuccess;
}

static cudaError_t capture_fill(const Stream *stream, const Transfer *fill, FillPattern pattern) {
  Extent extent = fill->to.extent;
  cudaMemsetParams rows = {
      (void *)(uintptr_t)fill->to.address, fill->to.row_pitch, pattern.value, pattern.bytes,
      extent.row_bytes / pattern.bytes,    extent.rows};
  capture_add(stream, (NodeOperation){.type = cudaGraphNodeTypeMemset,
                                      .fill = {rows, extent.slices, fill->to.slice_pitch}});
  return cudaSuccess;
}

static bool is_empty(Extent extent) { return !extent.row_bytes || !extent.rows || !extent.slices; }

cudaError_t transfer_copy(Transfer copy, cudaMemcpyKind kind) {
  if (is_empty(copy.to.extent)) return cudaSuccess;
  if ((unsigned)kind > cudaMemcpyDefault)
    return fail(cudaErrorInvalidMemcpyDirection, "%d is not a direction", (int)kind);
  Stream *stream = NULL;
  TRY(resolve(&copy, &stream));
  TRY(check_ends(&copy, kind));
  if (!stream) return cudaSuccess;
  if (capture_includes(stream)) return capture_copy(stream, &copy, kind);
  if (copy.mode == TRANSFER_BLOCKING) peers_hold(stream, &copy.to, &copy.from);
  stream_copy(stream, &copy.to, &copy.from);
  if (copy.mode == TRANSFER_BLOCKING) peers_release(stream, &copy.to, &copy.from);

  if (copy.mode == TRANSFER_IN_GRAPH) return cudaSuccess;
  // An upload from pageable memory returns once the driver has the data.
  if (copy.mode == TRANSFER_BLOCKING && !copy.from.region && !range_is_host_visible(&copy.to))
    return runtime_wait(WAIT_FOR_STAGING, stream->handle.id);
  if (copy.mode == TRANSFER_BLOCKING &&
      (range_is_host_visible(&copy.to) || range_is_host_visible(&copy.from)))
    return runtime_wait(WAIT_FOR_STREAM, stream_advance(stream));
  // Even an asynchronous copy blocks if it goes to pageable memory, or stays on the host.
  if (!copy.to.region || copy_direction(&copy.to, &copy.from) == TRANSFER_HOST_TO_HOST)
    return runtime_wait_quietly(WAIT_FOR_STREAM, stream_advance(stream));
  return cudaSuccess;
}

cudaError_t transfer_fill(Transfer fill, FillPattern pattern) {
  if (is_empty(fill.to.extent)) return cudaSuccess;
  Stream *stream = NULL;
  TRY(resolve(&fill, &stream));
  TRY(check_range(&fill, &fill.to, true));
  if (!fill.to.region) return fail_not_device(&fill, &fill.to);
  if (!stream) return cudaSuccess;
  if (capture_includes(stream)) return capture_fill(stream, &fill, pattern);
  if (fill.mode == TRANSFER_BLOCKING) peers_hold(stream, &fill.to, &fill.to);
  stream_fill(stream, &fill.to, pattern);
  if (fill.mode == TRANSFER_BLOCKING) peers_release(stream, &fill.to, &fill.to);
  if (fill.mode != TRANSFER_BLOCKING || !range_is_host_visible(&fill.to)) return cudaSuccess;
  return runtime_wait(WAIT_FOR_STREAM, stream_advance(stream));
}
