#include "gpu/context/task.h"

#include <stdio.h>

#include "gpu/context/allocation.h"
#include "gpu/memory/backing.h"
#include "gpu/memory/marks.h"
#include "gpu/memory/room.h"

typedef VEC(WorkRange) RangeList;

struct TaskRun {
  const Task *task;
  Stream *stream;
  Platform *platform;
  LibraryWork library;
  RangeList reads, writes;
  Work work;
  bool has_fault, has_begun;
  Arena arena;
  uint8_t *lent; // a keepsake that is not kept
  uint64_t lent_size;
};

Task task_copy(const Task *task) {
  Task copy = *task;
  copy.arguments =
      memcpy(alloc_aligned(task->argument_bytes), task->arguments, task->argument_bytes);
  return copy;
}

Arena *task_arena(TaskRun *run) { return &run->arena; }

Keepsake task_keepsake(TaskRun *run, uint64_t size) {
  Platform *platform = run->platform;
  Repeats *repeats = platform->repeats;
  Keepsake kept = {0};
  if (repeats)
    kept = keepsakes_find(&repeats->keepsakes, &repeats->changes, platform->memory,
                          run->task->arguments, run->task->argument_bytes, &run->library, size);
  if (!kept.bytes) kept.bytes = run->lent = room_take(platform->memory, run->lent_size = size);
  return kept;
}

static ArrayFault locate(const Context *context, LibraryArray *array) {
  const Platform *platform = context->platform;
  uint64_t address = (uintptr_t)array->pointer, bytes = array->element_bytes;
  const Region *region = array->region = memory_find(platform->memory, address);
  if (region && region->barred_cards & card_bit(context->card)) return ARRAY_ON_OTHER_CARD;
  if (region && array_span_bytes(array) > region->size - (address - region->address))
    return ARRAY_TOO_LONG;
  if (region) return address % (bytes & -bytes) ? ARRAY_MISALIGNED : ARRAY_SOUND;
  if (!address) return ARRAY_NULL;
  bool is_device = memory_is_device_address(address);
  if (!is_device && array->may_be_pageable) return ARRAY_SOUND;
  if ((array->region = (Region *)allocation_freed_at(platform, address))) return ARRAY_FREED;
  if (!is_device) return ARRAY_ON_HOST;
  array->region = memory_nearest(platform->memory, address);
  return ARRAY_STRAY;
}

// A list of pointers usually leads to even places in one allocation, or always to the same.
static bool merge(LibraryArray *last, const LibraryArray *next) {
  if (last->name != next->name || last->fault || next->fault || last->region != next->region ||
      last->length != next->length || last->lines != next->lines || next->count != 1 ||
      last->element_bytes != next->element_bytes || last->line_stride != next->line_stride ||
      last->is_read != next->is_read || last->is_written != next->is_written ||
      next->pointer < last->pointer)
    return false;
  uint64_t distance = ((uintptr_t)next->pointer - (uintptr_t)last->pointer) / last->element_bytes;
  if (last->count == 1) last->stride = distance;
  if (distance != last->count * last->stride) return false;
  last->count++;
  return true;
}

// A byte without a value then holds the poison that a kernel would read there.
static bool poison(const LibraryArray *array, ByteRange bytes, void *unused) {
  (void)unused;
  enum { PIECE = 4096 };
  uint32_t words[PIECE / sizeof(uint32_t) + 1];
  for (size_t i = 0; i < COUNT_OF(words); i++) words[i] = POISON_WORD;
  const Region *region = array->region;
  for (uint64_t at = bytes.begin, count; at < bytes.end; at += count) {
    count = bytes.end - at < PIECE ? bytes.end - at : PIECE;
    if (marks_are_all(region, at, count, MARK_UNTOUCHED))
      memcpy(region->bytes + at, (char *)words + at % sizeof *words, count);
    else
      memory_read(region->bytes + at, region, at, count);
  }
  return true;
}

void *task_uses(TaskRun *run, LibraryArray array) {
  if (!array.length || !array.lines || !array.count) return NULL;
  array.fault = locate(run->stream->context, &array);
  if (!run->library.arrays.count || !merge(&VEC_LAST(&run->library.arrays), &array))
    VEC_PUSH(&run->library.arrays, array);
  run->has_fault |= array.fault != ARRAY_SOUND;
  if (array.fault) return NULL;
  if (!array.region) return (void *)array.pointer;
  if (array.is_read && !region_is_host_visible(array.region) &&
      !range_is_empty(array_first_unwritten(&array)))
    array_visit(&array, poison, NULL);
  return array.region->bytes + ((uintptr_t)array.pointer - array.region->address);
}

void task_check_indices(TaskRun *run, const void *view, IndexRule rule) {
  if (!view) return;
  LibraryArray *array = &VEC_LAST(&run->library.arrays);
  for (uint64_t i = 0, count = array->length * array->count; i < count; i++) {
    int64_t index = index_at(view, array->element_bytes, i);
    if (index < rule.lowest || index > rule.highest) {
      array->fault = ARRAY_BAD_INDEX;
      array->rule = rule;
      array->bad_element = i;
      array->bad_index = index;
      run->has_fault = true;
      return;
    }
    if (rule.ascends) rule.lowest = index;
  }
}

static bool mark_written(const LibraryArray *array, ByteRange bytes, void *unused) {
  (void)unused;
  marks_set_written(array->region, bytes.begin, bytes.end - bytes.begin);
  return true;
}

static void consider_replay(TaskRun *run) {
  const Task *task = run->task;
  if (run->platform->repeats)
    transfers_begin_task(&run->platform->repeats->transfers, &run->work, (uintptr_t)task->function,
                         task->arguments, task->argument_bytes);
}

bool task_begin(TaskRun *run, LibraryCost cost) {
  run->library.cost = cost;
  VEC_FOR_EACH (array, &run->library.arrays) {
    if (array->is_read && !run->has_fault) VEC_PUSH(&run->reads, array_range(array));
    if (array->is_written && !run->has_fault) VEC_PUSH(&run->writes, array_range(array));
  }
  run->work = (Work){WORK_LIBRARY, .library = &run->library, .failed = run->has_fault,
                     .reads = {run->reads.items, run->reads.count},
                     .writes = {run->writes.items, run->writes.count}};
  run->has_begun = stream_begin_work(run->stream, &run->work);
  if (!run->has_begun || run->has_fault) return false;
  consider_replay(run);
  return !run->work.is_replayed;
}

static void stop_device(TaskRun *run) {
  const LibraryArray *array = run->library.arrays.items;
  while (!array->fault) array++;
  run->stream->context->fault =
      array->fault == ARRAY_MISALIGNED ? LAUNCH_MISALIGNED : LAUNCH_ILLEGAL_ADDRESS;
  if (!run->platform->settings->check)
    fprintf(stderr,
            "warplab: `%s` ended on a bad address in `%s`; a run without --no-check says more\n",
            run->work.call.name, array->name);
}

static void mark_results(TaskRun *run) {
  VEC_FOR_EACH (array, &run->library.arrays) {
    if (!array->is_written || !array->region || !array->region->marks) continue;
    array_visit(array, mark_written, NULL);
    marks_extend_prefix(array->region);
  }
}

static void run_task(Stream *stream, void *data) {
  const Task *task = data;
  TaskRun run = {.task = task, .stream = stream, .platform = stream->context->platform};
  task->function(&run, task->arguments);
  if (run.has_fault && !run.work.library) task_begin(&run, (LibraryCost){0});
  if (run.has_begun) {
    if (run.has_fault)
      stop_device(&run);
    else
      mark_results(&run);
    stream_end_work(stream, &run.work);
  }
  VEC_FREE(&run.library.arrays);
  VEC_FREE(&run.reads);
  VEC_FREE(&run.writes);
  arena_free(&run.arena);
  backing_put(run.lent, run.lent_size);
}

static void run_copy_of_task(Stream *stream, void *data) {
  run_task(stream, data);
  free(((Task *)data)->arguments);
}

void stream_task(Stream *stream, const Task *task) {
  bool may_queue = stream_is_held(stream);
  Task own = may_queue ? task_copy(task) : *task;
  stream_issue(stream, may_queue ? run_copy_of_task : run_task, &own, sizeof own);
}
