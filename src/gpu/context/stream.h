// Streams, and the rule that a context's default stream, the "legacy" one, and its blocking streams
// wait for each other. All work is issued with stream_issue, and when its turn comes it passes
// between stream_begin_work and stream_end_work.
#pragma once
#include "gpu/context/backlog.h"
#include "gpu/context/context.h"

typedef struct Stream {
  Handle handle; // its id is the StreamId
  Context *context;
  uint64_t serial; // never used again
  bool is_blocking;
  bool is_implicit; // the legacy stream, a thread's own, or a branch: a reset keeps it
  int priority;
  bool is_ahead_of_legacy;
  uint64_t legacy_steps_seen;
  VEC(struct Stream *) branches;
  WorkLine line;
} Stream;

Stream *stream_create(Context *context, bool is_blocking);
void stream_destroy(Stream *stream);
Stream *stream_legacy(Context *context);
static inline bool stream_is_legacy(const Stream *stream) {
  return stream == stream->context->legacy;
}
// A hidden stream, for a branch of the graphs that are launched into `stream`.
Stream *stream_branch(Stream *stream, unsigned index);

// Whether what is issued to it now must queue.
bool stream_is_held(const Stream *stream);
// Calls the function when the stream's turn has come: at once, or later with a copy of the data, on
// any thread. So whatever the data points to must last.
void stream_issue(Stream *stream, JobFunction *function, void *data, size_t bytes);
// The same for what only marks or orders work, and here also comes after `after`.
void stream_issue_step(Stream *stream, Ticket after, JobFunction *function, void *data,
                       size_t bytes);

// Announces what the legacy stream's rule puts before the stream's next step.
StreamId stream_advance(Stream *stream);

// Fills in where the work was issued, and announces it; the caller then runs it. False, with
// nothing announced, if a kernel has failed and so no work may run.
bool stream_begin_work(Stream *stream, Work *work);
void stream_end_work(Stream *stream, const Work *work);
// Between the two, for work that can go no further. It must hold the stream's line, or end at once.
void stream_step_aside(Stream *stream, Work *work);
// Issues work that only takes its place in the stream's order.
void stream_note_work(Stream *stream, WorkKind kind, WorkRange range);
