// race between a kernel and what it launches: a thread of the launching block touches the child's
// bytes, and nothing puts that before the launch.
#include "gpu/observe/check/host/stream_order.h"
#include "gpu/observe/lineage.h"

// Another warp's earlier access may have been signalled, if the kernel has the means.
static bool may_follow_launch(const ParentAccess *access, const Lineage *lineage) {
  if (access->turn >= lineage->turn) return true;
  return access->phase == lineage->phase && !lineage->parent->polls &&
         !lineage->parent->has_fine_ordering &&
         access->thread / WARP_SIZE != lineage->thread / WARP_SIZE;
}

static void report(const Lineage *lineage, const ParentAccess *access, const Touch *touch,
                   uint64_t offset) {
  Arena arena = {0};
  const Site *site = &lineage->parent->sites[access->site];
  const char *verb = site->access == ACCESS_LOAD ? "reads" : "writes";
  bool is_later = access->thread == lineage->thread || access->phase > lineage->phase;
  Finding finding = {
      .kind = FINDING_RACE,
      .message = arena_format(&arena, "`%s` %s memory that its child, %s, %s, in no fixed order",
                              lineage->parent->name, verb, issue_phrase(&arena, &touch->issue),
                              mode_writes(touch->mode) ? "writes" : "reads"),
      .help = is_later
                  ? "a kernel cannot wait for its children: move this into another kernel, and "
                    "launch that into `cudaStreamTailLaunch`"
                  : "call `__syncthreads()` between this access and the launch",
      .kernel = lineage->parent->name,
      .locations = {{.source = site->where,
                     .label = arena_format(&arena, "thread %u %s it here", access->thread, verb)},
                    {.source = lineage->where,
                     .label = arena_format(&arena,
                                           "thread %u launches the child here, and goes on at once",
                                           lineage->thread)}},
      .location_count = 2};
  add_site_location(&arena, &finding, touch, offset);
  add_region_locations(&arena, &finding, touch->region);
  channel_finding(&finding);
  // The parent ran first here, and so found nothing written yet.
  if (site->access == ACCESS_LOAD)
    channel_withdraw_errors(FINDING_UNINITIALIZED_READ, lineage->parent->name);
  arena_free(&arena);
}

// Returns whether it found one.
static bool check_touch(const Lineage *lineage, const Touch *touch) {
  uint64_t base = touch->region->address;
  const ParentAccess *access = block_log_seek(lineage->log, base + touch->bytes.hull.begin),
                     *end = lineage->log->accesses.items + lineage->log->accesses.count;
  for (; access < end && access->address < base + touch->bytes.hull.end; access++) {
    const Site *site = &lineage->parent->sites[access->site];
    if (access->address < base || site->order != ORDER_WEAK || site->access == ACCESS_ATOMIC ||
        !(site->access == ACCESS_STORE || mode_writes(touch->mode)) ||
        !may_follow_launch(access, lineage))
      continue;
    ByteSet bytes = {{access->address - base, access->address - base + access->bytes}, NULL};
    ByteRange common = byte_set_first_common(&touch->bytes, &bytes);
    if (range_is_empty(common)) continue;
    report(lineage, access, touch, common.begin);
    return true;
  }
  return false;
}

void parent_race_check(const Work *work, const Touches *touches) {
  const Lineage *lineage = work->lineage;
  if (!lineage || !lineage->log || !lineage->log->accesses.count) return;
  VEC_FOR_EACH (touch, touches)
    if (check_touch(lineage, touch)) return;
}
