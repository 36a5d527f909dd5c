// Happens-before between pieces of work, and between work and the host, by vector clocks. All host
// threads count as one, because what orders them cannot be seen.
#pragma once
#include "gpu/observe/check/host/vector_clock.h"

typedef VEC(VectorClock) VectorClocks;

// A zeroed one has seen no work.
typedef struct {
  VectorClocks streams, events;
  VectorClock host;
  VectorClock issued; // all work so far
} WorkOrder;

// The stream's next piece of work.
Epoch order_issue(WorkOrder *order, StreamId stream);

void order_streams(WorkOrder *order, StreamId later, StreamId earlier);
void order_record(WorkOrder *order, EventId event, StreamId stream);
void order_stream_after_event(WorkOrder *order, StreamId stream, EventId event);
void order_host_after(WorkOrder *order, HostWaitKind kind, uint32_t id);

bool order_precedes_stream(WorkOrder *order, Epoch work, StreamId stream);
bool order_precedes_host(WorkOrder *order, Epoch work);
// Whether the host has waited for all the work that the event stands for.
bool order_event_precedes_host(WorkOrder *order, EventId event);

// From now on, behave as if there had been a wait for this work.
void order_assume_stream_waited(WorkOrder *order, StreamId stream, Epoch work);
void order_assume_host_waited(WorkOrder *order, Epoch work);
