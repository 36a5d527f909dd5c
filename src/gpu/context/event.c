#include "gpu/context/event.h"

#include "base/clock.h"

Event *event_create(Context *context, bool is_timed) {
  Event *event = handle_create(&context->platform->events, sizeof *event);
  *event = (Event){event->handle, context, .is_timed = is_timed, .version = event->version + 1};
  return event;
}

Event *event_create_private(Context *context) {
  Event *event = event_create(context, false);
  event->is_private = true;
  return event;
}

static void release_if_unused(Event *event) {
  if (!event->handle.is_live && !event->jobs)
    handle_destroy(&event->context->platform->events, &event->handle);
}

void event_destroy(Event *event) {
  if (event->stand_in) event_destroy(event->stand_in);
  event->handle.is_live = false;
  release_if_unused(event);
}

static void record(Stream *stream, void *data) {
  Platform *platform = stream->context->platform;
  Event *mark = *(Event **)data;
  StreamId id = stream_advance(stream);
  NOTIFY(platform, event_recorded, mark->handle.id, id, platform->call);
  mark->recorded_ms = (double)clock_real_ns() / 1e6;
  mark->jobs--;
  release_if_unused(mark);
}

void event_record(Event *event, Stream *stream) {
  if (event_mark(event)->jobs) {
    if (event->stand_in) event_destroy(event->stand_in);
    event->stand_in = event_create_private(event->context);
  }
  Event *mark = event_mark(event);
  mark->jobs++;
  stream_issue_step(stream, (Ticket){0}, record, &mark, sizeof(Event *));
  mark->recorded = line_ticket(&stream->line);
  mark->was_recorded = event->was_recorded = true;
  event->version++;
}

static void await(Stream *stream, void *data) {
  Platform *platform = stream->context->platform;
  Event *mark = *(Event **)data;
  StreamId id = stream_advance(stream);
  if (mark->was_recorded) NOTIFY(platform, stream_waits, id, mark->handle.id, platform->call);
  mark->jobs--;
  release_if_unused(mark);
}

void event_await(const Event *event, Stream *stream) {
  Event *mark = event_mark(event);
  mark->jobs++;
  stream_issue_step(stream, mark->recorded, await, &mark, sizeof(Event *));
}

float event_elapsed_ms(const Event *start, const Event *end) {
  start = event_mark(start);
  end = event_mark(end);
  Platform *platform = end->context->platform;
  NOTIFY(platform, event_timed, end->handle.id, platform->call);
  float ms = 0;
  bool is_modelled = profiler_elapsed_ms(platform->profiler, start->handle.id, end->handle.id, &ms);
  return is_modelled ? ms : (float)(end->recorded_ms - start->recorded_ms);
}
