#include <sched.h>

#include "gpu/observe/check/race/history.h"

enum { MOST_WARPS = 1 << 22, MOST_CARRIERS = 1 << 23 };

History *history_create(void) { return alloc_zeroed(1, sizeof(History)); }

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
  VEC_FREE(&history->block_pages);
  arena_free(&history->arena);
  free(history);
}

bool history_is_full(const History *history) { return history->is_full; }

// It is taken several times for each signal, and seldom held for long.
void history_lock(History *history) {
  while (atomic_exchange_explicit(&history->is_locked, true, memory_order_acquire)) sched_yield();
}

void history_unlock(History *history) {
  atomic_store_explicit(&history->is_locked, false, memory_order_release);
}

BlockPast *history_block(History *history, uint32_t number) {
  size_t page = number / PAGE_BLOCKS;
  BlockPast **blocks = page < history->block_pages.count ? history->block_pages.items[page] : NULL;
  return blocks ? blocks[number % PAGE_BLOCKS] : NULL;
}

static BlockPast *add_block(History *history, uint32_t number) {
  BlockPast *block = ARENA_NEW(&history->arena, BlockPast, 1);
  block->number = number;
  while (history->block_pages.count <= number / PAGE_BLOCKS) VEC_PUSH(&history->block_pages, NULL);
  BlockPast ***page = &history->block_pages.items[number / PAGE_BLOCKS];
  if (!*page) *page = ARENA_NEW(&history->arena, BlockPast *, PAGE_BLOCKS);
  (*page)[number % PAGE_BLOCKS] = block;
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

// The new node is the youngest. It has no release yet.
static inline Node *add_node(History *history, uint32_t carrier, Knowledge a, Knowledge b) {
  enum { NODES_AHEAD = 16 };
  Knowledge own = ++history->youngest;
  if (own % WINDOW_NODES / CHUNK_NODES == history->chunks.count)
    VEC_PUSH(&history->chunks, alloc_resize(NULL, CHUNK_NODES, sizeof(Node)));
  Node *node = history_node(history, own);
  __builtin_prefetch((void *)((uintptr_t)node + NODES_AHEAD * sizeof *node), 1);
  node->parts_back[0] = history_keeps(history, a) ? (uint32_t)(own - a) : 0;
  node->parts_back[1] = history_keeps(history, b) ? (uint32_t)(own - b) : 0;
  node->search = 0;
  node->carrier = carrier;
  node->warp = NULL;
  return node;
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

static WarpPast *releasing_warp(History *history, const Release *release) {
  WarpPast *warp = history->last_warp;
  if (warp && warp->number == release->warp && warp->block->number == release->block) return warp;
  BlockPast *block = history_block(history, release->block);
  if (!block) block = add_block(history, release->block);
  return history->last_warp = history_warp(history, block, release->warp);
}

static Knowledge add_release(History *history, const Release *release, uint32_t carrier,
                             Knowledge a, Knowledge b) {
  WarpPast *warp = releasing_warp(history, release);
  BlockPast *block = warp->block;
  Node *node = add_node(history, carrier, a, b);
  Knowledge own = history->youngest;
  node->warp = warp;
  node->block_before = release->block_before;
  node->warp_before = release->warp_before;
  node->time = release->time;
  node->lanes = release->lanes;
  if (node->block_before > block->released_before) block->released_before = node->block_before;
  if (node->time > warp->released_before) warp->released_before = node->time;
  if (!block->releases.count || node->time > VEC_LAST(&block->releases).time)
    add_milestone(history, &block->releases, (Milestone){own, node->time, node->lanes});
  return own;
}

Knowledge history_release(History *history, const Release *release, Knowledge known) {
  return history->is_full ? known : add_release(history, release, 0, known, 0);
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
  if (plainly_includes(history, b, a)) return b;
  add_node(history, 0, a, b);
  return history->youngest;
}

// NULL if the signal has none, unless the caller `adds` it.
static Carrier *carrier_of(History *history, Signal signal, bool adds) {
  uint64_t place =
      signal.address / 4 + (signal.address / 4 / RECENT_CARRIERS + signal.audience) * 0x9e37;
  uint32_t *recent = &history->recent_carriers[place % RECENT_CARRIERS];
  Carrier *carrier = *recent ? &history->carriers.items[*recent - 1] : NULL;
  if (carrier && carrier->signal.address == signal.address &&
      carrier->signal.audience == signal.audience)
    return carrier;
  size_t number = (uintptr_t)map_get(&history->carrier_numbers, &signal, sizeof signal);
  if (!number && !adds) return NULL;
  if (!number) {
    number = 1 + VEC_PUSH(&history->carriers, (Carrier){.signal = signal});
    if (number == MOST_CARRIERS) history->is_full = true;
    *map_slot(&history->carrier_numbers, &signal, sizeof signal) = (void *)number;
  }
  *recent = (uint32_t)number;
  return &history->carriers.items[number - 1];
}

static uint32_t number_of(const History *history, const Carrier *carrier) {
  return (uint32_t)(carrier - history->carriers.items) + 1;
}

void history_send(History *history, Signal signal, const Release *release, Knowledge known) {
  if (history->is_full) return;
  Carrier *carrier = carrier_of(history, signal, true);
  Knowledge sent =
      add_release(history, release, number_of(history, carrier), known, carrier->carried);
  carrier->carried = sent;
  carrier->last = *release;
  WarpPast *warp = history->last_warp;
  add_milestone(history, &warp->sends, (Milestone){sent, release->time, release->lanes});
  if (release->block_before)
    add_milestone(history, &warp->block->sends,
                  (Milestone){sent, release->block_before, (PackedLanes)ALL_LANES});
}

// A release is sent as such, since a search knows short cuts to those.
void history_pass_on(History *history, Signal signal, Knowledge released) {
  if (!history_keeps(history, released) || history->is_full) return;
  const Node *node = history_node(history, released);
  if (node->warp && !node->carrier) {
    Release release = node_release(node);
    return history_send(history, signal, &release, node_part(node, released, 0));
  }
  Carrier *carrier = carrier_of(history, signal, true);
  if (plainly_includes(history, carrier->carried, released)) return;
  add_node(history, number_of(history, carrier), released, carrier->carried);
  carrier->carried = history->youngest;
}

Knowledge history_receive(History *history, Signal signal, Release *last) {
  const Carrier *carrier = carrier_of(history, signal, false);
  if (!carrier || !carrier->carried) return 0;
  if (last) *last = carrier->last;
  return carrier->carried;
}

uint64_t history_count(History *history, Signal signal, bool begins) {
  Carrier *carrier = carrier_of(history, signal, begins && !history->is_full);
  return carrier ? ++carrier->updates : 0;
}

uint64_t history_counted(History *history, Signal signal) {
  const Carrier *carrier = carrier_of(history, signal, false);
  return carrier ? carrier->updates : 0;
}
