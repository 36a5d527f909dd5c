#include "gpu/ir/analysis/edges.h"

void edges_index(Edges *edges, size_t node_count) {
  edges->node_count = (uint32_t)node_count;
  edges->starts = alloc_zeroed(node_count + 1, sizeof *edges->starts);
  edges->targets = alloc_zeroed(edges->pairs.count + 1, sizeof *edges->targets);
  VEC_FOR_EACH (pair, &edges->pairs) edges->starts[pair->from]++;
  for (size_t node = 0; node < node_count; node++) edges->starts[node + 1] += edges->starts[node];
  for (size_t i = edges->pairs.count; i-- > 0;)
    edges->targets[--edges->starts[edges->pairs.items[i].from]] = edges->pairs.items[i].to;
  VEC_FREE(&edges->pairs);
}

void edges_free(Edges *edges) {
  VEC_FREE(&edges->pending);
  free(edges->starts);
  free(edges->targets);
}

void edges_spread_from(Edges *edges, uint64_t *bits, uint32_t from) {
  VEC_PUSH(&edges->pending, from);
  while (edges->pending.count) {
    uint32_t node = edges->pending.items[--edges->pending.count];
    FOR_EACH_EDGE (to, edges, node) {
      if (!(bits[node] & ~bits[*to])) continue;
      bits[*to] |= bits[node];
      VEC_PUSH(&edges->pending, *to);
    }
  }
}

void edges_spread(Edges *edges, uint64_t *bits) {
  for (uint32_t node = 0; node < edges->node_count; node++)
    if (bits[node]) edges_spread_from(edges, bits, node);
}
