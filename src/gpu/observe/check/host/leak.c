// leak: memory that is still allocated when the program ends well. One finding for each line.
#include <inttypes.h>

#include "base/map.h"
#include "base/vec.h"
#include "gpu/observe/check/host/checks.h"

typedef struct {
  const Region *first;
  uint64_t count, bytes;
} Leak;

static void report(Arena *arena, const Leak *leak) {
  const Region *region = leak->first;
  Finding finding = {.kind = FINDING_LEAK,
                     .message = arena_format(arena, "%" PRIu64 " bytes from `%s` were never freed",
                                             leak->bytes, region->name),
                     .help = arena_format(arena, "call `%s` when the memory is no longer needed",
                                          region_release_call(region)),
                     .count = leak->count};
  add_host_location(&finding, region->allocated_by, "allocated here");
  channel_finding(&finding);
}

static void end_work(void *self, const Work *work) {
  HostChecks *checks = self;
  checks->has_failed_kernel |= work->failed;
}

// A program that gives up skips its clean-up, and one that failed may be unable to do it.
static void process_exits(void *self, int status, uint64_t unprinted_bytes) {
  HostChecks *checks = self;
  (void)unprinted_bytes;
  if (status != 0 || checks->has_failed_kernel || channel_has_errors()) return;
  Arena arena = {0};
  Map by_caller = {0};
  VEC(Leak *) leaks = {0};
  for (const Region *region = memory_next(checks->memory, 0); region;
       region = memory_next(checks->memory, region->address + 1)) {
    if (!region->allocated_by || region->kind == REGION_REGISTERED ||
        region->kind == REGION_CONSTANT)
      continue;
    Leak **leak = (Leak **)map_slot(&by_caller, &region->allocated_by, sizeof(void *));
    if (!*leak) {
      *leak = arena_copy(&arena, &(Leak){.first = region}, sizeof(Leak));
      VEC_PUSH(&leaks, *leak);
    }
    (*leak)->count++;
    (*leak)->bytes += region->size;
  }
  VEC_FOR_EACH (leak, &leaks) report(&arena, *leak);
  VEC_FREE(&leaks);
  map_free(&by_caller);
  arena_free(&arena);
}

const WorkObserver leak_check = {.end_work = end_work, .process_exits = process_exits};
