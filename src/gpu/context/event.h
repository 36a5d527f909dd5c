// Events: marks in a stream that other streams and the host wait for, and that tell the time.
#pragma once
#include "gpu/context/stream.h"

typedef struct Event {
  Handle handle; // its id is the EventId
  Context *context;
  bool is_timed, was_recorded;
  bool is_private;    // not the program's own, so a reset keeps it
  uint64_t version;   // changes whenever the object is recorded or used again
  double recorded_ms; // for --clock host
  // Jobs that record or await it keep it as it is. If the program records it again meanwhile, a
  // private event stands in for it from then on.
  unsigned jobs;
  struct Event *stand_in;
  Ticket recorded; // it is served once the record has run
} Event;

Event *event_create(Context *context, bool is_timed);
Event *event_create_private(Context *context);
void event_destroy(Event *event);

// The one that observers know its latest record by.
static inline Event *event_mark(const Event *event) {
  return event->stand_in ? event->stand_in : (Event *)event;
}

void event_record(Event *event, Stream *stream);
// Further work of the stream comes after what the event stands for.
void event_await(const Event *event, Stream *stream);
// Both were recorded, and the records have run.
float event_elapsed_ms(const Event *start, const Event *end);
