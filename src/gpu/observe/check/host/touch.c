#include "gpu/observe/check/host/touch.h"

#include <string.h>

// One worker's view of one site. Neighbouring accesses grow `run`, and only a break in it costs a
// write to the set that the workers share.
typedef struct {
  Touch *touch;
  ByteRange run, hull;
} TouchCursor;

// What a worker's blocks are told of.
typedef struct TouchWorker {
  Gathering *gathering;
  TouchCursor cursors[]; // by site
} TouchWorker;

// A kernel's own heap comes and goes unannounced, so it is left out.
static bool counts(Gathering *gathering, const Region *region) {
  return region && (region_is_host_visible(region) ||
                    (gathering->in_all_regions && region->kind < REGION_HEAP));
}

static TouchMode mode_of(Gathering *gathering, const Site *site) {
  if (site->access == ACCESS_ATOMIC) {
    bool includes_host = strstr(site->spelling, ".sys");
    return includes_host || gathering->kernel->has_fine_ordering ? TOUCH_SIGNAL : TOUCH_ATOMIC;
  }
  if (site->order == ORDER_WEAK && !site->is_atomic)
    return site->access == ACCESS_LOAD ? TOUCH_READ : TOUCH_WRITE;
  return site->access == ACCESS_LOAD ? TOUCH_POLL : TOUCH_SIGNAL;
}

static ByteSet take_room(Gathering *gathering, const Region *region) {
  for (size_t i = 0; i < COUNT_OF(gathering->spares); i++) {
    ByteSet spare = gathering->spares[i];
    if (!spare.bits || spare.hull.end < region->size) continue;
    gathering->spares[i] = (ByteSet){0};
    return spare;
  }
  return byte_set_create((ByteRange){0, region->size});
}

// Mapping the bits of a large region takes longer than a small launch does.
static void return_room(Gathering *gathering, ByteSet room, ByteRange used) {
  enum { SMALL_LAUNCH_BYTES = 1 << 20 };
  ByteSet *smallest = gathering->spares;
  for (size_t i = 1; i < COUNT_OF(gathering->spares); i++)
    if (gathering->spares[i].hull.end < smallest->hull.end) smallest = &gathering->spares[i];
  if (used.end - used.begin > SMALL_LAUNCH_BYTES) {
    byte_set_free(&room);
    return;
  }
  byte_set_free(smallest);
  *smallest = room;
}

static Touch *shared_touch(Gathering *gathering, Region *region, TouchMode mode) {
  VEC_FOR_EACH (each, &gathering->touches)
    if ((*each)->region == region && (*each)->mode == mode) return *each;
  Touch *touch = alloc_zeroed(1, sizeof *touch);
  *touch = (Touch){.region = region, .mode = mode, .bytes = take_room(gathering, region)};
  VEC_PUSH(&gathering->touches, touch);
  return touch;
}

static void end_run(TouchCursor *cursor) {
  if (range_is_empty(cursor->run)) return;
  byte_set_add(&cursor->touch->bytes, cursor->run);
  cursor->hull = range_hull(cursor->hull, cursor->run);
}

// With the lock held.
static void leave_region(TouchCursor *cursor, const Site *site) {
  if (!cursor->touch) return;
  end_run(cursor);
  VEC_FOR_EACH (known, &cursor->touch->sites) {
    if (known->site != site) continue;
    known->hull = range_hull(known->hull, cursor->hull);
    return;
  }
  VEC_PUSH(&cursor->touch->sites, (SiteRange){site, cursor->hull});
}

static inline void add_bytes(TouchCursor *cursor, uint64_t begin, uint64_t bytes) {
  ByteRange range = {begin, begin + bytes};
  if (range.begin <= cursor->run.end && range.end >= cursor->run.begin) {
    cursor->run = range_hull(cursor->run, range);
  } else {
    end_run(cursor);
    cursor->run = range;
  }
}

// NULL if the region does not count.
static inline TouchCursor *cursor_for(TouchWorker *worker, uint32_t number, Region *region) {
  Gathering *gathering = worker->gathering;
  TouchCursor *cursor = &worker->cursors[number];
  if (cursor->touch && cursor->touch->region == region) return cursor;
  if (!counts(gathering, region)) return NULL;
  const Site *site = &gathering->kernel->sites[number];
  pthread_mutex_lock(&gathering->lock);
  leave_region(cursor, site);
  *cursor = (TouchCursor){.touch = shared_touch(gathering, region, mode_of(gathering, site))};
  pthread_mutex_unlock(&gathering->lock);
  return cursor;
}

static Screening on_sweep(void *state, const Sweep *sweep) {
  TouchCursor *cursor = cursor_for(state, sweep->site, sweep->region);
  for (uint64_t left = sweep->lanes; cursor && left;) {
    ByteRange range = sweep_take(sweep, &left);
    add_bytes(cursor, range.begin, range.end - range.begin);
  }
  return SCREEN_PASSED;
}

// It counts in the set's whole words, which other workers may be filling.
static ByteRange known_bytes(void *state, uint32_t site, uint64_t offset) {
  enum { WORD_BITS = 64 };
  TouchCursor *cursor = &((TouchWorker *)state)->cursors[site];
  end_run(cursor);
  const uint64_t *words = cursor->touch->bytes.bits;
  uint64_t first = offset / WORD_BITS, end = first;
  while (end * WORD_BITS < cursor->hull.end &&
         __atomic_load_n(&words[end], __ATOMIC_RELAXED) == UINT64_MAX)
    end++;
  while (first * WORD_BITS > cursor->hull.begin &&
         __atomic_load_n(&words[first - 1], __ATOMIC_RELAXED) == UINT64_MAX)
    first--;
  return range_intersection(cursor->hull, (ByteRange){first * WORD_BITS, end * WORD_BITS});
}

static void on_access(void *state, const Access *access) {
  TouchCursor *cursor = cursor_for(state, access->actor.site, access->region);
  if (!cursor) return;
  if (access->pattern == PATTERN_SCATTERED || access->actor.lanes != ALL_LANES) {
    FOR_EACH_LANE (lane, access->actor.lanes)
      add_bytes(cursor, access_offset(access, lane), access->bytes);
    return;
  }
  FOR_EACH_SEGMENT (s) add_bytes(cursor, access->segment_start[s], access_segment_bytes(access));
}

static bool wants_access(void *self, uint32_t site, const Region *region) {
  (void)site;
  return counts(self, region);
}

static void begin_launch(void *self, const Launch *launch, unsigned workers) {
  Gathering *gathering = self;
  gathering->kernel = kernel_info(launch->kernel);
  gathering->worker_count = workers;
  gathering->workers = alloc_zeroed(workers, sizeof(TouchWorker *));
}

static void *open_worker(void *self, unsigned worker) {
  Gathering *gathering = self;
  TouchWorker **own = &gathering->workers[worker];
  if (*own) return *own;
  *own = alloc_aligned(sizeof **own + (gathering->kernel->site_count + 1) * sizeof(TouchCursor));
  (*own)->gathering = gathering;
  return *own;
}

static void *begin_block(void *self, unsigned worker, uint64_t block) {
  (void)block;
  return open_worker(self, worker);
}

static const Screen SCREEN = {.open = open_worker, .admit = on_sweep, .known = known_bytes};

static void end_launch(void *self, const Launch *launch) {
  (void)launch;
  Gathering *gathering = self;
  for (unsigned i = 0; i < gathering->worker_count; i++) {
    TouchWorker *worker = gathering->workers[i];
    for (uint32_t site = 0; worker && site < gathering->kernel->site_count; site++)
      leave_region(&worker->cursors[site], &gathering->kernel->sites[site]);
    free(worker);
  }
  free(gathering->workers);
}

void touches_begin(Gathering *gathering, const Work *work, bool in_all_regions) {
  gathering->in_all_regions = in_all_regions;
  if (!work->launch) return;
  gathering->observer = (Observer){.self = gathering,
                                   .begin_launch = begin_launch,
                                   .end_launch = end_launch,
                                   .begin_block = begin_block,
                                   .wants_access = wants_access,
                                   .access = on_access,
                                   .screen = &SCREEN};
  launch_add_observer(work->launch, &gathering->observer);
}

static void append(Touches *touches, Touch touch) {
  ByteRange hull = touch.bytes.hull;
  if (touch.mode == TOUCH_WRITE && hull.end - hull.begin <= TOUCH_VALUE_BYTES)
    memory_read(touch.value, touch.region, hull.begin, hull.end - hull.begin);
  VEC_PUSH(touches, touch);
}

static void append_range(Gathering *gathering, Touches *touches, const WorkRange *range,
                         TouchMode mode) {
  if (!counts(gathering, range->region)) return;
  Extent extent = range->extent;
  uint64_t rows = range_row_count(range), base = range->region->address;
  ByteRange hull = {range->address - base,
                    range_row_address(range, rows - 1) - base + extent.row_bytes};
  ByteSet bytes = {hull, NULL};
  if (hull.end - hull.begin != extent_bytes(extent)) {
    bytes = byte_set_create(hull);
    for (uint64_t row = 0; row < rows; row++) {
      uint64_t begin = range_row_address(range, row) - base;
      byte_set_add(&bytes, (ByteRange){begin, begin + extent.row_bytes});
    }
  }
  append(touches, (Touch){.region = range->region, .mode = mode, .bytes = bytes});
}

// Workers arrive in any order, and findings must not depend on it.
static int by_region_and_mode(const void *left, const void *right) {
  const Touch *a = *(Touch *const *)left, *b = *(Touch *const *)right;
  if (a->region != b->region) return a->region->id < b->region->id ? -1 : 1;
  return (int)a->mode - (int)b->mode;
}

static void append_gathered(Gathering *gathering, Touches *touches) {
  if (gathering->touches.count > 1)
    qsort(gathering->touches.items, gathering->touches.count, sizeof(Touch *), by_region_and_mode);
  VEC_FOR_EACH (each, &gathering->touches) {
    ByteRange hull = {0};
    VEC_FOR_EACH (site, &(*each)->sites) hull = range_hull(hull, site->hull);
    ByteSet room = (*each)->bytes;
    (*each)->bytes = byte_set_take(&room, hull);
    return_room(gathering, room, hull);
    append(touches, **each);
    free(*each);
  }
  gathering->touches.count = 0;
}

void touches_end(Gathering *gathering, const Work *work, Touches *touches) {
  if (work->kind == WORK_KERNEL) {
    append_gathered(gathering, touches);
  } else if (work->kind != WORK_PREFETCH) {
    VEC_FOR_EACH (range, &work->reads) append_range(gathering, touches, range, TOUCH_READ);
    VEC_FOR_EACH (range, &work->writes) append_range(gathering, touches, range, TOUCH_WRITE);
  }
}

void touch_free(Touch *touch) {
  byte_set_free(&touch->bytes);
  VEC_FREE(&touch->sites);
}

const Site *touch_site(const Touch *touch, uint64_t offset) {
  const Site *first = NULL;
  VEC_FOR_EACH (each, &touch->sites)
    if (offset >= each->hull.begin && offset < each->hull.end && (!first || each->site < first))
      first = each->site;
  return first;
}
