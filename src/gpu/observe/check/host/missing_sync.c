// missing-sync: the program ends without having waited for a kernel, or for a copy to the host;
// or it asks for the time of an event that it has not waited for.
#include "gpu/observe/check/host/stream_order.h"

void missing_sync_note(HostChecks *checks, const Work *work, Issue issue) {
  if (work->kind != WORK_KERNEL && work->kind != WORK_LIBRARY && work->kind != WORK_CALLBACK &&
      (work->kind != WORK_COPY || !range_is_on_host(work->writes.items)))
    return;
  while (checks->last_in_stream.count <= work->stream)
    VEC_PUSH(&checks->last_in_stream, (Issue){0});
  checks->last_in_stream.items[work->stream] = issue;
}

static void report(const Issue *issue, bool lost_text) {
  Arena arena = {0};
  Finding finding = {.kind = FINDING_MISSING_SYNC,
                     .message = arena_format(&arena, "the program ends without waiting for %s%s",
                                             issue_phrase(&arena, issue),
                                             lost_text ? ", so what kernels printed is lost" : ""),
                     .help = "call `cudaDeviceSynchronize()` before the program ends",
                     .kernel = issue->kernel ? issue->kernel->name : NULL,
                     .notes = {"a card may never finish this work, and its errors go unseen"},
                     .note_count = 1};
  add_host_location(&finding, issue_caller(issue), "this only queues the work");
  channel_finding(&finding);
  arena_free(&arena);
}

void missing_sync_check_timer(HostChecks *checks, EventId event, Call call) {
  if (order_event_precedes_host(&checks->order, event) || channel_has_errors()) return;
  Finding finding = {.kind = FINDING_MISSING_SYNC,
                     .message =
                         "`cudaEventElapsedTime` is called without waiting for its second event",
                     .help = "call `cudaEventSynchronize` on that event first",
                     .notes = {"while the work before the event still runs, a card returns "
                               "cudaErrorNotReady and no time"},
                     .note_count = 1};
  add_host_location(&finding, call.caller, "the time is asked for here");
  channel_finding(&finding);
}

void missing_sync_check_exit(HostChecks *checks, int status, uint64_t unprinted_bytes) {
  if (!unprinted_bytes && (status != 0 || channel_has_errors())) return;
  VEC_FOR_EACH (issue, &checks->last_in_stream) {
    if (order_precedes_host(&checks->order, issue->epoch)) continue;
    report(issue, unprinted_bytes > 0);
    return;
  }
}
