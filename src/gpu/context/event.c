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

void event_destroy(Event *event) {
  handle_destroy(&event->context->platform->events, &event->handle);
}

void event_record(Event *event, Stream *stream) {
  Platform *platform = stream->context->platform;
  StreamId id = stream_advance(stream);
  NOTIFY(platform, event_recorded, event->handle.id, id, platform->call);
  event->was_recorded = true;
  event->version++;
  event->recorded_ms = (double)clock_real_ns() / 1e6;
}

void event_await(const Event *event, Stream *stream) {
  Platform *platform = stream->context->platform;
  StreamId id = stream_advance(stream);
  if (event->was_recorded) NOTIFY(platform, stream_waits, id, event->handle.id, platform->call);
}

float event_elapsed_ms(const Event *start, const Event *end) {
  Platform *platform = end->context->platform;
  NOTIFY(platform, event_timed, end->handle.id, platform->call);
  float ms = 0;
  bool is_modelled = profiler_elapsed_ms(platform->profiler, start->handle.id, end->handle.id, &ms);
  return is_modelled ? ms : (float)(end->recorded_ms - start->recorded_ms);
}
