// Each clock is a real one plus an offset, or a fixed value while it is stopped.
#include "gpu/observe/profile/host_clock.h"

#include <stdatomic.h>

#include "base/clock.h"

// A shorter time between two calls of the runtime counts as none, unless the program measured it.
// It is mostly the emulator's doing, through cold caches, and would make estimates vary.
enum { NEGLIGIBLE_NS = 30000, STEADY_TICK_NS = 100 };

typedef struct {
  _Atomic int64_t offset;
  _Atomic int64_t stopped_at; // 0 while it runs
} ShiftedClock;

// The C library's clocks, which this one stands in for, belong to the whole process.
static struct {
  ShiftedClock wall, cpu;
  bool keeps_cpu_time, skips_unmeasured;
  int64_t steady_since; // 0 unless the clock is held steady
  _Atomic int64_t resumed_at, last_read;
} host_clock;
// No thread sees time go back.
static _Thread_local int64_t thread_floor;

static int64_t later(int64_t a, int64_t b) { return a > b ? a : b; }

static int64_t value(const ShiftedClock *clock, clockid_t real) {
  int64_t now = clock_read_real_ns(real);
  int64_t stopped_at = clock->stopped_at;
  return stopped_at ? stopped_at : now + clock->offset;
}

static void resume(ShiftedClock *clock, clockid_t real) {
  clock->offset = clock->stopped_at - clock_read_real_ns(real);
  clock->stopped_at = 0;
}

static int64_t last_known(void) {
  return later(later(host_clock.resumed_at, host_clock.last_read), thread_floor);
}

static int64_t wall_now(void) {
  return host_clock.steady_since ? later(last_known(), host_clock.wall.stopped_at)
                                 : value(&host_clock.wall, CLOCK_MONOTONIC);
}

void host_clock_stop(void) {
  int64_t now = wall_now(), known = last_known();
  host_clock.wall.stopped_at =
      host_clock.skips_unmeasured || now - known < NEGLIGIBLE_NS ? known : now;
  if (host_clock.keeps_cpu_time)
    host_clock.cpu.stopped_at = value(&host_clock.cpu, CLOCK_PROCESS_CPUTIME_ID);
}

void host_clock_resume(void) {
  host_clock.resumed_at = host_clock.wall.stopped_at;
  if (host_clock.cpu.stopped_at) resume(&host_clock.cpu, CLOCK_PROCESS_CPUTIME_ID);
  resume(&host_clock.wall, CLOCK_MONOTONIC);
}

int64_t host_clock_stopped_at(void) { return host_clock.wall.stopped_at; }

// A host that waits for a card spins, so its CPU time passes too.
void host_clock_skip_to(int64_t time) {
  if (time <= host_clock.wall.stopped_at) return;
  if (host_clock.cpu.stopped_at) host_clock.cpu.stopped_at += time - host_clock.wall.stopped_at;
  host_clock.wall.stopped_at = time;
}

void host_clock_skip_unmeasured(bool skips) { host_clock.skips_unmeasured = skips; }

void host_clock_hold_steady(void) {
  host_clock.resumed_at = host_clock.steady_since = clock_read_real_ns(CLOCK_MONOTONIC);
}

void host_clock_keep_cpu_time(void) { host_clock.keeps_cpu_time = true; }

bool host_clock_was_read_since(int64_t time) { return host_clock.last_read >= time; }

int64_t host_clock_peek(void) { return later(thread_floor, wall_now()); }

int64_t host_clock_read(void) {
  int64_t now = wall_now() + (host_clock.steady_since ? STEADY_TICK_NS : 0);
  atomic_store_explicit(&host_clock.last_read, now, memory_order_relaxed);
  return thread_floor = later(thread_floor, now);
}

int64_t host_clock_read_cpu(void) {
  int64_t now = host_clock_read();
  return host_clock.steady_since ? now - host_clock.steady_since
                                 : value(&host_clock.cpu, CLOCK_PROCESS_CPUTIME_ID);
}

void host_clock_slept_until(int64_t time) { thread_floor = later(thread_floor, time); }
