#include "gpu/api/cudart/transfer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "gpu/api/cudart/allocation.h"
#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/graph_memory.h"
#include "gpu/api/cudart/registry.h"
#include "gpu/api/cudart/stream.h"

static const char *const kind_names[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                         "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};

static const char *role(const Work *work, const Place *place) {
  return place == &work->to ? "destination" : "source";
}

static FailedCall invalid(const Work *work, const Region *region, const char *help) {
  return (FailedCall){
      .code = cudaErrorInvalidValue, .help = help, .region = region, .unwritten = work->to.region};
}

// From the first byte to the last, or UINT64_MAX if that overflows.
static uint64_t span_bytes(const Place *place, Extent extent) {
  uint64_t rows = 0, slices = 0, span = 0;
  bool overflows = __builtin_mul_overflow(extent.rows - 1, place->row_pitch, &rows) ||
                   __builtin_mul_overflow(extent.slices - 1, place->slice_pitch, &slices) ||
                   __builtin_add_overflow(rows, slices, &span) ||
                   __builtin_add_overflow(span, extent.row_bytes, &span);
  return overflows ? UINT64_MAX : span;
}

static cudaError_t check_fits(const Work *work, const Place *place) {
  const Region *region = place->region;
  uint64_t offset = place->address - region->address, span = span_bytes(place, work->extent);
  if (span <= region->size - offset) return cudaSuccess;
  FailedCall failure =
      invalid(work, region,
              "sizes are in bytes, so both the allocation and this call need `count * sizeof(T)`");
  if (offset == 0)
    return fail_with(failure, "it needs %" PRIu64 " bytes, but the %s has only %" PRIu64, span,
                     role(work, place), region->size);
  failure.help = "from a pointer into an allocation, only the rest of it can be reached";
  return fail_with(failure,
                   "it needs %" PRIu64 " bytes from byte %" PRIu64
                   " on, but the %s has only %" PRIu64 " in all",
                   span, offset, role(work, place), region->size);
}

// Whatever the direction, each end is either inside one region or pageable host memory.
static cudaError_t check_place(const Work *work, const Place *place, bool must_be_device) {
  if (place->region) return check_fits(work, place);
  if (!place->address)
    return fail_with(invalid(work, NULL, "allocate it first, and check that this succeeded"),
                     "the %s is a null pointer", role(work, place));
  // A freed host address may be pageable memory by now.
  bool is_device = memory_is_device_address(place->address);
  const Region *freed = is_device || must_be_device ? allocation_freed_at(place->address) : NULL;
  if (freed)
    return fail_with(invalid(work, freed, "free it after its last use"), "the %s was already freed",
                     role(work, place));
  if (!is_device) return cudaSuccess;
  return fail_with(invalid(work, memory_nearest(runtime.memory, place->address),
                           "adding 1 to a pointer moves it by one element, not by one byte"),
                   "the %s lies outside its allocation", role(work, place));
}

// Whether the program passed `&pointer` for `pointer`. The address may be unreadable.
static bool holds_device_pointer(uint64_t address) {
  uint64_t value = 0;
  struct iovec to = {&value, sizeof value}, from = {(void *)(uintptr_t)address, sizeof value};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == sizeof value &&
         memory_find(runtime.memory, value);
}

static cudaError_t fail_not_device(const Work *work, const Place *place) {
  const char *help = "pass a pointer that cudaMalloc returned";
  if (registry_has_variable((const void *)(uintptr_t)place->address))
    help = "host code cannot take the address of a __device__ or __constant__ variable: use "
           "cudaMemcpyToSymbol, cudaMemcpyFromSymbol or cudaGetSymbolAddress";
  else if (holds_device_pointer(place->address))
    help = "this is the address of a device pointer; pass the pointer itself, without `&`";
  return fail_with(invalid(work, NULL, help), "the %s must be device memory, but is host memory",
                   role(work, place));
}

// A card only minds pageable memory where the direction says device.
static cudaError_t check_ends(const Work *work, cudaMemcpyKind kind) {
  bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  TRY(check_place(work, &work->to, to_device));
  TRY(check_place(work, &work->from, from_device));
  bool bad_to = to_device && !work->to.region, bad_from = from_device && !work->from.region;
  if (!bad_to && !bad_from) return cudaSuccess;
  if (place_is_on_host(&work->to) && place_is_on_host(&work->from))
    return fail_not_device(work, bad_to ? &work->to : &work->from);
  char help[160];
  snprintf(help, sizeof help, "use %s%s",
           kind_names[bad_to ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice],
           kind == cudaMemcpyDeviceToDevice
               ? ""
               : ", or swap the pointers: the destination comes first");
  FailedCall failure = invalid(work, bad_to ? work->from.region : work->to.region, help);
  failure.unwritten = bad_to ? work->from.region : work->to.region;
  return fail_with(failure, "the direction says %s, but the pointers say %s", kind_names[kind],
                   work_direction(work));
}

static void copy_row(const Work *work, uint64_t to, uint64_t from, uint64_t bytes) {
  Region *target = work->to.region;
  const Region *source = work->from.region;
  if (target && source)
    memory_copy(target, to - target->address, source, from - source->address, bytes);
  else if (target)
    memory_write(target, to - target->address, (const void *)(uintptr_t)from, bytes);
  else if (source)
    memory_read((void *)(uintptr_t)to, source, from - source->address, bytes);
  else
    memmove((void *)(uintptr_t)to, (const void *)(uintptr_t)from, bytes);
}

static void run_copy(Work *work) {
  Extent extent = work->extent;
  for (uint64_t row = 0; row < extent.rows * extent.slices; row++)
    copy_row(work, place_row_address(&work->to, extent, row),
             place_row_address(&work->from, extent, row), extent.row_bytes);
}

typedef struct {
  Work work;
  FillPattern pattern;
} FillWork;

static void fill_row(Region *region, uint64_t offset, uint64_t bytes, FillPattern pattern) {
  if (pattern.bytes == 1) {
    memory_fill(region, offset, (uint8_t)pattern.value, bytes);
    return;
  }
  uint8_t chunk[1024];
  for (size_t i = 0; i < sizeof chunk; i++)
    chunk[i] = (uint8_t)(pattern.value >> i % pattern.bytes * 8);
  for (uint64_t done = 0; done < bytes; done += sizeof chunk)
    memory_write(region, offset + done, chunk,
                 bytes - done < sizeof chunk ? bytes - done : sizeof chunk);
}

static void run_fill(Work *work) {
  Extent extent = work->extent;
  Region *region = work->to.region;
  for (uint64_t row = 0; row < extent.rows * extent.slices; row++)
    fill_row(region, place_row_address(&work->to, extent, row) - region->address, extent.row_bytes,
             ((FillWork *)work)->pattern);
}

static Region *find_region(uint64_t address, bool is_for_node) {
  Region *region = memory_find(runtime.memory, address);
  return region || !is_for_node ? region : graph_memory_promised(address);
}

// Also resolves the transfer's stream.
static cudaError_t describe(WorkKind kind, Transfer *transfer, Work *work) {
  if (transfer->mode != TRANSFER_ONLY_CHECKED)
    TRY(stream_resolve_for_work(transfer->stream, &transfer->stream));
  if (transfer->mode == TRANSFER_BLOCKING)
    TRY(capture_forbid_in(transfer->stream, "use the Async form of this call"));
  bool is_for_node = !transfer->stream || capture_includes(transfer->stream);
  *work =
      (Work){.kind = kind, .to = transfer->to, .from = transfer->from, .extent = transfer->extent};
  work->to.region = find_region(work->to.address, is_for_node);
  work->from.region = kind == WORK_COPY ? find_region(work->from.address, is_for_node) : NULL;
  return cudaSuccess;
}

static cudaPitchedPtr pitched(const Place *place, Extent extent) {
  return (cudaPitchedPtr){(void *)(uintptr_t)place->address, place->row_pitch, extent.row_bytes,
                          extent.slices > 1 ? place->slice_pitch / place->row_pitch : extent.rows};
}

static cudaError_t capture_copy(const Transfer *copy, cudaMemcpyKind kind) {
  Extent extent = copy->extent;
  cudaMemcpy3DParms box = {.srcPtr = pitched(&copy->from, extent),
                           .dstPtr = pitched(&copy->to, extent),
                           .extent = {extent.row_bytes, extent.rows, extent.slices},
                           .kind = kind};
  capture_add(copy->stream, (Operation){.type = cudaGraphNodeTypeMemcpy, .copy = box});
  return cudaSuccess;
}

static cudaError_t capture_fill(const Transfer *fill, FillPattern pattern) {
  Extent extent = fill->extent;
  cudaMemsetParams rows = {
      (void *)(uintptr_t)fill->to.address, fill->to.row_pitch, pattern.value, pattern.bytes,
      extent.row_bytes / pattern.bytes,    extent.rows};
  capture_add(fill->stream, (Operation){.type = cudaGraphNodeTypeMemset,
                                        .fill = {rows, extent.slices, fill->to.slice_pitch}});
  return cudaSuccess;
}

static bool is_empty(Extent extent) { return !extent.row_bytes || !extent.rows || !extent.slices; }

static bool host_can_reach(const Place *place) {
  return !place->region || region_is_host_visible(place->region);
}

cudaError_t transfer_copy(Transfer transfer, cudaMemcpyKind kind) {
  if (is_empty(transfer.extent)) return cudaSuccess;
  if ((unsigned)kind > cudaMemcpyDefault)
    return fail(cudaErrorInvalidMemcpyDirection, "%d is not a direction", (int)kind);
  Work work;
  TRY(describe(WORK_COPY, &transfer, &work));
  TRY(check_ends(&work, kind));
  Stream *stream = transfer.stream;
  if (transfer.mode == TRANSFER_ONLY_CHECKED) return cudaSuccess;
  if (capture_includes(stream)) return capture_copy(&transfer, kind);
  stream_submit(stream, &work, run_copy);

  if (transfer.mode == TRANSFER_IN_GRAPH) return cudaSuccess;
  if (transfer.mode == TRANSFER_BLOCKING &&
      (host_can_reach(&work.to) || host_can_reach(&work.from)))
    return runtime_wait(WAIT_FOR_STREAM, stream_advance(stream));
  // Even an asynchronous copy blocks if it goes to pageable memory, or stays on the host.
  if (!work.to.region || (place_is_on_host(&work.to) && place_is_on_host(&work.from)))
    return runtime_wait_quietly(WAIT_FOR_STREAM, stream_advance(stream));
  return cudaSuccess;
}

cudaError_t transfer_fill(Transfer transfer, FillPattern pattern) {
  if (is_empty(transfer.extent)) return cudaSuccess;
  FillWork fill = {.pattern = pattern};
  Work *work = &fill.work;
  TRY(describe(WORK_FILL, &transfer, work));
  TRY(check_place(work, &work->to, true));
  if (!work->to.region) return fail_not_device(work, &work->to);
  if (transfer.mode == TRANSFER_ONLY_CHECKED) return cudaSuccess;
  if (capture_includes(transfer.stream)) return capture_fill(&transfer, pattern);
  stream_submit(transfer.stream, work, run_fill);
  if (transfer.mode != TRANSFER_BLOCKING || !host_can_reach(&work->to)) return cudaSuccess;
  return runtime_wait(WAIT_FOR_STREAM, stream_advance(transfer.stream));
}
