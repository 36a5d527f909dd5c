// A kernel's clocks and sleeps. Each warp counts cycles from the start of its launch, as an
// observer reckons them, and no sleep or delay loop takes the host the time that it stands for.
#include "gpu/engine/schedule/warp.h"

enum {
  NS_PER_MS = 1000000,
  LONGEST_SLEEP_NS = NS_PER_MS, // as on a card
  UNOBSERVED_CYCLES = 32,       // between two readings, in a block that no observer follows
  // Each trip of a delay loop skips this part of the time so far, and so the loop ends at most that
  // much late. A skip must not carry a clock of 32 bits all the way round.
  DELAY_SHARE = 64,
  LONGEST_SKIP = 1 << 28,
};

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

static uint64_t scaled(uint64_t value, uint64_t by, uint64_t over) {
  return over ? (uint64_t)((unsigned __int128)value * by / over) : 0;
}

static void idle(Warp *w, const Insn *in, uint64_t cycles) {
  const Block *block = w->block;
  Actor actor = actor_of(w, in->site, w->active);
  w->timer.cycles += cycles + UNOBSERVED_CYCLES;
  for (unsigned watchers = block->run_watchers; watchers; watchers &= watchers - 1) {
    int i = __builtin_ctz(watchers);
    const Observer *observer = block->grid->launch->observers[i];
    if (observer->idles) w->timer.cycles = observer->idles(block->observed[i], &actor, cycles);
  }
}

// How often a loop that polls goes round is the schedule's doing, so its sleeps are the
// scheduler's.
static void sleep_warp(Warp *w, const Insn *in) {
  uint64_t ns = 0;
  FOR_EACH_LANE (lane, w->active)
    if (lane_get(w, in->in[0], lane) > ns) ns = lane_get(w, in->in[0], lane);
  ns = least(ns, LONGEST_SLEEP_NS);
  if (in->detail.clock.is_backoff)
    w->block->backoff_ns = ns;
  else
    idle(w, in, scaled(ns, w->block->grid->launch->clock_khz, NS_PER_MS));
}

static void read_clock(Warp *w, const Insn *in) {
  const Grid *grid = w->block->grid;
  const ClockDetail *how = &in->detail.clock;
  WarpTimer *timer = &w->timer;
  bool goes_on = how->is_delay && timer->is_delaying;
  idle(w, in,
       goes_on ? least((timer->cycles - timer->delay_began) / DELAY_SHARE, LONGEST_SKIP) : 0);
  if (!goes_on) timer->delay_began = timer->cycles;
  timer->is_delaying = how->is_delay;

  uint64_t start_ns = grid->launch->start_ns + grid->aside_ns, khz = grid->launch->clock_khz;
  uint64_t now = how->is_timer ? start_ns + scaled(timer->cycles, NS_PER_MS, khz)
                               : scaled(start_ns, khz, NS_PER_MS) + timer->cycles;
  FOR_EACH_LANE (lane, w->active) lane_set(w, in->out[0], lane, now);
}

const Insn *exec_clock(Warp *w, const Insn *in) {
  if (w->timer.block != w->block->index + 1) w->timer = (WarpTimer){.block = w->block->index + 1};
  if (in->out_count)
    read_clock(w, in);
  else
    sleep_warp(w, in);
  return in + 1;
}
