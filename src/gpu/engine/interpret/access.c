// Admits every access, and takes the general case a lane at a time: several regions, faults,
// undefined values, and accesses that order others.
#include "gpu/engine/interpret/access.h"

#include <time.h>

#include "gpu/engine/interpret/undefined.h"

// For a regular access this takes in the bytes of idle lanes.
static inline bool reads_only_values(const Access *access) {
  const Region *region = access->region;
  if (access->pattern == PATTERN_SCATTERED) {
    FOR_EACH_LANE (lane, access->actor.lanes) {
      if (!marks_all_written(region, access->offsets[lane], access->bytes)) return false;
    }
    return true;
  }
  FOR_EACH_SEGMENT (s) {
    if (!marks_all_written(region, access->segment_start[s], access_segment_bytes(access)))
      return false;
  }
  return true;
}

static inline void mark_written(const Access *access) {
  Region *region = access->region;
  if (access->pattern != PATTERN_CONTIGUOUS || access->actor.lanes != ALL_LANES)
    FOR_EACH_LANE (lane, access->actor.lanes)
      marks_set_written(region, access_offset(access, lane), access->bytes);
  else if (access_is_seamless(access, access->bytes))
    marks_set_written(region, access->segment_start[0], (uint64_t)WARP_SIZE * access->bytes);
  else
    FOR_EACH_SEGMENT (s)
      marks_set_written(region, access->segment_start[s], access_segment_bytes(access));
}

static inline void announce(const Warp *w, const Insn *in, Access *access, unsigned watchers) {
  access->actor = actor_of(w, in->site, access->actor.lanes);
  access->element_bytes = in->detail.access.element_bytes;
  for (unsigned k = ACCESS_DATA; k < in->in_count; k++)
    access->stored[k - ACCESS_DATA] = reg(w, in->in[k]);
  const Observer *const *observers = w->block->grid->launch->observers;
  for (; watchers; watchers &= watchers - 1) {
    int i = __builtin_ctz(watchers);
    observers[i]->access(w->block->observed[i], access);
  }
}

// Returns whether all that the access reads has a value, or undefined_admit has seen to the rest.
// If not, it is admitted only if `insists`.
__attribute__((always_inline)) static inline bool
admit(const Warp *w, const Insn *in, Access *access, unsigned watchers, bool insists) {
  bool has_gaps = marks_prefix(access->region) < access->region->size;
  bool is_defined = !has_gaps || in->op == OP_STORE || reads_only_values(access);
  if (!insists &&
      (!is_defined || (in->op == OP_STORE && w->is_tainted && undefined_is_storing(w)))) {
    if (!w->is_tainted || !undefined_admit(w, in, access)) return false;
    is_defined = true;
  } else if (has_gaps && in->op == OP_STORE) {
    mark_written(access);
  }
  if (watchers) announce(w, in, access, watchers);
  return is_defined;
}

// An initializer would zero the rest, which takes as long as all the remaining work.
static inline void describe(Access *access, const Warp *w, const Insn *in, Region *region,
                            Pattern pattern) {
  access->actor.lanes = w->active;
  access->region = region;
  access->bytes = access_bytes(in);
  access->pattern = pattern;
  access->same_request = false;
}

bool access_admit_regular(const Warp *w, const Insn *in, const Place *at) {
  Access access;
  describe(&access, w, in, at->region, at->is_uniform ? PATTERN_UNIFORM : PATTERN_CONTIGUOUS);
  FOR_EACH_SEGMENT (s) access.segment_start[s] = (uint64_t)(at->start[s] - at->region->bytes);
  return admit(w, in, &access, at->watchers, false);
}

bool access_admit_scattered(const Warp *w, const Insn *in, const Target *target,
                            const uint64_t *offsets) {
  Access access;
  describe(&access, w, in, target->region, PATTERN_SCATTERED);
  access.offsets = offsets;
  return admit(w, in, &access, target->watchers, false);
}

void access_stored_bytes(const Access *access, unsigned lane, unsigned count, uint8_t *out) {
  uint32_t size = access->element_bytes, stride = size == 8 ? 8 : 4;
  if (access->bytes == size && size == stride) {
    memcpy(out, (const char *)access->stored[0] + (size_t)lane * stride, (size_t)count * size);
    return;
  }
  if (access->bytes == 1) {
    const uint32_t *values = access->stored[0];
    for (unsigned i = 0; i < count; i++) out[i] = (uint8_t)values[lane + i];
    return;
  }
  for (size_t from = (size_t)lane * stride; count--; from += stride)
    for (uint32_t done = 0, k = 0; done < access->bytes; done += size, k++)
      for (uint32_t i = 0; i < size; i++) *out++ = ((const uint8_t *)access->stored[k])[from + i];
}

static unsigned watchers_of(const Block *block, uint32_t site, const Region *region) {
  const Launch *launch = block->grid->launch;
  unsigned watchers = 0;
  for (size_t i = 0; i < launch->observer_count; i++) {
    const Observer *observer = launch->observers[i];
    if (block->audience >> i & 1 && observer->access &&
        (!observer->wants_access || observer->wants_access(observer->self, site, region)))
      watchers |= 1U << i;
  }
  return watchers;
}

// Such an access must not tear, or some observer must see it in the order in which it happened.
static bool needs_ordering(const Warp *w, const Insn *in, const Region *region) {
  const Site *site = site_of(w, in);
  if (site->order == ORDER_WEAK || region->kind >= REGION_SHARED) return false;
  const Launch *launch = w->block->grid->launch;
  for (size_t i = 0; i < launch->observer_count; i++) {
    const Observer *observer = launch->observers[i];
    if (observer->wants_order && observer->wants_order(observer->self, in->site)) return true;
  }
  return site->bytes > site->element_bytes || site->order >= ORDER_ACQUIRE;
}

// Remembers the region for the fast handlers, unless they could not be trusted with it.
static unsigned aim(Warp *w, const Insn *in, Region *region) {
  Block *block = w->block;
  Target *target = &block->targets[in->shortcuts.target];
  if (target->region == region) return target->watchers;
  if (target->ordered_region == region) return target->ordered_watchers;
  unsigned watchers = watchers_of(block, in->site, region);
  if (region->kind < REGION_SHARED) launch_announce_reach(block->grid->launch, in->site, region);
  if (region->kind == REGION_HEAP) return watchers; // another thread may free it at any time
  if (region->kind < REGION_SHARED) worker_may_fill(block->worker, region);
  if (needs_ordering(w, in, region)) {
    target->ordered_region = region;
    target->ordered_watchers = watchers;
  } else {
    *target = (Target){region, watchers, .pattern = PATTERN_SCATTERED};
  }
  return watchers;
}

bool access_admit(Warp *w, const Insn *in, Access *access) {
  return admit(w, in, access, aim(w, in, access->region), true);
}

static void load_lane(Warp *w, const Insn *in, const Region *region, uint64_t at, unsigned lane,
                      bool is_defined) {
  unsigned size = in->detail.access.element_bytes;
  for (unsigned k = 0; k < in->out_count; k++, at += size) {
    uint64_t value = 0;
    access_copy_element(&value, region->bytes + at, size);
    lane_set(w, in->out[k], lane, value);
    if (!is_defined && !marks_all_written(region, at, size))
      undefined_load(w, in, k, lane, region, at);
  }
}

static void store_lane(Warp *w, const Insn *in, Region *region, uint64_t at, unsigned lane) {
  unsigned size = in->detail.access.element_bytes;
  for (unsigned k = ACCESS_DATA; k < in->in_count; k++, at += size) {
    uint64_t value = lane_get(w, in->in[k], lane);
    access_copy_element(region->bytes + at, &value, size);
    // An earlier lane may have left an undefined value there.
    if (w->is_tainted && !undefined_store(w, in, k, lane, region, at))
      marks_set_written(region, at, size);
  }
}

// Workers that do little but signal cannot run side by side anyway. Handing the lock back and forth
// would cost more than all their work, so one that keeps finding it taken stays away for a while.
static void take_turn(pthread_mutex_t *lock, Target *target) {
  enum { PAUSE_NS = 200000 };
  bool stays_away = target->had_to_wait;
  if (!(target->had_to_wait = pthread_mutex_trylock(lock))) return;
  if (stays_away) nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
  pthread_mutex_lock(lock);
}

static void perform(Warp *w, const Insn *in, Access *access) {
  Region *region = access->region;
  Grid *grid = w->block->grid;
  Target *target = &w->block->targets[in->shortcuts.target];
  unsigned watchers = aim(w, in, region);
  // The first atomic on unwritten memory changes its bytes and its marks as one.
  bool locks = target->ordered_region == region || needs_ordering(w, in, region) ||
               (in->op == OP_ATOMIC && region->marks && region->kind < REGION_SHARED);
  if (locks) take_turn(&grid->ordering, target);
  bool is_defined = admit(w, in, access, watchers, true);
  FOR_EACH_LANE (lane, access->actor.lanes) {
    uint64_t at = access->offsets[lane];
    if (in->op == OP_LOAD)
      load_lane(w, in, region, at, lane, is_defined);
    else if (in->op == OP_STORE)
      store_lane(w, in, region, at, lane);
    else if (!is_defined && !marks_all_written(region, at, access->bytes))
      undefined_atomic(w, in, lane, region, at);
  }
  if (in->op == OP_ATOMIC) atomic_perform(w, in, region, access->offsets, access->actor.lanes);
  if (in->op == OP_STORE) w->effects++;
  if (locks) pthread_mutex_unlock(&grid->ordering);
}

const Insn *access_slowly(Warp *w, const Insn *in) {
  uint64_t offsets[WARP_SIZE];
  Region *regions[WARP_SIZE], *last = w->block->targets[in->shortcuts.target].ordered_region;
  uint32_t bytes = site_of(w, in)->bytes;
  uint64_t base = reg(w, in->in[ACCESS_BASE])->u64[0];
  LaneMask valid = 0;
  FOR_EACH_LANE (lane, w->active) {
    uint64_t address = access_address(&in->detail.access, base, access_index(w, in, lane));
    offsets[lane] = last ? address - last->address : 0;
    bool same = last && last->kind != REGION_LOCAL && !(address & (bytes - 1)) &&
                offsets[lane] <= last->size - bytes;
    regions[lane] = same ? last : access_resolve(w, in, lane, address, bytes, &offsets[lane]);
    if (!regions[lane]) continue;
    last = regions[lane];
    valid |= lane_bit(lane);
  }
  if (valid != w->active && w->block->grid->stops) return NULL;
  for (unsigned k = 0; k < in->out_count; k++) {
    FOR_EACH_LANE (lane, w->active & ~valid) lane_set(w, in->out[k], lane, 0);
    if (w->is_tainted) undefined_clear(w, in->out[k], w->active);
  }
  for (LaneMask left = valid; left;) {
    Access access = {.region = regions[first_lane(left)],
                     .bytes = bytes,
                     .pattern = PATTERN_SCATTERED,
                     .same_request = left != valid,
                     .offsets = offsets};
    FOR_EACH_LANE (lane, left)
      access.actor.lanes |= (LaneMask)(regions[lane] == access.region) << lane;
    left &= ~access.actor.lanes;
    perform(w, in, &access);
  }
  return in + 1;
}
