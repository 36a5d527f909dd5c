#include "gpu/observe/check/race/screen_bits.h"

#include <string.h>

#include "gpu/engine/lanes.h"
#include "gpu/ir/analysis/updates.h"
#include "gpu/memory/backing.h"
#include "gpu/memory/room.h"

typedef uint64_t Page[TRAIL_PAGE_WORDS];
// The pages are searched so many at a time.
enum { SHEAF = sizeof(uint64_t) };

static uint64_t pages_for(uint64_t granules) {
  return align_up((granules / 64 + 1) / TRAIL_PAGE_WORDS + 1, SHEAF);
}

static uint64_t room_for(uint64_t pages) { return pages * (PLANES * sizeof(Page) + 1); }

void planes_free(Planes *planes) {
  if (planes->pages) backing_put((uint8_t *)planes->trails->words, room_for(planes->pages));
  *planes = (Planes){0};
}

const Trail *planes_open(Planes *planes, Plane plane, AddressSpace *memory, uint64_t granules) {
  uint64_t pages = pages_for(granules);
  if (pages > planes->pages) {
    planes_free(planes);
    Page *all = (Page *)room_take(memory, room_for(pages));
    if (!all) return NULL;
    planes->pages = pages;
    for (Plane each = 0; each < PLANES; each++)
      planes->trails[each] = (Trail){all[each * pages], (uint8_t *)all[PLANES * pages],
                                     each >= PLANE_CLAIMED ? UINT64_MAX : 0, NULL};
  }
  planes->opened |= 1U << plane;
  planes->trails[plane].repeats = &planes->repeats;
  return &planes->trails[plane];
}

WIDE_LOOPS bool plane_add(const Trail *plane, const Sweep *restrict sweep, unsigned granule_bits) {
  const Trail own = *plane;
  uint64_t repeats = 0, one_lane = lane_bit(sweep->bytes >> granule_bits) - 1;
  if (sweep->offsets || one_lane != 1) {
    FOR_EACH_LANE (lane, sweep->lanes) {
      uint64_t granule = sweep_offset(sweep, lane) >> granule_bits;
      repeats |=
          one_lane == 1 ? trail_add_one(own, granule) : trail_add_row(own, granule, 1, one_lane);
    }
  } else {
    unsigned width = 1U << sweep->row_bits;
    for (unsigned first = 0, row = 0; first < 64; first += width, row++) {
      uint64_t lanes = sweep->lanes >> first & UINT64_MAX >> (64 - width);
      if (lanes)
        repeats |= trail_add_active(own, (uint64_t)((int64_t)sweep->starts[row] >> granule_bits),
                                    sweep->stride != 0, lanes);
    }
  }
  trail_close(own, repeats);
  return *own.repeats;
}

// Adds the workers' pages of that number together, and clears them.
__attribute__((always_inline)) static inline bool settle_page(Planes *planes, unsigned count,
                                                              uint64_t page) {
  Page taken = {0}, changed = {0}, loaded = {0}, broken = {0};
  for (Planes *own = planes; own < planes + count; own++) {
    if (!own->opened || !own->trails->is_used[page]) continue;
    own->trails->is_used[page] = false;
    FOR_EACH_LANE (plane, own->opened) {
      uint64_t *words = own->trails[plane].words + page * TRAIL_PAGE_WORDS;
      uint64_t takes = own->trails[plane].exclusive,
               changes = plane == PLANE_UPDATED || plane == PLANE_STORED ? UINT64_MAX : 0;
      for (unsigned i = 0; i < TRAIL_PAGE_WORDS; i++) {
        broken[i] |= taken[i] & words[i] & takes;
        taken[i] |= words[i] & takes;
        changed[i] |= words[i] & changes;
        loaded[i] |= words[i] & ~(takes | changes);
        words[i] = 0;
      }
    }
  }
  uint64_t any = 0;
  for (unsigned i = 0; i < TRAIL_PAGE_WORDS; i++) any |= broken[i] | (changed[i] & loaded[i]);
  return any;
}

WIDE_LOOPS bool planes_settle(Planes *planes, unsigned count, uint64_t granules) {
  bool is_broken = false;
  for (unsigned i = 0; i < count; i++) is_broken |= planes[i].repeats != 0, planes[i].repeats = 0;
  for (uint64_t first = 0; first < pages_for(granules); first += SHEAF) {
    uint64_t used = 0, own;
    for (unsigned i = 0; i < count; i++)
      if (planes[i].opened)
        used |= *(uint64_t *)memcpy(&own, planes[i].trails->is_used + first, SHEAF);
    FOR_EACH_LANE (bit, used) is_broken |= settle_page(planes, count, first + bit / 8);
  }
  return is_broken;
}

const uint8_t *planes_of_sites(Arena *arena, const Graph *graph) {
  uint8_t *planes = ARENA_NEW(arena, uint8_t, graph->info->site_count);
  FOR_EACH_STEP (step, graph) {
    if (step->op != OP_STORE || step->detail.access.window) continue;
    const Step *load = load_before_store(graph, step_run, step, NULL);
    planes[step->number] = load ? PLANE_UPDATED : PLANE_STORED;
    if (load) planes[load->number] = PLANE_CLAIMED;
  }
  return planes;
}
