#include "gpu/context/wait.h"

enum { POLL_NS = 10000, HEAD_START_NS = 2000000, MOST_HEAD_STARTS = 64 };

static Stream *stream_at(const Platform *platform, StreamId id) {
  return (Stream *)platform->streams.objects.items[id];
}

static const Event *mark_at(const Platform *platform, EventId id) {
  return event_mark((Event *)platform->events.objects.items[id]);
}

// Of what has yet to run. The caller frees them.
static Tickets list_tickets(const Context *context, HostWaitKind kind, uint32_t id) {
  const Platform *platform = context->platform;
  Tickets tickets = {0};
  if (backlog_is_empty(platform)) return tickets;
  if (kind == WAIT_FOR_EVENT) {
    if (!ticket_is_served(mark_at(platform, id)->recorded))
      VEC_PUSH(&tickets, mark_at(platform, id)->recorded);
    return tickets;
  }
  const Stream *awaited = kind == WAIT_FOR_DEVICE ? NULL : stream_at(platform, id);
  VEC_FOR_EACH (line, &platform->backlog->lines) {
    const Stream *stream = (*line)->stream;
    if (stream->context == context && !ticket_is_served(line_ticket(*line)) &&
        (!awaited || stream == awaited || (stream_is_legacy(awaited) && stream->is_blocking)))
      VEC_PUSH(&tickets, line_ticket(*line));
  }
  return tickets;
}

// One thread's wait counts for all, since how they signal each other cannot be seen. But a thread
// that has just issued work, and reads its result without a wait, is caught if it gets there first.
static void give_head_start(Platform *platform) {
  while (platform->settings->check && platform->head_starts < MOST_HEAD_STARTS &&
         platform->has_new_work && !pthread_equal(platform->last_issuer, pthread_self())) {
    platform->has_new_work = false;
    platform->head_starts++;
    backlog_give_way(platform, HEAD_START_NS);
  }
}

// On a card, waiting for the legacy stream waits for the blocking ones too, but not the reverse.
static HostWait describe(Context *context, HostWaitKind kind, uint32_t id) {
  Platform *platform = context->platform;
  if (kind == WAIT_FOR_EVENT) id = mark_at(platform, id)->handle.id;
  if (kind == WAIT_FOR_STREAM && stream_is_legacy(stream_at(platform, id)))
    stream_advance(stream_at(platform, id));
  return (HostWait){kind, id, platform->call};
}

void context_wait(Context *context, HostWaitKind kind, uint32_t id) {
  Platform *platform = context->platform;
  give_head_start(platform);
  Tickets tickets = list_tickets(context, kind, id);
  backlog_wait(platform, &tickets);
  VEC_FREE(&tickets);
  HostWait wait = describe(context, kind, id);
  // The other contexts work on, so the legacy stream stands for all of this one's.
  if (kind == WAIT_FOR_DEVICE && platform->context_count > 1) {
    if (!context->stream_ids.count) return;
    wait.kind = WAIT_FOR_STREAM;
    wait.id = context->stream_ids.items[0];
    VEC_FOR_EACH (other, &context->stream_ids)
      if (*other != wait.id) NOTIFY(platform, stream_follows, wait.id, *other);
  }
  NOTIFY(platform, host_waits, &wait);
  context->host_knows_fault = context->fault != LAUNCH_DONE;
}

bool context_is_done(Context *context, HostWaitKind kind, uint32_t id) {
  Platform *platform = context->platform;
  Tickets tickets = list_tickets(context, kind, id);
  bool has_run = !tickets.count;
  VEC_FREE(&tickets);
  if (!has_run) {
    backlog_nap(platform, POLL_NS);
    return false;
  }
  HostWait wait = describe(context, kind, id);
  return profiler_poll(platform->profiler, &wait);
}
