// A block's turn on its worker, and what its threads wait for when it has had one.
#include "base/map.h"
#include "gpu/engine/schedule/block.h"
#include "gpu/engine/schedule/gang.h"
#include "gpu/engine/schedule/grid_barrier.h"

static void unpark(Block *block) {
  for (uint32_t i = 0; i < block->warp_count; i++)
    for (uint32_t k = 0; k < block->warps[i].path_count; k++)
      if (block->warps[i].paths[k].state == PATH_PARKED)
        block->warps[i].paths[k].state = PATH_READY;
}

// Gives each warp one turn, and returns whether any moved.
static bool take_shuffled_turns(Block *block) {
  uint32_t first = worker_random(block->worker, block->warp_count);
  bool moved = false;
  for (uint32_t i = 0; i < block->warp_count; i++)
    moved |= gang_take_turn(block, warp_bit((first + i) % block->warp_count));
  return moved;
}

Turn block_take_turn(Block *block) {
  if (block->polled) unpark(block);
  block->out_of_fuel = block->polled = false;
  if (block->waits_for_grid && grid_barrier_holds(block)) return TURN_WAITS_FOR_GRID;
  while (block->live_threads) {
    bool moved =
        block->is_shuffled ? take_shuffled_turns(block) : gang_take_turn(block, block->live_warps);
    if (atomic_load_explicit(&block->grid->stops, memory_order_relaxed)) return TURN_YIELDED;
    if (block->out_of_fuel && block->live_threads) {
      block->is_shuffled &= block->polled; // a long loop has had its chance to show a race
      return TURN_YIELDED;
    }
    if (!moved) return block->waits_for_grid ? TURN_YIELDED : TURN_DEADLOCKED;
  }
  return TURN_FINISHED;
}

uint32_t block_effects(const Block *block) {
  uint32_t effects = 0;
  for (uint32_t i = 0; i < block->warp_count; i++) effects += block->warps[i].effects;
  return effects;
}

uint64_t block_fingerprint(const Block *block) {
  uint64_t hash = hash_bytes(0, block->warps->files[BLOCK_FILE], block->register_bytes);
  for (uint32_t i = 0; i < block->warp_count; i++) {
    const Warp *w = &block->warps[i];
    for (uint32_t k = 0; k < w->path_count; k++)
      hash += (uint64_t)w->paths[k].lanes * (w->paths[k].pc + 1);
  }
  return hash;
}

static WaitKind wait_kind(const Warp *w, const Path *path) {
  if (path->state == PATH_AT_BARRIER)
    return path->barrier == GRID_BARRIER ? WAIT_GRID : WAIT_BARRIER;
  if (path->state != PATH_AT_COLLECTIVE) return WAIT_SPIN;
  uint8_t mode = w->code[path->waits_at].detail.control.mode;
  return mode == WARP_SYNC ? WAIT_WARP_SYNC : mode == MATRIX_MEET ? WAIT_MATRIX : WAIT_COLLECTIVE;
}

void block_list_waiters(const Block *block, Waiters *waiters, uint32_t barrier) {
  for (uint32_t i = 0; i < block->warp_count; i++) {
    const Warp *w = &block->warps[i];
    if (w->preempted_at && barrier == ANY_WAIT)
      VEC_PUSH(waiters, (Waiter){actor_of(w, w->preempted_at->site, w->active), WAIT_SPIN, 0});
    for (const Path *path = w->paths; path < w->paths + w->path_count; path++) {
      WaitKind kind = wait_kind(w, path);
      if (barrier != ANY_WAIT && (path->state != PATH_AT_BARRIER || path->barrier != barrier))
        continue;
      uint32_t site = w->code[path->state == PATH_READY ? path->pc : path->waits_at].site;
      VEC_PUSH(waiters, (Waiter){actor_of(w, site, path->lanes), kind,
                                 w->exchange.mask[first_lane(path->lanes)]});
    }
  }
}
