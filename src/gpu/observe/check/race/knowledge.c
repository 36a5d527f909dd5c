#include "gpu/observe/check/race/history.h"

enum { MOST_WARPS = 1 << 22, MOST_CARRIERS = 1 << 23 };

History *history_create(void) {
  History *history = alloc_zeroed(1, sizeof *history);
  history->lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
  return history;
}

void history_destroy(History *history) {
  VEC_FOR_EACH (block, &history->blocks) {
    for (WarpPast *warp = (*block)->warps; warp; warp = warp->next) VEC_FREE(&warp->sends);
    VEC_FREE(&(*block)->releases);
    VEC_FREE(&(*block)->sends);
  }
  VEC_FOR_EACH (chunk, &history->chunks) free(*chunk);
  VEC_FREE(&history->chunks);
  VEC_FREE(&history->blocks);
  VEC_FREE(&history->carriers);
  VEC_FREE(&history->frontier);
  map_free(&history->carrier_numbers);
  map_free(&history->blocks_by_number);
  arena_free(&history->arena);
  free(history);
}

bool history_is_full(const History *history) { return history->is_full; }
void history_lock(History *history) { pthread_mutex_lock(&history->lock); }
void history_unlock(History *history) { pthread_mutex_unlock(&history->lock); }

BlockPast *history_block(History *history, uint32_t number) {
  if (!history->last_block || history->last_block->number != number)
    history->last_block = map_get(&history->blocks_by_number, &number, sizeof number);
  return history->last_block;
}

static BlockPast *add_block(History *history, uint32_t number) {
  BlockPast *block = ARENA_NEW(&history->arena, BlockPast, 1);
  block->number = number;
  *map_slot(&history->blocks_by_number, &number, sizeof number) = block;
  VEC_PUSH(&history->blocks, block);
  return block;
}

WarpPast *history_warp(History *history, BlockPast *block, uint32_t number) {
  for (WarpPast *warp = block->warps; warp; warp = warp->next)
    if (warp->number == number) return warp;
  if (++history->warp_count == MOST_WARPS) history->is_full = true;
  WarpPast *warp = ARENA_NEW(&history->arena, WarpPast, 1);
  *warp = (WarpPast){.block = block, .next = block->warps, .number = number};
  return block->warps = warp;
}

// `node` has all but its parts.
static Knowledge add_node(History *history, Node node, Knowledge a, Knowledge b) {
  Knowledge own = ++history->youngest;
  if (own % WINDOW_NODES / CHUNK_NODES == history->chunks.count)
    VEC_PUSH(&history->chunks, alloc_resize(NULL, CHUNK_NODES, sizeof(Node)));
  node.parts_back[0] = history_keeps(history, a) ? (uint32_t)(own - a) : 0;
  node.parts_back[1] = history_keeps(history, b) ? (uint32_t)(own - b) : 0;
  *history_node(history, own) = node;
  return own;
}

// Where a list would have to grow, its forgotten nodes become one entry instead.
static void add_milestone(const History *history, Milestones *list, Milestone next) {
  if (list->count && next.time < VEC_LAST(list).time) next.time = VEC_LAST(list).time;
  size_t half = list->count / 2;
  if (half && list->count == list->capacity && !history_keeps(history, list->items[half].node)) {
    list->count -= half;
    memmove(list->items, list->items + half, list->count * sizeof(Milestone));
  }
  // Most lists stay very short, and there may be millions.
  if (!list->items) list->items = alloc_resize(NULL, list->capacity = 1, sizeof(Milestone));
  VEC_PUSH(list, next);
}

Knowledge history_release(History *history, const Release *release, Knowledge known) {
  if (history->is_full) return known;
  BlockPast *block = history_block(history, release->block);
  if (!block) block = add_block(history, release->block);
  WarpPast *warp = history_warp(history, block, release->warp);
  Node node = {.warp = warp,
               .block_before = release->block_before,
               .warp_before = release->warp_before,
               .time = release->time,
               .lanes = release->lanes};
  Knowledge own = add_node(history, node, known, 0);
  if (node.block_before > block->released_before) block->released_before = node.block_before;
  if (node.time > warp->released_before) warp->released_before = node.time;
  add_milestone(history, &block->releases, (Milestone){own, node.time, node.lanes});
  return own;
}

// Whether it is a node of history_release or history_restrict.
static bool is_release(const History *history, Knowledge knowledge) {
  if (!history_keeps(history, knowledge)) return false;
  const Node *node = history_node(history, knowledge);
  return node->warp && !node->carrier;
}

static Knowledge copy_release(History *history, Knowledge release, LaneMask lanes, uint32_t carrier,
                              Knowledge also) {
  Node node = *history_node(history, release);
  node.lanes &= (PackedLanes)lanes;
  node.search = 0;
  node.carrier = carrier;
  return add_node(history, node, node_part(&node, release, 0), also);
}

Knowledge history_restrict(History *history, Knowledge release, LaneMask lanes) {
  if (!is_release(history, release) || !(history_node(history, release)->lanes & ~lanes))
    return release;
  return copy_release(history, release, lanes, 0, 0);
}

static bool plainly_includes(const History *history, Knowledge a, Knowledge b) {
  if (a == b || !history_keeps(history, b)) return true;
  if (a < b) return false;
  const Node *node = history_node(history, a);
  return node_part(node, a, 0) == b || node_part(node, a, 1) == b ||
         (node->carrier && node->carrier == history_node(history, b)->carrier);
}

Knowledge history_join(History *history, Knowledge a, Knowledge b) {
  if (plainly_includes(history, a, b)) return a;
  return plainly_includes(history, b, a) ? b : add_node(history, (Node){0}, a, b);
}

// 0 if nothing was sent to the signal.
static uint32_t carrier_of(History *history, Signal signal) {
  if (memcmp(&signal, &history->last_signal, sizeof signal) != 0) {
    history->last_signal = signal;
    history->last_carrier =
        (uint32_t)(uintptr_t)map_get(&history->carrier_numbers, &signal, sizeof signal);
  }
  return history->last_carrier;
}

static uint32_t add_carrier(History *history, Signal signal) {
  VEC_PUSH(&history->carriers, (Carrier){0});
  if (history->carriers.count == MOST_CARRIERS) history->is_full = true;
  *map_slot(&history->carrier_numbers, &signal, sizeof signal) = (void *)history->carriers.count;
  return history->last_carrier = (uint32_t)history->carriers.count;
}

void history_send(History *history, Signal signal, Knowledge released, LaneMask lanes) {
  if (!history_keeps(history, released) || history->is_full) return;
  uint32_t number = carrier_of(history, signal);
  if (!number) number = add_carrier(history, signal);
  Knowledge *carried = &history->carriers.items[number - 1].carried;
  if (!is_release(history, released)) {
    if (!plainly_includes(history, *carried, released))
      *carried = add_node(history, (Node){.carrier = number}, released, *carried);
    return;
  }
  *carried = copy_release(history, released, lanes, number, *carried);
  const Node *node = history_node(history, *carried);
  add_milestone(history, &node->warp->sends, (Milestone){*carried, node->time, node->lanes});
  if (node->block_before)
    add_milestone(history, &node->warp->block->sends,
                  (Milestone){*carried, node->block_before, (PackedLanes)ALL_LANES});
}

Knowledge history_receive(History *history, Signal signal) {
  uint32_t number = carrier_of(history, signal);
  return number ? history->carriers.items[number - 1].carried : 0;
}
