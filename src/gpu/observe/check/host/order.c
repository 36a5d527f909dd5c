#include "gpu/observe/check/host/order.h"

static VectorClock *clock_at(VectorClocks *clocks, uint32_t id) {
  while (clocks->count <= id) VEC_PUSH(clocks, (VectorClock){0});
  return &clocks->items[id];
}

static Epoch latest(const WorkOrder *order, StreamId stream) {
  return (Epoch){stream, vector_clock_get(order->issued, stream)};
}

// A stream's own tick is not in its clock, which it can then share with the streams beside it.
static void join_stream(WorkOrder *order, VectorClock *into, StreamId stream) {
  vector_clock_join(into, *clock_at(&order->streams, stream));
  vector_clock_raise(into, latest(order, stream));
}

Epoch order_issue(WorkOrder *order, StreamId stream) {
  Epoch epoch = {stream, latest(order, stream).tick + 1};
  vector_clock_set(&order->issued, epoch);
  return epoch;
}

// The earlier clock takes in its own tick, so that all who follow it share one copy.
void order_streams(WorkOrder *order, StreamId later, StreamId earlier) {
  vector_clock_raise(clock_at(&order->streams, earlier), latest(order, earlier));
  VectorClock before = *clock_at(&order->streams, earlier); // finding the other may move it
  vector_clock_join(clock_at(&order->streams, later), before);
}

void order_record(WorkOrder *order, EventId event, StreamId stream) {
  VectorClock *clock = clock_at(&order->events, event);
  vector_clock_free(clock);
  join_stream(order, clock, stream);
}

void order_stream_after_event(WorkOrder *order, StreamId stream, EventId event) {
  vector_clock_join(clock_at(&order->streams, stream), *clock_at(&order->events, event));
}

void order_host_after(WorkOrder *order, HostWaitKind kind, uint32_t id) {
  switch (kind) {
  case WAIT_FOR_DEVICE: vector_clock_join(&order->host, order->issued); break;
  case WAIT_FOR_STREAM: join_stream(order, &order->host, id); break;
  case WAIT_FOR_EVENT: vector_clock_join(&order->host, *clock_at(&order->events, id)); break;
  case WAIT_FOR_STAGING:
    if (latest(order, id).tick)
      order_assume_host_waited(order, (Epoch){id, latest(order, id).tick - 1});
  }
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
