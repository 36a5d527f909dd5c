#include "gpu/observe/lineage.h"

// Past these, accesses are forgotten, which can only hide a race.
enum { MOST_OF_BLOCK = 1 << 16, MOST_OF_GRID = 1 << 22, MOST_BLOCKS = 1 << 22 };
enum { WIDEST_ACCESS = 32 };

static void *begin_block(void *self, unsigned worker, uint64_t block) {
  (void)worker;
  ParentLog *log = self;
  BlockLog *own = log->blocks[block] = alloc_zeroed(1, sizeof *own);
  own->owner = log;
  own->index = block;
  return own;
}

static void end_block(void *state) {
  BlockLog *own = state;
  if (own->has_launched && (own->owner->kept += own->accesses.count) <= MOST_OF_GRID) return;
  VEC_FREE(&own->accesses);
  if (own->has_launched) return;
  own->owner->blocks[own->index] = NULL;
  free(own);
}

static bool wants_access(void *self, uint32_t site, const Region *region) {
  (void)self, (void)site;
  return region->kind < REGION_SHARED;
}

static void on_access(void *state, const Access *access) {
  BlockLog *own = state;
  if (own->accesses.count > MOST_OF_BLOCK) {
    if (own->has_launched) return;
    own->accesses.count = 0;
  }
  FOR_EACH_LANE (lane, access->actor.lanes)
    VEC_PUSH(&own->accesses, (ParentAccess){access->region->address + access_offset(access, lane),
                                            access->actor.site, own->phase, own->turn,
                                            (uint16_t)(access->actor.warp * WARP_SIZE + lane),
                                            (uint8_t)access->bytes});
  own->turn++;
  own->is_sorted = false;
}

static void on_barrier(void *state) {
  BlockLog *own = state;
  own->phase++;
  if (!own->has_launched) own->accesses.count = 0;
}

void parent_log_attach(ParentLog *log, Launch *launch) {
  if (dim3_volume(launch->grid) > MOST_BLOCKS) return;
  log->block_count = dim3_volume(launch->grid);
  log->blocks = alloc_zeroed(log->block_count, sizeof(BlockLog *));
  log->observer = (Observer){.self = log,
                             .can_wait = true,
                             .begin_block = begin_block,
                             .end_block = end_block,
                             .wants_access = wants_access,
                             .access = on_access,
                             .block_barrier = on_barrier};
  launch_add_observer(launch, &log->observer);
}

void parent_log_free(ParentLog *log) {
  for (uint64_t i = 0; i < log->block_count; i++) {
    if (log->blocks[i]) VEC_FREE(&log->blocks[i]->accesses);
    free(log->blocks[i]);
  }
  free(log->blocks);
}

void parent_log_mark(ParentLog *log, const Actor *actor, Lineage *lineage) {
  if (!log->blocks) return;
  BlockLog *own = lineage->log = log->blocks[actor->block];
  own->has_launched = true;
  lineage->thread = actor->warp * WARP_SIZE + first_lane(actor->lanes);
  lineage->phase = own->phase;
  lineage->turn = own->turn;
}

static int by_address(const void *left, const void *right) {
  const ParentAccess *a = left, *b = right;
  if (a->address != b->address) return a->address < b->address ? -1 : 1;
  return a->thread != b->thread ? a->thread - b->thread : (a->site > b->site) - (a->site < b->site);
}

const ParentAccess *block_log_seek(BlockLog *log, uint64_t address) {
  ParentAccess *all = log->accesses.items;
  size_t low = 0, high = log->accesses.count;
  if (!log->is_sorted && high) qsort(all, high, sizeof *all, by_address);
  log->is_sorted = true;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (all[middle].address + WIDEST_ACCESS <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return all + low;
}
