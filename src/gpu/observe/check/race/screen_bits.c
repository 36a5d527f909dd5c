#include "gpu/observe/check/race/screen_bits.h"

#include <string.h>

#include "gpu/engine/lanes.h"
#include "gpu/ir/analysis/updates.h"
#include "gpu/memory/backing.h"
#include "gpu/memory/room.h"

enum { PAGE_WORDS = 32, PAGE_BYTES = sizeof(uint64_t[PAGE_WORDS][PLANES]) };

// A row's bits may end in the word after the last.
static uint64_t pages_for(uint64_t granules) { return (granules / 64 + 1) / PAGE_WORDS + 1; }

void planes_free(Planes *planes) {
  if (planes->words) backing_put((uint8_t *)planes->words, planes->pages * (PAGE_BYTES + 1));
}

bool planes_reserve(Planes *planes, AddressSpace *memory, uint64_t granules) {
  uint64_t pages = pages_for(granules);
  if (pages <= planes->pages) return true;
  planes_free(planes);
  uint8_t *bytes = room_take(memory, pages * (PAGE_BYTES + 1));
  *planes = bytes ? (Planes){(void *)bytes, bytes + pages * PAGE_BYTES, pages} : (Planes){0};
  return bytes;
}

// Returns the bits that are claimed twice.
static inline uint64_t add_to_word(Planes planes, unsigned which, uint64_t word, uint64_t bits) {
  uint64_t *all = planes.words[word],
           twice = which >> PLANE_CLAIMED & 1 ? all[PLANE_CLAIMED] & bits : 0;
  for (unsigned plane = 0; plane < PLANES; plane++)
    if (which >> plane & 1) all[plane] |= bits;
  planes.is_used[word / PAGE_WORDS] = true;
  return twice;
}

static inline uint64_t add_from(Planes planes, unsigned which, uint64_t granule, uint64_t bits) {
  uint64_t beyond = bits >> 1 >> (63 - granule % 64);
  return add_to_word(planes, which, granule / 64, bits << granule % 64) |
         (beyond ? add_to_word(planes, which, granule / 64 + 1, beyond) : 0);
}

WIDE_LOOPS bool planes_add(Planes *planes, unsigned which, const Sweep *restrict sweep,
                           unsigned granule_bits) {
  const Planes own = *planes;
  uint64_t twice = 0, one_lane = lane_bit(sweep->bytes >> granule_bits) - 1;
  if (sweep->offsets || (sweep->stride && one_lane != 1)) {
    FOR_EACH_LANE (lane, sweep->lanes) {
      uint64_t granule = sweep_offset(sweep, lane) >> granule_bits;
      twice |= one_lane == 1 ? add_to_word(own, which, granule / 64, lane_bit(granule % 64))
                             : add_from(own, which, granule, one_lane);
    }
    return twice;
  }
  unsigned width = 1U << sweep->row_bits;
  for (unsigned first = 0, row = 0; first < 64; first += width, row++) {
    uint64_t lanes = sweep->lanes >> first & UINT64_MAX >> (64 - width);
    if (!lanes) continue;
    uint64_t granule =
        (sweep->starts[row] + (uint64_t)first_lane(lanes) * sweep->stride) >> granule_bits;
    twice |= add_from(own, which, granule, sweep->stride ? lanes >> first_lane(lanes) : one_lane);
    if (!sweep->stride && which >> PLANE_CLAIMED & 1) twice |= lanes & (lanes - 1);
  }
  return twice;
}

WIDE_LOOPS bool planes_settle(Planes *planes, unsigned count, uint64_t granules) {
  uint64_t broken = 0;
  for (uint64_t page = 0; page < pages_for(granules); page++) {
    uint64_t(*all)[PLANES] = NULL;
    for (Planes *own = planes; own < planes + count; own++) {
      if (page >= own->pages || !own->is_used[page]) continue;
      own->is_used[page] = false;
      uint64_t(*more)[PLANES] = own->words + page * PAGE_WORDS;
      for (unsigned i = 0; all && i < PAGE_WORDS; i++) {
        broken |= all[i][PLANE_CLAIMED] & more[i][PLANE_CLAIMED];
        for (unsigned plane = 0; plane < PLANES; plane++) all[i][plane] |= more[i][plane];
      }
      if (all) memset(more, 0, PAGE_BYTES);
      if (!all) all = more;
    }
    for (unsigned i = 0; all && i < PAGE_WORDS; i++)
      broken |= all[i][PLANE_STORED] & all[i][PLANE_LOADED];
    if (all) memset(all, 0, PAGE_BYTES);
  }
  return broken;
}

const uint8_t *planes_of_sites(Arena *arena, const Graph *graph) {
  uint8_t *planes = memset(ARENA_NEW(arena, uint8_t, graph->info->site_count), 1 << PLANE_LOADED,
                           graph->info->site_count);
  FOR_EACH_STEP (step, graph) {
    if (step->op != OP_STORE || step->detail.access.window) continue;
    const Step *load = load_before_store(graph, step_run, step, NULL);
    planes[step->number] = load ? 1 << PLANE_STORED : 1 << PLANE_STORED | 1 << PLANE_CLAIMED;
    if (load) planes[load->number] = 1 << PLANE_CLAIMED;
  }
  return planes;
}
