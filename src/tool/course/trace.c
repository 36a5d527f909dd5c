#include "tool/course/trace.h"

#include <inttypes.h>

#include "base/file.h"

static void add_call(Arena *arena, Text *rows, const TracedCall *call, Dialect dialect) {
  const Counters *n = &call->counters;
  // In the order of the harness's own struct. Its directions count from 1.
  const uint64_t numbers[] = {call->kind,
                              call->stream,
                              call->bytes,
                              call->kind == TRACED_COPY ? call->direction + 1 : 0,
                              call->is_pinned,
                              call->event,
                              call->from.address,
                              call->from.pitch,
                              call->to.address,
                              call->to.pitch,
                              call->grid[0],
                              call->grid[1],
                              call->grid[2],
                              call->block[0],
                              call->block[1],
                              call->block[2],
                              n->global_load_requests,
                              n->global_load_sectors,
                              n->global_store_requests,
                              n->global_store_sectors,
                              n->shared_load_wavefronts,
                              n->shared_store_wavefronts,
                              n->shared_load_conflicts + n->shared_store_conflicts,
                              n->global_atomics,
                              n->shared_atomics,
                              n->barriers,
                              n->shuffles,
                              n->global_load_bytes,
                              n->global_store_bytes};
  text_format(rows, "%s", call->mark);
  for (size_t i = 0; i < COUNT_OF(numbers); i++) text_format(rows, " %" PRIu64, numbers[i]);
  // The names that check.cpp asks for were translated with the rest of it.
  text_format(rows, " %s\n", translate_text(arena, NULL, dialect, call->name));
}

bool trace_write(const Report *report, Dialect dialect, const char *path, Diag *diag) {
  Arena arena = {0};
  Text rows = {0};
  VEC_FOR_EACH (call, &report->trace) add_call(&arena, &rows, call, dialect);
  bool written = file_write(path, text_string(&rows), rows.length, diag);
  text_free(&rows);
  arena_free(&arena);
  return written;
}
