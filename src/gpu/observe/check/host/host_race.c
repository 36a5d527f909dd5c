// stream-race between the host and the GPU: the host touches pinned or managed memory that work it
// has not waited for touches too, and one of them writes.
#include "gpu/observe/check/host/host_access.h"
#include "gpu/observe/check/host/stream_order.h"

static const char *headline(Arena *arena, const HostAccess *access, const Touch *touch) {
  const Region *region = touch->region;
  const char *memory = !region->allocated_by            ? region_phrase(arena, region)
                       : region->kind == REGION_MANAGED ? "managed memory"
                                                        : "pinned memory";
  return arena_format(arena, "the host %s %s without waiting for %s, which %s it",
                      access->is_write ? "writes" : "reads", memory,
                      issue_phrase(arena, &touch->issue),
                      mode_writes(touch->mode) ? "writes" : "reads");
}

static const char *outcome(const HostAccess *access, const Touch *touch) {
  if (!access->is_write)
    return "the virtual GPU finishes work at once, so the value looks right here; on a card the "
           "host usually gets there first and sees the old one";
  return mode_writes(touch->mode) ? "on a card either value may be the one that stays"
                                  : "on a card the GPU may get the new value instead of the old";
}

static const char *advise(Arena *arena, const Issue *issue) {
  const char *work = issue->kernel ? "launch" : "call";
  if (issue_stream(issue) == 0)
    return arena_format(arena, "call `cudaDeviceSynchronize()` after the %s and before this access",
                        work);
  return arena_format(arena,
                      "call `cudaStreamSynchronize` on its stream after the %s and before this "
                      "access, or `cudaEventSynchronize` on an event recorded after it",
                      work);
}

static void report(HostChecks *checks, const HostAccess *access, const Touch *touch,
                   uint64_t offset) {
  Arena arena = {0};
  const Issue *issue = &touch->issue;
  const Site *site = touch_site(touch, offset);
  uint32_t size = site ? site->element_bytes : 0;
  ByteRange range = size ? (ByteRange){offset / size * size, (offset / size + 1) * size}
                         : (ByteRange){offset, offset + 1};
  Finding finding = {.kind = FINDING_STREAM_RACE,
                     .message = headline(&arena, access, touch),
                     .help = advise(&arena, issue),
                     .kernel = issue->kernel ? issue->kernel->name : NULL,
                     .locations = {user_location(access->interrupted_at, access->host_return)},
                     .location_count = 1,
                     .notes = {outcome(access, touch)},
                     .note_count = 1};
  finding.locations[0].label =
      arena_format(&arena, "the host %s %s here", access->is_write ? "writes" : "reads",
                   size == touch->region->size ? "it" : range_phrase(&arena, range, size));
  add_host_location(&finding, issue_caller(issue),
                    issue->kernel ? "a launch returns at once, before its kernel has run"
                                  : "this returns at once, before its work is done");
  add_host_location(&finding, stream_order_wait_since(checks, issue),
                    "this waits only for other work");
  add_site_location(&arena, &finding, touch, offset);
  add_region_locations(&arena, &finding, touch->region);
  channel_finding(&finding);
  arena_free(&arena);
}

static bool may_conflict(const Touch *touch, const HostAccess *access) {
  return touch->mode != TOUCH_POLL && (access->is_write || mode_writes(touch->mode));
}

// The newest pending touch that the access meets. `offset` is the first byte that they share.
static const Touch *find_met(HostChecks *checks, const HostAccess *access, const Region *region,
                             uint64_t *offset) {
  uint64_t begin = access->address - region->address;
  ByteSet bytes = {{begin, begin + access->bytes}, NULL};
  PendingWalk walk = pending_walk(&checks->pending, region, bytes.hull);
  for (const Touch *touch; (touch = pending_next(&walk));) {
    if (!may_conflict(touch, access)) continue;
    ByteRange common = byte_set_first_common(&touch->bytes, &bytes);
    *offset = common.begin;
    if (!range_is_empty(common)) return touch;
  }
  return NULL;
}

void host_race_check(HostChecks *checks, const HostAccess *access) {
  pending_lock(&checks->pending);
  const Region *region = memory_find(checks->memory, access->address);
  uint64_t offset = 0;
  const Touch *touch = region ? find_met(checks, access, region, &offset) : NULL;
  if (touch) {
    // Polling a volatile flag is a way to wait. And after a race, going on as if the host had
    // waited makes one missing wait give one finding.
    if (touch->mode == TOUCH_SIGNAL) {
      order_assume_host_waited(&checks->order, touch->issue.epoch);
    } else {
      report(checks, access, touch, offset);
      order_host_after(&checks->order, WAIT_FOR_DEVICE, 0);
    }
    protection_retire(&checks->protection, &checks->order);
  }
  pending_unlock(&checks->pending);
}

ByteRange host_race_leeway(HostChecks *checks, const HostAccess *access, const Region *region,
                           ByteRange around) {
  host_race_check(checks, access);
  uint64_t base = region->address;
  ByteRange own = {access->address - base, access->address - base + access->bytes};
  ByteRange clear = {around.begin - base, around.end - base};
  PendingWalk walk = pending_walk(&checks->pending, region, clear);
  for (const Touch *touch; (touch = pending_next(&walk));) {
    if (!may_conflict(touch, access)) continue;
    ByteRange hull = touch->bytes.hull;
    ByteRange after =
        byte_set_first_common(&touch->bytes, &(ByteSet){{own.begin, clear.end}, NULL});
    if (!range_is_empty(after)) clear.end = after.begin;
    if (hull.begin < own.begin && hull.end > clear.begin)
      clear.begin = hull.end < own.begin ? hull.end : own.begin;
  }
  return (ByteRange){base + clear.begin, base + clear.end};
}
