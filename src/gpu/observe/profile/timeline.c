// Work takes the first gap in its engine that is long enough, so a stream that waits does not hold
// up one whose work was issued later.
#include "gpu/observe/profile/timeline.h"

#include <string.h>

// Gaps before so many later pieces of work are given up.
enum { REMEMBERED_INTERVALS = 256 };

static int64_t later(int64_t a, int64_t b) { return a > b ? a : b; }

static int64_t get(const Times *times, size_t index) {
  return index < times->count ? times->items[index] : 0;
}

static void set(Times *times, size_t index, int64_t time) {
  while (times->count <= index) VEC_PUSH(times, 0);
  times->items[index] = time;
}

static int64_t reserve(Timeline *timeline, unsigned card, CardEngine engine, int64_t start,
                       int64_t ns) {
  __typeof__(&timeline->busy[0][0]) busy = &timeline->busy[card][engine];
  size_t at = busy->count;
  while (at && busy->items[at - 1].end > start) at--;
  for (; at < busy->count && busy->items[at].start < start + ns; at++) start = busy->items[at].end;

  VEC_RESERVE(busy, busy->count + 1);
  memmove(busy->items + at + 1, busy->items + at, (busy->count++ - at) * sizeof(Interval));
  busy->items[at] = (Interval){start, start + ns};
  if (busy->count > REMEMBERED_INTERVALS) {
    busy->items[1].start = busy->items[0].start;
    memmove(busy->items, busy->items + 1, --busy->count * sizeof(Interval));
  }
  return start;
}

Interval timeline_schedule(Timeline *timeline, StreamId stream, unsigned card, CardEngine engine,
                           int64_t issued, int64_t ns, int64_t exclusive_ns) {
  int64_t start = later(issued, timeline_stream_done(timeline, stream));
  if (engine != ENGINE_NONE) start = reserve(timeline, card, engine, start, exclusive_ns);
  timeline_delay(timeline, stream, start + ns);
  return (Interval){start, start + ns};
}

void timeline_delay(Timeline *timeline, StreamId stream, int64_t time) {
  set(&timeline->streams, stream, later(time, timeline_stream_done(timeline, stream)));
  timeline->all_done = later(timeline->all_done, time);
}

void timeline_forget(Timeline *timeline, StreamId stream) { set(&timeline->streams, stream, 0); }

void timeline_record(Timeline *timeline, EventId event, StreamId stream, int64_t issued) {
  timeline_delay(timeline, stream, issued);
  set(&timeline->events, event, timeline_stream_done(timeline, stream));
}

int64_t timeline_stream_done(const Timeline *timeline, StreamId stream) {
  return get(&timeline->streams, stream);
}

int64_t timeline_event_time(const Timeline *timeline, EventId event) {
  return get(&timeline->events, event);
}
