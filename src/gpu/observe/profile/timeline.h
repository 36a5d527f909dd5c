// When each piece of work would run on a card: its stream, its engine and the time it was issued
// come in; its start goes out. Times are nanoseconds on the program's modelled clock.
#pragma once
#include "base/vec.h"
#include "gpu/observe/work.h"

// Work on different engines overlaps.
typedef enum { ENGINE_COMPUTE, ENGINE_UPLOAD, ENGINE_DOWNLOAD, ENGINE_NONE } CardEngine;

typedef struct {
  int64_t start, end;
} Interval;

typedef VEC(int64_t) Times;

// A zeroed one is idle.
typedef struct {
  Times streams; // when each has finished its work so far
  Times events;
  int64_t all_done;
  VEC(Interval) busy[MOST_CARDS][ENGINE_NONE]; // in order
} Timeline;

// The work takes `ns`, and keeps its engine from other work for the first `exclusive_ns` of them.
Interval timeline_schedule(Timeline *timeline, StreamId stream, unsigned card, CardEngine engine,
                           int64_t issued, int64_t ns, int64_t exclusive_ns);
// Further work of the stream starts no earlier than `time`.
void timeline_delay(Timeline *timeline, StreamId stream, int64_t time);
// The number now stands for a new stream.
void timeline_forget(Timeline *timeline, StreamId stream);
void timeline_record(Timeline *timeline, EventId event, StreamId stream, int64_t issued);

int64_t timeline_stream_done(const Timeline *timeline, StreamId stream);
int64_t timeline_event_time(const Timeline *timeline, EventId event);
