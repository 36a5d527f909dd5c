// Events: marks in a stream that other streams and the host wait for, and that tell the time.
#pragma once
#include "gpu/context/stream.h"

typedef struct {
  Handle handle; // its id is the EventId
  Context *context;
  bool is_timed, was_recorded;
  bool is_private;    // not the program's own, so a reset keeps it
  uint64_t version;   // changes whenever the object is recorded or used again
  double recorded_ms; // for --clock host
} Event;

Event *event_create(Context *context, bool is_timed);
Event *event_create_private(Context *context);
void event_destroy(Event *event);

void event_record(Event *event, Stream *stream);
// Further work of the stream comes after what the event stands for.
void event_await(const Event *event, Stream *stream);
// Both were recorded.
float event_elapsed_ms(const Event *start, const Event *end);
