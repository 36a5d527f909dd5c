// Edges between numbered nodes, such as values or runs: pairs come in, and each node's neighbours
// come out. Facts spread along them in time that is linear in their number.
#pragma once
#include <stdint.h>

#include "base/vec.h"

typedef struct {
  uint32_t from, to;
} NodePair;

// A zeroed one is empty.
typedef struct {
  VEC(NodePair) pairs;
  uint32_t *starts, *targets; // after edges_index
  uint32_t node_count;
  VEC(uint32_t) pending;
} Edges;

static inline void edges_add(Edges *edges, uint32_t from, uint32_t to) {
  VEC_PUSH(&edges->pairs, (NodePair){from, to});
}

// To be called once, after the last edges_add. A node's neighbours keep their order.
void edges_index(Edges *edges, size_t node_count);
void edges_free(Edges *edges);

// Declares `to` as a pointer to each neighbour in turn.
#define FOR_EACH_EDGE(to, edges, from)                                                             \
  for (const uint32_t *to = (edges)->targets + (edges)->starts[from],                              \
                      *to##_end = (edges)->targets + (edges)->starts[(from) + 1];                  \
       to < to##_end; to++)

// Gives every node that `from` leads to the bits that `from` has.
void edges_spread_from(Edges *edges, uint64_t *bits, uint32_t from);
// The same from every node.
void edges_spread(Edges *edges, uint64_t *bits);
