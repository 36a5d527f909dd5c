#include "gpu/observe/check/host/order.h"

#include "base/vec.h"

// For each stream, how much of its work came before. Entries past the end are 0.
typedef VEC(uint64_t) Clock;
typedef VEC(Clock) Clocks;

static Clocks streams, events;
static Clock host;

static Clock *clock_at(Clocks *clocks, uint32_t id) {
  while (clocks->count <= id) VEC_PUSH(clocks, (Clock){0});
  return &clocks->items[id];
}

static uint64_t tick_of(const Clock *clock, StreamId stream) {
  return stream < clock->count ? clock->items[stream] : 0;
}

static void raise_tick(Clock *clock, Epoch to) {
  if (tick_of(clock, to.stream) >= to.tick) return;
  while (clock->count <= to.stream) VEC_PUSH(clock, 0);
  clock->items[to.stream] = to.tick;
}

// `from` is a copy, since finding `into` may have moved it.
static void join(Clock *into, Clock from) {
  for (StreamId stream = 0; stream < from.count; stream++)
    raise_tick(into, (Epoch){stream, from.items[stream]});
}

Epoch order_issue(StreamId stream) {
  Clock *clock = clock_at(&streams, stream);
  Epoch epoch = {stream, tick_of(clock, stream) + 1};
  raise_tick(clock, epoch);
  return epoch;
}

void order_streams(StreamId later, StreamId earlier) {
  Clock before = *clock_at(&streams, earlier);
  join(clock_at(&streams, later), before);
}

void order_record(EventId event, StreamId stream) {
  Clock *clock = clock_at(&events, event);
  clock->count = 0;
  join(clock, *clock_at(&streams, stream));
}

void order_stream_after_event(StreamId stream, EventId event) {
  join(clock_at(&streams, stream), *clock_at(&events, event));
}

void order_host_after(HostWaitKind kind, uint32_t id) {
  if (kind != WAIT_FOR_DEVICE) {
    join(&host, *clock_at(kind == WAIT_FOR_STREAM ? &streams : &events, id));
    return;
  }
  for (StreamId stream = 0; stream < streams.count; stream++)
    raise_tick(&host, (Epoch){stream, tick_of(&streams.items[stream], stream)});
}

bool order_precedes_host(Epoch work) { return work.tick <= tick_of(&host, work.stream); }

bool order_event_precedes_host(EventId event) {
  const Clock *clock = clock_at(&events, event);
  for (StreamId stream = 0; stream < clock->count; stream++)
    if (!order_precedes_host((Epoch){stream, clock->items[stream]})) return false;
  return true;
}

// What the host has waited for precedes all that it issues, so no stream's clock needs to hold it.
bool order_precedes_stream(Epoch work, StreamId stream) {
  return order_precedes_host(work) || work.tick <= tick_of(clock_at(&streams, stream), work.stream);
}

void order_assume_stream_waited(StreamId stream, Epoch work) {
  raise_tick(clock_at(&streams, stream), work);
}

// What that work waited for is not kept, so all that its stream has waited for since stands in.
void order_assume_host_waited(Epoch work) {
  Clock before = *clock_at(&streams, work.stream);
  for (StreamId other = 0; other < before.count; other++)
    raise_tick(&host, other == work.stream ? work : (Epoch){other, before.items[other]});
}
