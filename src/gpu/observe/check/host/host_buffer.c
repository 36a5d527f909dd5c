// api-error: a copy is larger than its buffer in the host's ordinary memory. It is cut short, so
// that the program lives on. A buffer whose size nothing tells shows only if the copy faults.
#include <inttypes.h>

#include "base/demangle.h"
#include "gpu/observe/check/host/host_access.h"
#include "gpu/observe/check/host/host_objects.h"

static _Thread_local CallNotes call_notes;

void hook_describe(CallFacts facts, ByteRange vector) { call_notes = (CallNotes){facts, vector}; }

CallNotes notes_on_call(void) { return call_notes; }

static bool object_at(uint64_t address, uint64_t needed, HostObject *object) {
  return heap_block_at(address, object) || global_at(address, object) ||
         local_at(address, needed, object);
}

static bool is_in_vector(uint64_t address, const HostObject *block) {
  ByteRange vector = call_notes.vector;
  return block->kind == OBJECT_BLOCK && vector.begin == block->bytes.begin &&
         vector.end >= vector.begin && vector.end <= block->bytes.end && address >= vector.begin;
}

uint64_t host_buffer_room(uint64_t address) {
  HostObject object;
  if (!object_at(address, UINT64_MAX, &object) || object.kind == OBJECT_FRAME) return 0;
  return (is_in_vector(address, &object) ? call_notes.vector.end : object.bytes.end) - address;
}

// One end of a copy.
typedef struct {
  Call call;
  const WorkRange *range;
  const char *role;
  uint64_t needed; // from its first byte to its last
} CopySide;

static Finding start_report(Arena *arena, const CopySide *end, const char *buffer) {
  Finding finding = {.kind = FINDING_API_ERROR,
                     .message = arena_format(arena, "`%s` copies %" PRIu64 " bytes, but its %s %s",
                                             end->call.name, end->needed, end->role, buffer)};
  add_host_location(&finding, end->call.caller, "copied here");
  return finding;
}

static const char *object_phrase(Arena *arena, const HostObject *object, bool is_vector) {
  if (object->kind == OBJECT_BLOCK) return is_vector ? "a vector" : "a block on the host's heap";
  const char *kind = object->kind == OBJECT_GLOBAL ? "variable" : "local variable";
  return *object->symbol
             ? arena_format(arena, "the %s `%s`", kind, demangle_variable(arena, object->symbol))
             : arena_format(arena, "a %s", kind);
}

static const char *advise(const CopySide *end, const HostObject *object, uint64_t room) {
  bool is_start = end->range->address == object->bytes.begin;
  if (object->kind == OBJECT_FRAME || (object->kind != OBJECT_BLOCK && room == sizeof(void *)))
    return "if that variable is a pointer, pass the pointer itself, without `&`";
  if (object->kind != OBJECT_BLOCK && room == 3 * sizeof(void *))
    return "if that variable is a vector, pass its `data()`";
  if (end->needed == sizeof(void *))
    return "`sizeof` a pointer is 8, whatever it points to: use `sizeof` the variable itself";
  if (!is_start) return "check the offset: adding 1 to a pointer moves it by one element";
  if (is_in_vector(end->range->address, object))
    return "`resize` the vector first, or copy only `size() * sizeof(element)` bytes";
  if (object->kind == OBJECT_BLOCK && room && end->needed % room == 0)
    return "check the count and the type on both sides; `malloc` takes bytes, `count * "
           "sizeof(element)`, and `new T(n)` makes one element where `new T[n]` makes n";
  return "give the buffer and the copy the same count and the same type of element";
}

static void report_overrun(const CopySide *end, const HostObject *object, uint64_t room) {
  Arena arena = {0};
  uint64_t size = object->bytes.end - object->bytes.begin;
  bool is_vector = is_in_vector(end->range->address, object);
  const char *what = object_phrase(&arena, object, is_vector);
  Finding finding = start_report(
      &arena, end,
      object->kind == OBJECT_FRAME ? "is a smaller local variable"
      : room == size ? arena_format(&arena, "is %s, which has only %" PRIu64, what, size)
                     : arena_format(&arena, "has only the last %" PRIu64 " of %s", room, what));
  finding.help = advise(end, object, room);
  finding.notes[finding.note_count++] =
      "the virtual GPU copies only what fits; a card's runtime runs over whatever lies behind it";
  if (!is_vector && is_programs_own(object->allocated_by))
    add_host_location(&finding, object->allocated_by,
                      arena_format(&arena, "%" PRIu64 " bytes allocated here", size));
  channel_finding(&finding);
  arena_free(&arena);
}

// Nothing else lies there, so the program may well work.
static void report_past_size(const CopySide *end) {
  Arena arena = {0};
  Finding finding =
      start_report(&arena, end,
                   arena_format(&arena, "is a vector whose elements have only %" PRIu64,
                                call_notes.vector.end - call_notes.vector.begin));
  finding.only_warns = true;
  finding.help =
      "call `resize`, not `reserve`: only the first `size()` elements belong to a vector";
  finding.notes[finding.note_count++] =
      "the rest lies in its spare capacity, which loops over the vector and copies of it leave out";
  channel_finding(&finding);
  arena_free(&arena);
}

// A program may register more than its buffer.
static uint64_t room_for(const CopySide *end) {
  HostObject object;
  uint64_t address = end->range->address;
  const Region *region = end->range->region;
  if ((region && region->kind != REGION_REGISTERED) || !object_at(address, end->needed, &object))
    return end->needed;
  uint64_t room = object.bytes.end - address;
  if (room < end->needed && (object.kind != OBJECT_BLOCK || heap_blocks_are_current())) {
    report_overrun(end, &object, room);
    return room;
  }
  if (is_in_vector(address, &object) && address + end->needed > call_notes.vector.end)
    report_past_size(end);
  return end->needed;
}

// Whole slices if one fits, else whole rows, else a part of one.
static Extent extent_within(const WorkRange *range, uint64_t room) {
  Extent extent = range->extent;
  if (room < extent.row_bytes) return (Extent){room, 1, 1};
  uint64_t slice_bytes = (extent.rows - 1) * range->row_pitch + extent.row_bytes;
  if (room < slice_bytes)
    return (Extent){extent.row_bytes, (room - extent.row_bytes) / range->row_pitch + 1, 1};
  extent.slices = (room - slice_bytes) / range->slice_pitch + 1;
  return extent;
}

static void vet_copy(void *self, WorkRange *to, WorkRange *from, Call call) {
  (void)self;
  const WorkRange *ranges[] = {to, from};
  for (size_t i = 0; i < COUNT_OF(ranges) && extent_bytes(to->extent); i++) {
    const WorkRange *range = ranges[i];
    CopySide end = {call, range, range == to ? "destination" : "source", range_span_bytes(range)};
    uint64_t room = room_for(&end);
    if (room == end.needed) continue;
    to->extent = from->extent = extent_within(range, room);
    if (to->region && to->region->marks) memory_excuse(to->region);
  }
}

bool host_buffer_check_fault(HostChecks *checks, const HostAccess *access) {
  const Work *copy = checks->copy_in_progress;
  if (!copy) return false;
  const WorkRange *range = access->is_write ? copy->writes.items : copy->reads.items;
  if (range->region || access->address < range->address) return false;
  Arena arena = {0};
  CopySide end = {copy->call, range, access->is_write ? "destination" : "source",
                  range_span_bytes(range)};
  Finding finding = start_report(&arena, &end, "is a smaller buffer on the host");
  finding.help = "sizes are in bytes; check the one that allocated the host's buffer";
  channel_finding(&finding);
  arena_free(&arena);
  return true;
}

static void begin_work(void *self, const Work *work) {
  HostChecks *checks = self;
  checks->copy_in_progress = work->kind == WORK_COPY ? work : NULL;
}

static void end_work(void *self, const Work *work) {
  HostChecks *checks = self;
  (void)work;
  checks->copy_in_progress = NULL;
}

static void end_call(void *self, Call call) {
  (void)self, (void)call;
  call_notes = (CallNotes){0};
}

const WorkObserver host_buffer_check = {
    .vet_copy = vet_copy, .begin_work = begin_work, .end_work = end_work, .end_call = end_call};
