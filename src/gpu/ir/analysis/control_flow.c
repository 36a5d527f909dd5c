#include "gpu/ir/analysis/control_flow.h"

#include "gpu/ir/analysis/edges.h"

// Lengauer and Tarjan's dominators, in the simple form. Nodes go by their order in a depth-first
// search, from 1; 0 is none.
typedef struct {
  uint32_t run, parent;
  uint32_t semi, dominator;
  uint32_t ancestor, label;     // in the forest of the nodes that are done
  uint32_t bucket, bucket_next; // lists of the nodes that share a semidominator
  uint32_t size, used;          // of its subtree, and how much of that has been placed
} SearchNode;

typedef struct {
  VEC(SearchNode) nodes;
  uint32_t *numbers; // by run
  VEC(uint32_t) path;
} DominatorSearch;

static void number_depth_first(DominatorSearch *search, const Edges *forward, uint32_t root) {
  VEC(NodePair) pending = {0};
  VEC_PUSH(&search->nodes, (SearchNode){0});
  VEC_PUSH(&pending, (NodePair){0, root});
  while (pending.count) {
    NodePair edge = pending.items[--pending.count];
    if (search->numbers[edge.to]) continue;
    uint32_t number = search->numbers[edge.to] = (uint32_t)search->nodes.count;
    VEC_PUSH(&search->nodes,
             (SearchNode){.run = edge.to, .parent = edge.from, .semi = number, .label = number});
    FOR_EACH_EDGE (to, forward, edge.to) VEC_PUSH(&pending, (NodePair){number, *to});
  }
  VEC_FREE(&pending);
}

// The node with the lowest semidominator on the way up the forest. The way is shortened.
static uint32_t lowest_above(DominatorSearch *search, uint32_t start) {
  SearchNode *nodes = search->nodes.items;
  for (uint32_t n = start; nodes[nodes[n].ancestor].ancestor; n = nodes[n].ancestor)
    VEC_PUSH(&search->path, n);
  while (search->path.count) {
    SearchNode *node = &nodes[search->path.items[--search->path.count]];
    const SearchNode *above = &nodes[node->ancestor];
    if (nodes[above->label].semi < nodes[node->label].semi) node->label = above->label;
    node->ancestor = above->ancestor;
  }
  return nodes[start].label;
}

static void find_dominators(DominatorSearch *search, const Edges *backward) {
  SearchNode *nodes = search->nodes.items;
  for (uint32_t n = (uint32_t)search->nodes.count - 1; n > 1; n--) {
    SearchNode *node = &nodes[n], *parent = &nodes[node->parent];
    FOR_EACH_EDGE (from, backward, node->run) {
      if (!search->numbers[*from]) continue;
      uint32_t semi = nodes[lowest_above(search, search->numbers[*from])].semi;
      if (semi < node->semi) node->semi = semi;
    }
    node->bucket_next = nodes[node->semi].bucket;
    nodes[node->semi].bucket = n;
    node->ancestor = node->parent;
    for (uint32_t other = parent->bucket; other; other = nodes[other].bucket_next) {
      uint32_t lowest = lowest_above(search, other);
      nodes[other].dominator = nodes[lowest].semi < nodes[other].semi ? lowest : node->parent;
    }
    parent->bucket = 0;
  }
  for (SearchNode *node = nodes + 2; node < nodes + search->nodes.count; node++)
    if (node->dominator != node->semi) node->dominator = nodes[node->dominator].dominator;
}

// Node `root` stands above all the runs. Returns a TreeNode for each; zeros for one out of reach.
static TreeNode *dominator_tree(const Edges *forward, const Edges *backward, uint32_t root) {
  DominatorSearch search = {.numbers = alloc_zeroed(root + 1, sizeof(uint32_t))};
  number_depth_first(&search, forward, root);
  find_dominators(&search, backward);
  SearchNode *nodes = search.nodes.items;
  for (size_t n = search.nodes.count - 1; n > 1; n--)
    nodes[nodes[n].dominator].size += ++nodes[n].size;
  TreeNode *tree = alloc_zeroed(root + 1, sizeof *tree);
  for (uint32_t run = 0; run < root; run++) tree[run].parent = NO_RUN;
  for (SearchNode *node = nodes + 2; node < nodes + search.nodes.count; node++) {
    SearchNode *above = &nodes[node->dominator];
    uint32_t begin = tree[above->run].begin + 1 + above->used;
    above->used += node->size;
    tree[node->run] =
        (TreeNode){above->run == root ? NO_RUN : above->run, begin, begin + node->size};
  }
  VEC_FREE(&search.nodes);
  VEC_FREE(&search.path);
  free(search.numbers);
  return tree;
}

static void add_both_ways(Edges *forward, Edges *backward, uint32_t from, uint32_t to) {
  edges_add(forward, from, to);
  edges_add(backward, to, from);
}

// One more node leads to every entry, and every run that ends a thread or a function leads to it.
static void find_predecessors_and_trees(Graph *graph) {
  uint32_t outside = (uint32_t)graph->runs.count, successors[2];
  Edges forward = {0}, backward = {0};
  for (uint32_t run = 0; run < outside; run++) {
    unsigned count = run_successors(graph_run(graph, run), successors);
    for (unsigned k = 0; k < count; k++) add_both_ways(&forward, &backward, run, successors[k]);
    if (!count) add_both_ways(&forward, &backward, run, outside);
  }
  VEC_FOR_EACH (function, &graph->functions)
    add_both_ways(&forward, &backward, outside, function->entry);
  edges_index(&forward, outside + 1);
  edges_index(&backward, outside + 1);
  TreeNode *dominators = dominator_tree(&forward, &backward, outside);
  TreeNode *post_dominators = dominator_tree(&backward, &forward, outside);
  const uint32_t *sources =
      arena_copy(&graph->arena, backward.targets, backward.starts[outside] * sizeof(uint32_t));
  for (uint32_t r = 0; r < outside; r++) {
    Run *run = graph_run(graph, r);
    run->dominators = dominators[r];
    run->post_dominators = post_dominators[r];
    run->predecessors = sources + backward.starts[r];
    run->predecessor_count =
        *run->predecessors == outside ? 0 : backward.starts[r + 1] - backward.starts[r];
  }
  free(dominators);
  free(post_dominators);
  edges_free(&forward);
  edges_free(&backward);
}

// The order has put each loop in one piece, so a loop is what an edge goes back over.
static void find_loops(Graph *graph) {
  uint32_t open = NO_LOOP;
  for (uint32_t r = 0; r < graph->runs.count; r++) {
    Run *run = graph_run(graph, r);
    while (open != NO_LOOP && graph->loops.items[open].latch < r)
      open = graph->loops.items[open].parent;
    if (run->predecessor_count && run->predecessors[run->predecessor_count - 1] >= r) {
      Loop loop = {.head = r, .latch = run->predecessors[run->predecessor_count - 1]};
      loop.parent = open;
      loop.depth = 1 + (open == NO_LOOP ? 0 : graph->loops.items[open].depth);
      loop.is_natural = run_dominates(graph, r, loop.latch);
      open = (uint32_t)VEC_PUSH(&graph->loops, loop);
    }
    run->loop = open;
  }
}

void analyze_control_flow(Graph *graph) {
  find_predecessors_and_trees(graph);
  find_loops(graph);
}

static int by_number(const void *left, const void *right) {
  uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
  return (a > b) - (a < b);
}

uint32_t run_predecessor_index(const Run *to, uint32_t from) {
  const uint32_t *found =
      bsearch(&from, to->predecessors, to->predecessor_count, sizeof from, by_number);
  return found ? (uint32_t)(found - to->predecessors) : to->predecessor_count;
}

bool is_defined_before(const Graph *graph, Value value, uint32_t run, uint32_t index) {
  const ValueInfo *info = graph_value(graph, value);
  if (info->definer <= DEFINED_AS_PRESET) return info->definer == DEFINED_AS_PRESET;
  if (info->run != run) return run_dominates(graph, info->run, run);
  return info->definer == DEFINED_BY_PHI || info->index < index;
}
