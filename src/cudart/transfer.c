#include "cudart/transfer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "cudart/allocation.h"
#include "cudart/registry.h"
#include "cudart/stream.h"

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
  return fail_with(invalid(work, memory_nearest(place->address),
                           "adding 1 to a pointer moves it by one element, not by one byte"),
                   "the %s lies outside its allocation", role(work, place));
}

// Whether the program passed `&pointer` for `pointer`. The address may be unreadable.
static bool holds_device_pointer(uint64_t address) {
  uint64_t value = 0;
  struct iovec to = {&value, sizeof value}, from = {(void *)(uintptr_t)address, sizeof value};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == sizeof value && memory_find(value);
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

static void run(Work *work) {
  Extent extent = work->extent;
  for (uint64_t row = 0; row < extent.rows * extent.slices; row++) {
    uint64_t to = place_row_address(&work->to, extent, row);
    if (work->kind == WORK_COPY)
      copy_row(work, to, place_row_address(&work->from, extent, row), extent.row_bytes);
    else
      memory_fill(work->to.region, to - work->to.region->address, work->fill_value,
                  extent.row_bytes);
  }
}

static Work describe(WorkKind kind, const Transfer *transfer) {
  Work work = {
      .kind = kind, .to = transfer->to, .from = transfer->from, .extent = transfer->extent};
  work.to.region = memory_find(work.to.address);
  work.from.region = kind == WORK_COPY ? memory_find(work.from.address) : NULL;
  return work;
}

static bool is_empty(Extent extent) { return !extent.row_bytes || !extent.rows || !extent.slices; }

static bool host_can_reach(const Place *place) {
  return !place->region || region_is_host_visible(place->region);
}

cudaError_t transfer_copy(Transfer transfer, cudaMemcpyKind kind) {
  if (is_empty(transfer.extent)) return cudaSuccess;
  if ((unsigned)kind > cudaMemcpyDefault)
    return fail(cudaErrorInvalidMemcpyDirection, "%d is not a direction", (int)kind);
  Stream *stream = NULL;
  TRY(stream_resolve(transfer.stream, &stream));
  Work work = describe(WORK_COPY, &transfer);
  TRY(check_ends(&work, kind));
  stream_submit(stream, &work, run);

  if (!transfer.is_async && (host_can_reach(&work.to) || host_can_reach(&work.from)))
    return runtime_wait(WAIT_FOR_STREAM, stream_advance(stream));
  // Even an asynchronous copy blocks if it goes to pageable memory, or stays on the host.
  if (!work.to.region || (place_is_on_host(&work.to) && place_is_on_host(&work.from)))
    return runtime_wait_quietly(WAIT_FOR_STREAM, stream_advance(stream));
  return cudaSuccess;
}

cudaError_t transfer_fill(Transfer transfer, int value) {
  if (is_empty(transfer.extent)) return cudaSuccess;
  Stream *stream = NULL;
  TRY(stream_resolve(transfer.stream, &stream));
  Work work = describe(WORK_FILL, &transfer);
  work.fill_value = (uint8_t)value;
  TRY(check_place(&work, &work.to, true));
  if (!work.to.region) return fail_not_device(&work, &work.to);
  stream_submit(stream, &work, run);
  if (transfer.is_async || !host_can_reach(&work.to)) return cudaSuccess;
  return runtime_wait(WAIT_FOR_STREAM, stream_advance(stream));
}
