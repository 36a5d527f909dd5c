#include "gpu/observe/check/host/order.h"

static VectorClock *clock_at(VectorClocks *clocks, uint32_t id) {
  while (clocks->count <= id) VEC_PUSH(clocks, (VectorClock){0});
  return &clocks->items[id];
}

static uint64_t tick_of(const VectorClock *clock, StreamId stream) {
  return stream < clock->count ? clock->items[stream] : 0;
}

static void raise_tick(VectorClock *clock, Epoch to) {
  if (tick_of(clock, to.stream) >= to.tick) return;
  while (clock->count <= to.stream) VEC_PUSH(clock, 0);
  clock->items[to.stream] = to.tick;
}

// `from` is a copy, since finding `into` may have moved it.
static void join(VectorClock *into, VectorClock from) {
  for (StreamId stream = 0; stream < from.count; stream++)
    raise_tick(into, (Epoch){stream, from.items[stream]});
}

Epoch order_issue(WorkOrder *order, StreamId stream) {
  VectorClock *clock = clock_at(&order->streams, stream);
  Epoch epoch = {stream, tick_of(clock, stream) + 1};
  raise_tick(clock, epoch);
  return epoch;
}

void order_streams(WorkOrder *order, StreamId later, StreamId earlier) {
  VectorClock before = *clock_at(&order->streams, earlier);
  join(clock_at(&order->streams, later), before);
}

void order_record(WorkOrder *order, EventId event, StreamId stream) {
  VectorClock *clock = clock_at(&order->events, event);
  clock->count = 0;
  join(clock, *clock_at(&order->streams, stream));
}

void order_stream_after_event(WorkOrder *order, StreamId stream, EventId event) {
  join(clock_at(&order->streams, stream), *clock_at(&order->events, event));
}

void order_host_after(WorkOrder *order, HostWaitKind kind, uint32_t id) {
  if (kind != WAIT_FOR_DEVICE) {
    join(&order->host, *clock_at(kind == WAIT_FOR_STREAM ? &order->streams : &order->events, id));
    return;
  }
  for (StreamId stream = 0; stream < order->streams.count; stream++)
    raise_tick(&order->host, (Epoch){stream, tick_of(&order->streams.items[stream], stream)});
}

bool order_precedes_host(WorkOrder *order, Epoch work) {
  return work.tick <= tick_of(&order->host, work.stream);
}

bool order_event_precedes_host(WorkOrder *order, EventId event) {
  const VectorClock *clock = clock_at(&order->events, event);
  for (StreamId stream = 0; stream < clock->count; stream++)
    if (!order_precedes_host(order, (Epoch){stream, clock->items[stream]})) return false;
  return true;
}

// What the host has waited for precedes all that it issues, so no stream's clock needs to hold it.
bool order_precedes_stream(WorkOrder *order, Epoch work, StreamId stream) {
  return order_precedes_host(order, work) ||
         work.tick <= tick_of(clock_at(&order->streams, stream), work.stream);
}

void order_assume_stream_waited(WorkOrder *order, StreamId stream, Epoch work) {
  raise_tick(clock_at(&order->streams, stream), work);
}

// What that work waited for is not kept, so all that its stream has waited for since stands in.
void order_assume_host_waited(WorkOrder *order, Epoch work) {
  VectorClock before = *clock_at(&order->streams, work.stream);
  for (StreamId other = 0; other < before.count; other++)
    raise_tick(&order->host, other == work.stream ? work : (Epoch){other, before.items[other]});
}
