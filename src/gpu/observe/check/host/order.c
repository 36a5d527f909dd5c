#include "gpu/observe/check/host/order.h"

static VectorClock *clock_at(VectorClocks *clocks, uint32_t id) {
  while (clocks->count <= id) VEC_PUSH(clocks, (VectorClock){0});
  return &clocks->items[id];
}

Epoch order_issue(WorkOrder *order, StreamId stream) {
  Epoch epoch = {stream, vector_clock_get(order->issued, stream) + 1};
  vector_clock_set(clock_at(&order->streams, stream), epoch);
  vector_clock_set(&order->issued, epoch);
  return epoch;
}

void order_streams(WorkOrder *order, StreamId later, StreamId earlier) {
  VectorClock before = *clock_at(&order->streams, earlier); // finding the other may move it
  vector_clock_join(clock_at(&order->streams, later), before);
}

void order_record(WorkOrder *order, EventId event, StreamId stream) {
  VectorClock *clock = clock_at(&order->events, event);
  vector_clock_free(clock);
  vector_clock_join(clock, *clock_at(&order->streams, stream));
}

void order_stream_after_event(WorkOrder *order, StreamId stream, EventId event) {
  vector_clock_join(clock_at(&order->streams, stream), *clock_at(&order->events, event));
}

void order_host_after(WorkOrder *order, HostWaitKind kind, uint32_t id) {
  VectorClocks *clocks = kind == WAIT_FOR_STREAM ? &order->streams : &order->events;
  vector_clock_join(&order->host, kind == WAIT_FOR_DEVICE ? order->issued : *clock_at(clocks, id));
}

bool order_precedes_host(WorkOrder *order, Epoch work) {
  return work.tick <= vector_clock_get(order->host, work.stream);
}

bool order_event_precedes_host(WorkOrder *order, EventId event) {
  return vector_clock_includes(order->host, *clock_at(&order->events, event));
}

// What the host has waited for precedes all that it issues, so no stream's clock needs to hold it.
bool order_precedes_stream(WorkOrder *order, Epoch work, StreamId stream) {
  return work.stream == stream || order_precedes_host(order, work) ||
         work.tick <= vector_clock_get(*clock_at(&order->streams, stream), work.stream);
}

void order_assume_stream_waited(WorkOrder *order, StreamId stream, Epoch work) {
  vector_clock_raise(clock_at(&order->streams, stream), work);
}

// What that work waited for is not kept, so all that its stream has waited for since stands in.
void order_assume_host_waited(WorkOrder *order, Epoch work) {
  VectorClock before = {0};
  vector_clock_join(&before, *clock_at(&order->streams, work.stream));
  vector_clock_set(&before, work);
  vector_clock_join(&order->host, before);
  vector_clock_free(&before);
}
