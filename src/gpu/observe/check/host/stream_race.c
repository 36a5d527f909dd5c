// stream-race between streams: two pieces of work touch the same byte, one of them writes, and
// nothing orders them.
#include <string.h>

#include "gpu/observe/check/host/stream_order.h"

static const char *verb_of(const Touch *touch) {
  if (touch->issue.kind == WORK_ALLOCATE) return "allocates";
  if (touch->issue.kind == WORK_FREE) return "frees";
  return mode_writes(touch->mode) ? "writes" : "reads";
}

static bool share_graph(const Issue *a, const Issue *b) {
  return a->graph.serial && a->graph.serial == b->graph.serial;
}

static bool are_children(const Issue *a, const Issue *b) {
  return a->launched_at.file && b->launched_at.file;
}

static const char *advise(Arena *arena, const Touch *earlier, const Touch *later) {
  static const char WAIT[] = "call `cudaEventRecord` after the first and `cudaStreamWaitEvent` "
                             "before the second, or put both in one stream";
  if (are_children(&earlier->issue, &later->issue))
    return "only the launches of one block into one stream follow each other: give each child its "
           "own "
           "part of the memory, or launch the later one into `cudaStreamTailLaunch`";
  if (share_graph(&earlier->issue, &later->issue))
    return "make one node depend on the other: list it among the dependencies, or in a capture "
           "call `cudaEventRecord` after the first and `cudaStreamWaitEvent` before the second";
  if (text_starts_with(later->issue.call.name, "MPI_"))
    return "MPI waits for no stream: call `cudaStreamSynchronize` or `cudaDeviceSynchronize` first";
  if (earlier->issue.card != later->issue.card)
    return arena_format(arena, "the streams of different devices do not wait for each other; %s",
                        WAIT);
  if (earlier->issue.is_in_default_stream || later->issue.is_in_default_stream)
    return arena_format(
        arena, "a cudaStreamNonBlocking stream and the default one do not wait for each other; %s",
        WAIT);
  if (earlier->issue.call.caller == later->issue.call.caller)
    return "give each stream its own buffer, or its own part of this one: check the offsets";
  return WAIT;
}

static void add_issue_locations(Arena *arena, Finding *finding, const Issue *earlier,
                                const Issue *later) {
  if (are_children(earlier, later)) {
    finding->locations[finding->location_count++] = (Location){
        .source = later->launched_at, .label = "this launch does not wait for the other"};
    finding->locations[finding->location_count++] = (Location){
        .source = earlier->launched_at, .label = "this may run at the same time, or later"};
    return;
  }
  if (share_graph(earlier, later)) {
    add_host_location(finding, later->call.caller, "this node does not depend on the other");
    add_host_location(finding, earlier->call.caller,
                      "this node may run at the same time, or later");
    return;
  }
  const char *first = stream_phrase(arena, issue_stream(earlier));
  add_host_location(finding, issue_caller(later),
                    arena_format(arena, "issued to %s, which does not wait for %s",
                                 stream_phrase(arena, issue_stream(later)), first));
  add_host_location(finding, issue_caller(earlier),
                    arena_format(arena, "issued to %s, where it may not have finished", first));
}

static void report(const Touch *earlier, const Touch *later, ByteRange common) {
  Arena arena = {0};
  const char *apart =
      share_graph(&earlier->issue, &later->issue) ? "branch of the graph" : "stream";
  Finding finding = {
      .kind = FINDING_STREAM_RACE,
      .message = arena_format(&arena, "%s %s memory that %s %s in another %s, in no fixed order",
                              issue_phrase(&arena, &later->issue), verb_of(later),
                              issue_phrase(&arena, &earlier->issue), verb_of(earlier), apart),
      .help = advise(&arena, earlier, later),
      .kernel = later->issue.kernel ? later->issue.kernel->name : NULL};
  add_issue_locations(&arena, &finding, &earlier->issue, &later->issue);
  add_site_location(&arena, &finding, later, common.begin);
  if (touch_site(earlier, common.begin) != touch_site(later, common.begin))
    add_site_location(&arena, &finding, earlier, common.begin);
  if (earlier->issue.kind != WORK_ALLOCATE) add_region_locations(&arena, &finding, later->region);
  const Site *site = touch_site(later->issue.kernel ? later : earlier, common.begin);
  finding.notes[finding.note_count++] = arena_format(
      &arena, "both touch %s of %s", range_phrase(&arena, common, site ? site->element_bytes : 0),
      region_phrase(&arena, later->region));
  const Issue *first = &earlier->issue;
  if (first->kind == WORK_COPY && !first->graph.serial && !strstr(first->call.name, "Async")) {
    finding.notes[finding.note_count++] =
        "a copy to the device may return before its data has arrived";
    // The end of an upload takes a card about as long as a call does.
    finding.only_warns = first->is_staged && later->issue.call_number > first->call_number + 1;
  }
  channel_finding(&finding);
  // The reader ran first here, and so found nothing written yet.
  if (earlier->mode == TOUCH_READ && later->issue.kind != WORK_FREE)
    channel_withdraw_errors(FINDING_UNINITIALIZED_READ, earlier->issue.kernel
                                                            ? earlier->issue.kernel->name
                                                            : earlier->issue.call.name);
  arena_free(&arena);
}

// As with two threads, two kernels that raise the same flag do not race.
static bool store_same_value(const Touch *a, const Touch *b) {
  ByteRange hull = a->bytes.hull;
  return a->issue.kernel && b->issue.kernel && a->mode == TOUCH_WRITE && b->mode == TOUCH_WRITE &&
         hull.begin == b->bytes.hull.begin && hull.end == b->bytes.hull.end &&
         hull.end - hull.begin <= sizeof a->value && !memcmp(a->value, b->value, sizeof a->value);
}

// A small copy or fill sets or reads a flag of a kernel that waits on flags.
static bool passes_flag(const Touch *transfer, const Touch *flag) {
  enum { FLAG_BYTES = 64 };
  return (transfer->issue.kind == WORK_COPY || transfer->issue.kind == WORK_FILL) &&
         transfer->bytes.hull.end - transfer->bytes.hull.begin <= FLAG_BYTES &&
         mode_is_strong(flag->mode) && flag->issue.kernel->may_wait;
}

static bool conflict(const Touch *earlier, const Touch *later) {
  return (mode_writes(earlier->mode) || mode_writes(later->mode)) &&
         !(mode_is_strong(earlier->mode) && mode_is_strong(later->mode)) &&
         !store_same_value(earlier, later) && !passes_flag(later, earlier);
}

// Two kernels with fences may order themselves through a flag in memory.
static bool hands_over(const Touch *earlier, const Touch *later) {
  return passes_flag(earlier, later) ||
         (earlier->mode == TOUCH_SIGNAL && earlier->issue.kernel->has_fine_ordering &&
          mode_is_strong(later->mode));
}

// Either way the later stream counts as having waited, so one missing wait gives one finding. The
// newest work comes first, since waiting for it would cover the rest of its stream.
static void meet(HostChecks *checks, const Touch *later,
                 bool (*related)(const Touch *earlier, const Touch *later)) {
  PendingWalk walk = pending_walk(&checks->pending, later->region, later->bytes.hull);
  StreamId stream = later->issue.epoch.stream;
  for (const Touch *earlier; (earlier = pending_next(&walk));) {
    if (order_precedes_stream(&checks->order, earlier->issue.epoch, stream) ||
        !related(earlier, later))
      continue;
    ByteRange common = byte_set_first_common(&earlier->bytes, &later->bytes);
    if (range_is_empty(common)) continue;
    if (related == conflict) report(earlier, later, common);
    order_assume_stream_waited(&checks->order, stream, earlier->issue.epoch);
  }
}

void stream_race_check(HostChecks *checks, const Touches *touches) {
  VEC_FOR_EACH (touch, touches)
    if (mode_is_strong(touch->mode)) meet(checks, touch, hands_over);
  VEC_FOR_EACH (touch, touches) meet(checks, touch, conflict);
}
