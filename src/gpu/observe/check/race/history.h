// The inside of a History: knowledge.c builds the graph, and search.c answers questions about it.
#pragma once
#include <stdatomic.h>

#include "base/map.h"
#include "base/vec.h"
#include "gpu/observe/check/race/knowledge.h"

enum {
  CHUNK_NODES = 1024,
  WINDOW_NODES = 1 << 21,
  RECENT_CARRIERS = 1 << 12,
  PAGE_BLOCKS = 1 << 9
};

// A Knowledge is the number of a node, in order of creation. It knows its own release, if it has
// one, and all that its parts know.
typedef struct {
  uint32_t parts_back[2]; // by how much they are older, or 0
  uint32_t search;        // the last that reached it
  uint32_t carrier;       // 1 + the number of the one that it was sent to, or 0
  struct WarpPast *warp;  // of its release, or NULL
  Time block_before, warp_before, time;
  PackedLanes lanes;
} Node;

// What a signal carries. Each node that was sent to it knows all the earlier ones.
typedef struct {
  Signal signal;
  Release last;
  uint64_t updates;
  Knowledge carried;
  Knowledge reached; // the youngest of those nodes, by the search with this number:
  uint64_t search;
} Carrier;

// No node of the list before this one covers `time` or a later time.
typedef struct {
  Knowledge node;
  Time time;
  PackedLanes lanes;
} Milestone;
typedef VEC(Milestone) Milestones;

typedef struct {
  uint32_t number;
  Time released_before; // the most that any release has as its `block_before`
  Milestones releases;  // by `time`
  Milestones sends;     // by `block_before`
  struct WarpPast *warps;
  Time known_before; // by the search with this number:
  uint64_t search;
} BlockPast;

typedef struct WarpPast {
  BlockPast *block;
  struct WarpPast *next; // of its block
  uint32_t number;
  Time released_before;
  Milestones sends;   // by `time`
  Time *known_before; // for each lane, by the search with this number:
  uint64_t search;
  // What the last long search found, and where. The next asker often knows the last.
  Knowledge found_in;
  Release found;
} WarpPast;

struct History {
  _Atomic bool is_locked;
  _Atomic bool is_full;
  Arena arena;
  VEC(Node *) chunks; // a ring of WINDOW_NODES
  Knowledge youngest;
  Map carrier_numbers; // from a Signal to a Node's `carrier`
  VEC(Carrier) carriers;
  uint32_t recent_carriers[RECENT_CARRIERS]; // their numbers, by a hash of the signal
  VEC(BlockPast **) block_pages; // each NULL, or PAGE_BLOCKS pointers by the blocks' numbers
  VEC(BlockPast *) blocks;
  WarpPast *last_warp; // that released
  size_t warp_count;
  // The search goes from young to old, and is kept for the next question about the same knowledge.
  Knowledge root;
  uint64_t search;
  VEC(Knowledge) frontier; // a heap, youngest first
};

static inline bool history_keeps(const History *history, Knowledge knowledge) {
  return knowledge && history->youngest - knowledge < WINDOW_NODES;
}

// The history keeps it.
static inline Node *history_node(const History *history, Knowledge knowledge) {
  return history->chunks.items[knowledge % WINDOW_NODES / CHUNK_NODES] + knowledge % CHUNK_NODES;
}

static inline Knowledge node_part(const Node *node, Knowledge own, int part) {
  return node->parts_back[part] ? own - node->parts_back[part] : 0;
}

// The node has one.
static inline Release node_release(const Node *node) {
  return (Release){node->warp->block->number, node->warp->number, node->block_before,
                   node->warp_before,         node->lanes,        node->time};
}

// NULL if the block has released nothing.
BlockPast *history_block(History *history, uint32_t number);
// Made when first asked for.
WarpPast *history_warp(History *history, BlockPast *block, uint32_t number);
