// Happens-before between pieces of work, and between work and the host, by vector clocks. All host
// threads count as one, because what orders them cannot be seen.
#pragma once
#include "gpu/observe/work.h"

// A piece of work, by its place in its stream.
typedef struct {
  StreamId stream;
  uint64_t tick;
} Epoch;

// The stream's next piece of work.
Epoch order_issue(StreamId stream);

void order_streams(StreamId later, StreamId earlier);
void order_record(EventId event, StreamId stream);
void order_stream_after_event(StreamId stream, EventId event);
void order_host_after(HostWaitKind kind, uint32_t id);

bool order_precedes_stream(Epoch work, StreamId stream);
bool order_precedes_host(Epoch work);
// Whether the host has waited for all the work that the event stands for.
bool order_event_precedes_host(EventId event);

// From now on, behave as if there had been a wait for this work.
void order_assume_stream_waited(StreamId stream, Epoch work);
void order_assume_host_waited(Epoch work);
