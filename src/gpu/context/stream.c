#include "gpu/context/stream.h"

static bool has_had(const Context *context, StreamId id) {
  VEC_FOR_EACH (known, &context->stream_ids)
    if (*known == id) return true;
  return false;
}

static Stream *new_stream(Context *context, bool is_blocking) {
  Stream *stream = handle_create(&context->platform->streams, sizeof *stream);
  // An object that is used again is still in its context's list, and keeps its branches.
  if (stream->context != context) {
    if (!stream->context || !has_had(context, stream->handle.id))
      VEC_PUSH(&context->stream_ids, stream->handle.id);
    stream->is_ahead_of_legacy = false;
    stream->branches.count = 0;
  }
  *stream = (Stream){.handle = stream->handle,
                     .context = context,
                     .serial = ++context->platform->last_serial,
                     .is_blocking = is_blocking,
                     .is_ahead_of_legacy = stream->is_ahead_of_legacy,
                     .branches = stream->branches,
                     .line = stream->line};
  stream->line.stream = stream;
  return stream;
}

Stream *stream_legacy(Context *context) {
  if (!context->legacy) {
    context->legacy = new_stream(context, true);
    context->legacy->is_implicit = true;
    // To the streams of other contexts, it is one that waits for none of them.
    StreamId id = context->legacy->handle.id;
    if (id) NOTIFY(context->platform, stream_created, id, true, context->platform->call);
  }
  return context->legacy;
}

Stream *stream_create(Context *context, bool is_blocking) {
  stream_legacy(context); // it comes first, as number 0
  Stream *stream = new_stream(context, is_blocking);
  NOTIFY(context->platform, stream_created, stream->handle.id, !is_blocking,
         context->platform->call);
  return stream;
}

static Tickets list_predecessors(const Stream *stream, Ticket after) {
  const Context *context = stream->context;
  Tickets tickets = {0};
  if (!ticket_is_served(after)) VEC_PUSH(&tickets, after);
  if (stream_is_legacy(stream)) {
    VEC_FOR_EACH (line, &context->platform->backlog->lines)
      if ((*line)->stream->context == context && (*line)->stream->is_blocking &&
          !ticket_is_served(line_ticket(*line)))
        VEC_PUSH(&tickets, line_ticket(*line));
  } else if (stream->is_blocking && !ticket_is_served(line_ticket(&context->legacy->line))) {
    VEC_PUSH(&tickets, line_ticket(&context->legacy->line));
  }
  return tickets;
}

bool stream_is_held(const Stream *stream) {
  if (backlog_is_empty(stream->context->platform)) return false;
  Tickets tickets = list_predecessors(stream, line_ticket(&stream->line));
  bool is_held = tickets.count;
  VEC_FREE(&tickets);
  return is_held;
}

void stream_issue_step(Stream *stream, Ticket after, JobFunction *function, void *data,
                       size_t bytes) {
  if (ticket_is_served(after) && !stream_is_held(stream))
    function(stream, data);
  else
    backlog_add(stream->context->platform, &stream->line, list_predecessors(stream, after),
                function, data, bytes);
}

// The checks see the most of work that runs when it is issued, so no callback is put off for
// longer.
void stream_issue(Stream *stream, JobFunction *function, void *data, size_t bytes) {
  Platform *platform = stream->context->platform;
  if (stream_is_held(stream)) backlog_advance(platform, URGE_FOLLOWER);
  platform->last_issuer = pthread_self();
  platform->has_new_work = true;
  stream_issue_step(stream, (Ticket){0}, function, data, bytes);
}

static void release(Stream *stream, void *unused) {
  (void)unused;
  handle_destroy(&stream->context->platform->streams, &stream->handle);
}

// Its work goes on, and keeps the object from being used again.
void stream_destroy(Stream *stream) {
  stream->handle.is_live = false;
  if (ticket_is_served(line_ticket(&stream->line)))
    release(stream, NULL);
  else
    stream_issue_step(stream, (Ticket){0}, release, NULL, 0);
}

Stream *stream_branch(Stream *stream, unsigned index) {
  while (stream->branches.count <= index) {
    Stream *branch = stream_create(stream->context, false);
    branch->is_implicit = true;
    VEC_PUSH(&stream->branches, branch);
  }
  return stream->branches.items[index];
}

StreamId stream_advance(Stream *stream) {
  Context *context = stream->context;
  StreamId id = stream->handle.id;
  if (stream_is_legacy(stream)) {
    VEC_FOR_EACH (other, &context->ahead_of_legacy) {
      NOTIFY(context->platform, stream_follows, id, (*other)->handle.id);
      (*other)->is_ahead_of_legacy = false;
    }
    context->ahead_of_legacy.count = 0;
    context->legacy_steps++;
  } else if (stream->is_blocking) {
    if (stream->legacy_steps_seen != context->legacy_steps)
      NOTIFY(context->platform, stream_follows, id, context->legacy->handle.id);
    stream->legacy_steps_seen = context->legacy_steps;
    if (!stream->is_ahead_of_legacy) VEC_PUSH(&context->ahead_of_legacy, stream);
    stream->is_ahead_of_legacy = true;
  }
  return id;
}

bool stream_begin_work(Stream *stream, Work *work) {
  Platform *platform = stream->context->platform;
  if (stream->context->fault != LAUNCH_DONE) return false;
  work->stream = stream_advance(stream);
  work->card = work->launch ? work->launch->card : stream->context->card;
  work->is_in_default_stream = stream_is_legacy(stream);
  work->call = platform->call;
  work->graph = platform->graph;
  work->lineage = platform->lineage;
  work->is_late = platform->late_depth;
  NOTIFY(platform, begin_work, work);
  return true;
}

void stream_end_work(Stream *stream, const Work *work) {
  NOTIFY(stream->context->platform, end_work, work);
  // Those that have followed the stream meanwhile did not learn when this work ends.
  if (work->has_waited) stream_advance(stream);
}

void stream_step_aside(Stream *stream, Work *work) {
  work->has_waited = true;
  NOTIFY(stream->context->platform, steps_aside, work);
}

typedef struct {
  WorkKind kind;
  WorkRange range;
} NotedWork;

static void note(Stream *stream, void *data) {
  const NotedWork *noted = data;
  Work work = {.kind = noted->kind};
  *(noted->kind == WORK_PREFETCH ? &work.reads : &work.writes) = (WorkRanges){&noted->range, 1};
  if (!noted->range.region->freed && stream_begin_work(stream, &work))
    stream_end_work(stream, &work);
}

void stream_note_work(Stream *stream, WorkKind kind, WorkRange range) {
  stream_issue(stream, note, &(NotedWork){kind, range}, sizeof(NotedWork));
}
