// A reduction tree in shared memory that leaves a partial result behind, as one over 96 threads
// does. Many right kernels store what nothing reads, so the rule is narrow. In a *tree*, steps of
// the form `a[i] = a[i] op a[j]` take no value twice, which rules out scans and a warp's unrolled
// tail. And the value that is left must stand for fewer inputs than one that is used, which rules
// out the spare rows of a block that reduces several.
#include "gpu/ir/windows.h"
#include "gpu/observe/check/kernel/glance.h"
#include "gpu/observe/check/kernel/source.h"

typedef enum { ROLE_NONE, ROLE_TAKES, ROLE_JOINS, ROLE_JOINS_AND_KEEPS } TreeRole;

// What is stored at some offset.
typedef struct {
  uint32_t inputs; // that it stands for; 0 unless a step made it
  uint32_t site, offset;
  bool is_taken, is_read;
} Partial;

typedef struct {
  Partial *values;       // by offset
  uint32_t *taken;       // by thread: the inputs of what it is about to join
  Partial used, dropped; // the greatest of each
  uint64_t drops, size;
  const char *name;
  bool is_no_tree;
} Tree;

typedef struct {
  Inspection *inspection;
  uint8_t *roles; // by site
  Tree *trees;    // by shared variable
} Trees;

static bool is_shared_element(const Step *step, Op op) {
  return step && step->op == op && step->detail.access.window == SHARED_WINDOW &&
         step->detail.access.elements == 1;
}

// A maximum may be a choice between the two, which its comparison uses too.
static bool find_step(const Graph *graph, const Step *store, const uint32_t *uses, uint8_t *roles) {
  const Step *join = graph_step_of(graph, store->in[ACCESS_DATA]), *loads[2];
  if (!join || !op_is_lanewise(join->op) || join->in_count < 2) return false;
  bool chooses = join->op == OP_selp_u32 || join->op == OP_selp_u64;
  for (unsigned k = 0; k < 2; k++)
    if (!is_shared_element(loads[k] = graph_step_of(graph, join->in[k]), OP_LOAD) ||
        uses[join->in[k]] != 1U + chooses)
      return false;
  if (!steps_share_address(loads[0], store) && !steps_share_address(loads[1], store)) return false;
  roles[loads[0]->number] = roles[loads[1]->number] = ROLE_TAKES;
  roles[store->number] = uses[join->out[0]] > 1 ? ROLE_JOINS_AND_KEEPS : ROLE_JOINS;
  return true;
}

static void *begin(Inspection *inspection) {
  const Graph *graph = &inspection->launch->kernel->graph;
  Arena *arena = &inspection->arena;
  uint32_t *uses = ARENA_NEW(arena, uint32_t, graph->values.count);
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (phi, &run->phis)
      for (uint32_t k = 0; k < run->predecessor_count; k++) uses[phi->in[k]]++;
    VEC_FOR_EACH (step, &run->steps)
      for (unsigned k = 0; k < step->in_count; k++) uses[step->in[k]]++;
  }
  Trees all = {inspection, ARENA_NEW(arena, uint8_t, graph->info->site_count),
               ARENA_NEW(arena, Tree, graph->shared.count)};
  bool has_steps = false;
  FOR_EACH_STEP (step, graph) {
    if (is_shared_element(step, OP_STORE)) has_steps |= find_step(graph, step, uses, all.roles);
  }
  return has_steps ? arena_copy(arena, &all, sizeof all) : NULL;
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

static void on_access(void *self, const Access *access) {
  Trees *all = self;
  Inspection *inspection = all->inspection;
  Tree *tree = &all->trees[access->region->number];
  const Site *site = site_at(inspection, access->actor.site);
  TreeRole role = all->roles[access->actor.site];
  if (tree->is_no_tree || (!tree->values && role == ROLE_NONE)) return;
  if (!tree->values) {
    tree->size = access->region->size;
    tree->name = say_region(inspection, access->region, site->where);
    tree->values = ARENA_NEW(&inspection->arena, Partial, tree->size);
    tree->taken = ARENA_NEW(&inspection->arena, uint32_t, MAX_BLOCK_WARPS * WARP_SIZE);
  }
  FOR_EACH_LANE (lane, access->actor.lanes) {
    uint32_t offset = (uint32_t)access_offset(access, lane);
    uint32_t *taken = &tree->taken[access->actor.warp * WARP_SIZE + lane];
    Partial *value = &tree->values[offset];
    if (role == ROLE_TAKES) {
      tree->is_no_tree |= value->is_taken;
      value->is_taken = true;
      *taken += value->inputs ? value->inputs : 1;
      continue;
    }
    for (uint32_t i = 0; i < access->bytes; i++)
      (site->access == ACCESS_STORE ? retire : read_value)(tree, value + i);
    if (role == ROLE_NONE) continue;
    *value = (Partial){*taken, access->actor.site, offset, false, false};
    *taken = 0;
    if (role == ROLE_JOINS_AND_KEEPS) read_value(tree, value);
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
    if (tree->is_no_tree || tree->dropped.inputs < 2) continue;
    bool ends_early = tree->drops == 1 && tree->dropped.inputs == tree->used.inputs &&
                      tree->dropped.offset ==
                          tree->used.offset + site_at(all->inspection, tree->used.site)->bytes;
    if (ends_early || tree->dropped.inputs < tree->used.inputs)
      report(all->inspection, tree, ends_early);
  }
}

const GlanceCheck tree_check = {begin, on_access, end};
