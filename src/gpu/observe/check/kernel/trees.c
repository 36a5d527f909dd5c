// A reduction tree in shared memory that leaves a partial result behind, as one over 96 threads
// does. Many right kernels store what nothing reads, so the rule is narrow. The steps of a *tree*
// take no value twice, which rules out scans and a warp's unrolled tail. And the value that is left
// must stand for fewer inputs than one that is used, which rules out the spare rows of a block that
// reduces several.
#include "gpu/observe/check/kernel/glance.h"
#include "gpu/observe/check/kernel/source.h"
#include "gpu/observe/check/kernel/tree_steps.h"

// What is stored at some offset.
typedef struct {
  uint32_t inputs; // that it stands for; 0 unless a step made it
  uint32_t site, offset;
  bool is_taken, is_read;
} Partial;

// The step that a thread is in.
typedef struct {
  uint32_t store, inputs, taken;
  uint32_t own, other; // offsets
} Joining;

typedef struct {
  Partial *values; // by offset
  Joining *threads;
  Partial used, dropped; // the greatest of each
  uint64_t drops, size;
  const char *name;
  bool is_no_tree;
  bool has_registers, has_ended; // threads keep their own elements; a step has joined neighbours
} Tree;

typedef struct {
  Inspection *inspection;
  const TreeAccess *accesses; // by site
  Tree *trees;                // by shared variable
} Trees;

static void *begin(Inspection *inspection) {
  const Graph *graph = &inspection->launch->kernel->graph;
  Arena *arena = &inspection->arena;
  Trees all = {inspection, find_tree_steps(arena, graph),
               ARENA_NEW(arena, Tree, graph->shared.count)};
  return all.accesses ? arena_copy(arena, &all, sizeof all) : NULL;
}

static void retire(Tree *tree, Partial *value) {
  if (value->inputs && !value->is_taken && !value->is_read) {
    tree->drops++;
    if (value->inputs > tree->dropped.inputs) tree->dropped = *value;
  }
  *value = (Partial){0};
}

static void read_value(Tree *tree, Partial *value) {
  value->is_read = true;
  if (value->inputs > tree->used.inputs) tree->used = *value;
}

// The step is done with its second element, since its store may not come. Where threads keep their
// own, shuffles may finish the work unseen, unless the tree goes down to neighbours.
static void take_value(Tree *tree, Joining *step, const TreeAccess *part, uint32_t offset,
                       uint32_t bytes) {
  Partial *value = &tree->values[offset];
  tree->is_no_tree |= value->is_taken;
  value->is_taken = true;
  if (step->store != part->store || step->taken == 2) *step = (Joining){.store = part->store};
  step->inputs += value->inputs ? value->inputs : 1;
  *(part->role == TREE_TAKES_OWN ? &step->own : &step->other) = offset;
  if (++step->taken < 2) return;
  tree->values[step->own] = (Partial){step->inputs, part->store, step->own, false, false};
  bool is_last = step->other == step->own + bytes && step->inputs > 2;
  tree->has_ended |= is_last;
  tree->has_registers |= part->is_in_register;
  if (part->is_kept && (is_last || !part->is_in_register))
    read_value(tree, &tree->values[step->own]);
}

static void on_access(void *self, const Access *access) {
  Trees *all = self;
  Inspection *inspection = all->inspection;
  Tree *tree = &all->trees[access->region->number];
  const Site *site = site_at(inspection, access->actor.site);
  const TreeAccess *part = &all->accesses[access->actor.site];
  if (tree->is_no_tree || part->role == TREE_STORES || (!tree->values && !part->role)) return;
  if (!tree->values) {
    tree->size = access->region->size;
    tree->name = say_region(inspection, access->region, site->where);
    tree->values = ARENA_NEW(&inspection->arena, Partial, tree->size);
    tree->threads = ARENA_NEW(&inspection->arena, Joining, MAX_BLOCK_WARPS * WARP_SIZE);
  }
  FOR_EACH_LANE (lane, access->actor.lanes) {
    uint32_t offset = (uint32_t)access_offset(access, lane);
    if (part->role)
      take_value(tree, &tree->threads[access->actor.warp * WARP_SIZE + lane], part, offset,
                 access->bytes);
    for (uint32_t i = 0; !part->role && i < access->bytes; i++)
      (site->access == ACCESS_STORE ? retire : read_value)(tree, &tree->values[offset + i]);
  }
}

static void report(Inspection *inspection, const Tree *tree, bool ends_early) {
  const Site *site = site_at(inspection, tree->dropped.site);
  SourceLoc loop = source_loop_around(inspection, site->where);
  Finding finding = start_finding(inspection, FINDING_DROPPED_VALUE, tree->drops);
  finding.message = SAY(inspection, "a partial result in %s never reaches the total", tree->name);
  const char *left = SAY(inspection, "element %u, which stands for %u values, is never read again",
                         tree->dropped.offset / site->bytes, tree->dropped.inputs);
  if (!is_same_line(loop, site->where))
    add_location(&finding, loop,
                 ends_early ? "this loop ends one step early" : "these steps leave it out");
  add_location(&finding, site->where, left);
  add_note(&finding,
           SAY(inspection, "the total that is used stands for only %u", tree->used.inputs));
  finding.help = ends_early ? "the last step has a distance of 1: go on while `s > 0`"
                            : "halving an odd count drops an element: use a power of two, padded "
                              "with neutral values such as 0, or round each half up and guard the "
                              "second index";
  channel_finding(&finding);
}

static void end(void *self) {
  Trees *all = self;
  for (size_t i = 0; i < all->inspection->launch->kernel->graph.shared.count; i++) {
    Tree *tree = &all->trees[i];
    for (uint64_t offset = 0; offset < tree->size; offset++) retire(tree, &tree->values[offset]);
    if (tree->is_no_tree || !tree->drops || (tree->has_registers && !tree->has_ended)) continue;
    bool ends_early = tree->drops == 1 && tree->dropped.inputs == tree->used.inputs &&
                      tree->dropped.offset ==
                          tree->used.offset + site_at(all->inspection, tree->used.site)->bytes;
    if (ends_early || tree->dropped.inputs < tree->used.inputs)
      report(all->inspection, tree, ends_early);
  }
}

const GlanceCheck tree_check = {begin, on_access, end};
