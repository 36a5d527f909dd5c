#include "gpu/observe/check/host/touch.h"

#include <string.h>

#include "gpu/engine/kernel.h"
#include "gpu/ir/analysis/exact_bytes.h"
#include "gpu/memory/heap.h"

enum { LONG_RUN_BYTES = 2048 };

// A touch of the launch in progress. Streaming makes few and long runs, which need no bits.
typedef struct GrowingTouch {
  Touch touch; // its bytes have room for the whole region
  VEC(ByteRange) long_runs;
  _Atomic bool has_bits;
} GrowingTouch;

// One worker's view of one site. Neighbouring accesses grow `run`, and only a break in it costs a
// write to the set that the workers share.
typedef struct {
  GrowingTouch *growing;
  ByteRange run, hull;
  uint64_t listed_bytes; // of its long runs
  bool uses_bits;
} TouchCursor;

// What a worker's blocks are told of.
typedef struct TouchWorker {
  Gathering *gathering;
  TouchCursor cursors[]; // by site
} TouchWorker;

static bool counts(Gathering *gathering, const Region *region) {
  return region && (region_is_host_visible(region) ||
                    (gathering->in_all_regions && region->kind <= REGION_HEAP));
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
  // A piece may be freed, and serve a larger request, within the launch.
  if (region->kind == REGION_HEAP)
    return byte_set_create((ByteRange){0, heap_piece_room(region->size)});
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

// With the lock held. A kernel with a heap of its own may reach very many regions.
static GrowingTouch *shared_touch(Gathering *gathering, Region *region, TouchMode mode) {
  enum { FEW_TOUCHES = 32 };
  for (size_t i = 0; i < gathering->touches.count && i < FEW_TOUCHES; i++) {
    GrowingTouch *known = gathering->touches.items[i];
    if (known->touch.region == region && known->touch.mode == mode) return known;
  }
  const uint64_t key[] = {(uintptr_t)region, mode};
  void *none = NULL, **slot = gathering->touches.count < FEW_TOUCHES
                                  ? &none
                                  : map_slot(&gathering->further_touches, key, sizeof key);
  if (*slot) return *slot;
  GrowingTouch *added = *slot = alloc_zeroed(1, sizeof *added);
  added->touch = (Touch){.region = region, .mode = mode, .bytes = take_room(gathering, region)};
  VEC_PUSH(&gathering->touches, added);
  return added;
}

// A site that goes over its bytes again and again needs the bits, by which it is let off.
static void end_run(Gathering *gathering, TouchCursor *cursor) {
  GrowingTouch *growing = cursor->growing;
  if (range_is_empty(cursor->run)) return;
  uint64_t bytes = cursor->run.end - cursor->run.begin;
  cursor->hull = range_hull(cursor->hull, cursor->run);
  if (!cursor->uses_bits && bytes >= LONG_RUN_BYTES &&
      (cursor->listed_bytes += bytes) <= growing->touch.region->size) {
    pthread_mutex_lock(&gathering->lock);
    VEC_PUSH(&growing->long_runs, cursor->run);
    pthread_mutex_unlock(&gathering->lock);
    return;
  }
  if (!cursor->uses_bits) growing->has_bits = cursor->uses_bits = true;
  byte_set_add(&growing->touch.bytes, cursor->run);
}

static void leave_region(Gathering *gathering, TouchCursor *cursor, const Site *site) {
  if (!cursor->growing) return;
  end_run(gathering, cursor);
  pthread_mutex_lock(&gathering->lock);
  touch_add_site(&cursor->growing->touch, (SiteRange){site, cursor->hull});
  pthread_mutex_unlock(&gathering->lock);
}

static inline void add_bytes(Gathering *gathering, TouchCursor *cursor, uint64_t begin,
                             uint64_t bytes) {
  ByteRange range = {begin, begin + bytes};
  if (range.begin <= cursor->run.end && range.end >= cursor->run.begin) {
    cursor->run = range_hull(cursor->run, range);
  } else {
    end_run(gathering, cursor);
    cursor->run = range;
  }
}

// False if the region does not count.
static inline bool aim_cursor(Gathering *gathering, TouchCursor *cursor, uint32_t number,
                              Region *region) {
  if (cursor->growing && cursor->growing->touch.region == region) return true;
  if (!counts(gathering, region)) return false;
  const Site *site = &gathering->kernel->sites[number];
  leave_region(gathering, cursor, site);
  pthread_mutex_lock(&gathering->lock);
  *cursor = (TouchCursor){.growing = shared_touch(gathering, region, mode_of(gathering, site))};
  pthread_mutex_unlock(&gathering->lock);
  return true;
}

static Screening on_sweep(void *state, const Sweep *sweep) {
  TouchWorker *worker = state;
  TouchCursor *cursor = &worker->cursors[sweep->site];
  if (!aim_cursor(worker->gathering, cursor, sweep->site, sweep->region)) return SCREEN_PASSED;
  for (uint64_t left = sweep->lanes; left;) {
    ByteRange range = sweep_take(sweep, &left);
    add_bytes(worker->gathering, cursor, range.begin, range.end - range.begin);
  }
  return SCREEN_PASSED;
}

// It counts in the set's whole words, which other workers may be filling.
static ByteRange known_bytes(void *state, uint32_t site, uint64_t offset) {
  enum { WORD_BITS = 64 };
  TouchWorker *worker = state;
  TouchCursor *cursor = &worker->cursors[site];
  if (!cursor->uses_bits) return cursor->run;
  end_run(worker->gathering, cursor);
  const uint64_t *words = cursor->growing->touch.bytes.bits;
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
  TouchWorker *worker = state;
  Gathering *gathering = worker->gathering;
  TouchCursor *cursor = &worker->cursors[access->actor.site];
  if (!aim_cursor(gathering, cursor, access->actor.site, access->region)) return;
  if (access->pattern == PATTERN_SCATTERED || access->actor.lanes != ALL_LANES) {
    FOR_EACH_LANE (lane, access->actor.lanes)
      add_bytes(gathering, cursor, access_offset(access, lane), access->bytes);
    return;
  }
  FOR_EACH_SEGMENT (s)
    add_bytes(gathering, cursor, access->segment_start[s], access_segment_bytes(access));
}

static bool wants_access(void *self, uint32_t site, const Region *region) {
  Gathering *gathering = self;
  return counts(gathering, region) && !(gathering->is_foreseen && gathering->is_foreseen[site]);
}

typedef struct {
  Gathering *gathering;
  AddressSpace *memory;
  uint32_t site;
  TouchCursor cursor;
} Foresight;

// What lies outside is an overrun, which does not happen.
static void add_foreseen(void *context, uint64_t address, uint64_t bytes) {
  Foresight *foresight = context;
  Region *region = memory_nearest(foresight->memory, address);
  if (!region || region->freed) return;
  ByteRange inside =
      range_intersection((ByteRange){address, address + bytes},
                         (ByteRange){region->address, region->address + region->size});
  if (!range_is_empty(inside) &&
      aim_cursor(foresight->gathering, &foresight->cursor, foresight->site, region))
    add_bytes(foresight->gathering, &foresight->cursor, inside.begin - region->address,
              inside.end - inside.begin);
}

// Hearing of each access makes a streaming kernel many times slower, and most need not be heard.
static void foresee(Gathering *gathering, const Launch *launch) {
  enum { FEW_THREADS = 2048 };
  const Kernel *kernel = launch->kernel;
  const Graph *graph = &kernel->graph;
  if (dim3_volume(launch->grid) * dim3_volume(launch->block) < FEW_THREADS && !graph->loops.count)
    return;
  gathering->is_foreseen = alloc_zeroed(gathering->kernel->site_count, sizeof(bool));
  Forms *forms = analyze_forms(graph, launch_constants(launch));
  for (uint32_t run = 0; run < graph->runs.count; run++) {
    VEC_FOR_EACH (step, &graph_run(graph, run)->steps) {
      const Site *site = &gathering->kernel->sites[step->number];
      if (!roots_of_step(&kernel->roots, step) || mode_is_strong(mode_of(gathering, site)))
        continue;
      Foresight foresight = {gathering, launch->memory, .site = step->number};
      gathering->is_foreseen[step->number] =
          visit_exact_bytes(forms, run, step, add_foreseen, &foresight);
      leave_region(gathering, &foresight.cursor, site);
    }
  }
  forms_free(forms);
}

static void begin_launch(void *self, const Launch *launch, unsigned workers) {
  Gathering *gathering = self;
  gathering->kernel = kernel_info(launch->kernel);
  gathering->worker_count = workers;
  gathering->workers = alloc_zeroed(workers, sizeof(TouchWorker *));
  foresee(gathering, launch);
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
      leave_region(gathering, &worker->cursors[site], &gathering->kernel->sites[site]);
    free(worker);
  }
  free(gathering->workers);
  free(gathering->is_foreseen);
  gathering->is_foreseen = NULL;
}

void touches_begin(Gathering *gathering, const Work *work, bool in_all_regions) {
  gathering->in_all_regions = in_all_regions;
  if (!work->launch) return;
  heap_take_freed(work->launch->memory, NULL, NULL);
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
  if (!counts(gathering, range->region) || !extent_bytes(range->extent)) return;
  Extent extent = range->extent;
  uint64_t rows = range_row_count(range), base = range->region->address;
  ByteRange hull = range_bytes(range);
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
  const Touch *a = &(*(GrowingTouch *const *)left)->touch,
              *b = &(*(GrowingTouch *const *)right)->touch;
  if (a->region != b->region) return a->region->id < b->region->id ? -1 : 1;
  return (int)a->mode - (int)b->mode;
}

static int by_start(const void *left, const void *right) {
  const ByteRange *a = left, *b = right;
  return (a->begin > b->begin) - (a->begin < b->begin);
}

static bool long_runs_cover(GrowingTouch *growing, ByteRange hull) {
  if (!growing->long_runs.count) return false;
  qsort(growing->long_runs.items, growing->long_runs.count, sizeof(ByteRange), by_start);
  VEC_FOR_EACH (run, &growing->long_runs)
    if (run->begin <= hull.begin && run->end > hull.begin) hull.begin = run->end;
  return range_is_empty(hull);
}

static Touch finish(Gathering *gathering, GrowingTouch *growing) {
  Touch touch = growing->touch;
  ByteSet room = touch.bytes;
  ByteRange hull = {0};
  VEC_FOR_EACH (site, &touch.sites) hull = range_hull(hull, site->hull);
  bool needs_bits = growing->has_bits || !long_runs_cover(growing, hull);
  VEC_FOR_EACH (run, &growing->long_runs)
    if (needs_bits) byte_set_add(&room, *run);
  touch.bytes = needs_bits ? byte_set_take(&room, hull) : (ByteSet){hull, NULL};
  return_room(gathering, room, needs_bits ? hull : (ByteRange){0});
  VEC_FREE(&growing->long_runs);
  free(growing);
  return touch;
}

static void append_free(void *touches, Region *piece) {
  VEC_PUSH((Touches *)touches,
           (Touch){.region = piece, .mode = TOUCH_WRITE, .bytes = {{0, piece->size}, NULL}});
}

// A `free` counts as a write to all of its piece, which stands for any other access to that.
static void append_gathered(Gathering *gathering, const Launch *launch, Touches *touches) {
  if (gathering->touches.count > 1)
    qsort(gathering->touches.items, gathering->touches.count, sizeof(GrowingTouch *),
          by_region_and_mode);
  VEC_FOR_EACH (each, &gathering->touches) {
    Touch touch = finish(gathering, *each);
    if (touch.region->freed)
      touch_free(&touch);
    else
      append(touches, touch);
  }
  gathering->touches.count = 0;
  map_free(&gathering->further_touches);
  gathering->further_touches = (Map){0};
  if (gathering->in_all_regions) heap_take_freed(launch->memory, append_free, touches);
}

void touches_end(Gathering *gathering, const Work *work, Touches *touches) {
  if (work->kind == WORK_KERNEL) {
    append_gathered(gathering, work->launch, touches);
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
