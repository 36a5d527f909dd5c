// An H100 puts the variables of one function in the order of their declarations.
#include "gpu/ir/analysis/placement.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "gpu/ir/analysis/edges.h"
#include "gpu/ir/windows.h"

enum { MOST_FOLLOWED = 64 };

// The symbol of a function's variable is _ZZ, the function, E, and the name after its length. This
// counts up to the E, and gives 0 for any other variable.
static size_t scope_length(const SharedVariable *variable) {
  const char *symbol = variable->declared->name, *end = symbol;
  if (!text_starts_with(symbol, "_ZZ")) return 0;
  char name[256];
  snprintf(name, sizeof name, "E%zu%s", strlen(variable->name), variable->name);
  for (const char *found = symbol; (found = strstr(found + 1, name));) end = found;
  return (size_t)(end - symbol);
}

static bool share_function(const SharedVariable *a, const SharedVariable *b) {
  size_t length = scope_length(a);
  return length && length == scope_length(b) &&
         !strncmp(a->declared->name, b->declared->name, length);
}

// nvcc aligns a variable for any access that it knows to be at its very start.
static void find_alignments(const Graph *graph, uint32_t *alignments) {
  for (size_t i = 1; i < graph->shared.count; i++)
    alignments[i] = graph->shared.items[i].declared->alignment;
  FOR_EACH_STEP (step, graph) {
    const AccessDetail *detail = &step->detail.access;
    if (!op_is_access(step->op) || !detail->may_be_shared) continue;
    Value index = step->in[ACCESS_INDEX], base = step->in[ACCESS_BASE];
    if (!graph_is_constant(graph, index) || !graph_is_constant(graph, base)) continue;
    uint32_t address = (uint32_t)(graph_value(graph, index)->preset.bits * detail->scale +
                                  graph_value(graph, base)->preset.bits + detail->offset);
    uint32_t i = address / SHARED_SPACING - 1;
    if (address % SHARED_SPACING == 0 && i < graph->shared.count &&
        step->site.bytes > alignments[i])
      alignments[i] = step->site.bytes;
  }
}

static SharedPlace place_variable(const Graph *graph, const SharedVariable *own,
                                  const uint32_t *alignments) {
  SharedPlace place = {.granule = WIDEST_ACCESS};
  VEC(const SharedVariable *) before = {0};
  VEC_FOR_EACH (other, &graph->shared) {
    if (!other->declared || other == own) continue;
    if (share_function(own, other)) {
      if (other->declared->index > own->declared->index) continue;
      size_t at = VEC_PUSH(&before, other);
      for (; at && before.items[at - 1]->declared->index > other->declared->index; at--)
        before.items[at] = before.items[at - 1];
      before.items[at] = other;
    } else if (other->bytes % place.granule) {
      place.granule = other->bytes & -other->bytes;
      place.culprit = other->name;
    }
  }
  VEC_FOR_EACH (other, &before) {
    place.offset = (uint32_t)align_up(place.offset, alignments[*other - graph->shared.items]) +
                   (*other)->bytes;
    if ((*other)->bytes % WIDEST_ACCESS) place.culprit = (*other)->name;
  }
  VEC_FREE(&before);
  uint32_t alignment = alignments[own - graph->shared.items];
  place.offset = (uint32_t)align_up(place.offset, alignment);
  if (place.granule < alignment) place.granule = alignment;
  return place;
}

static uint32_t sure_alignment(SharedPlace place) {
  uint32_t both = place.offset | place.granule;
  return both & -both;
}

// A bit for the variable that a constant points into, or near.
static uint64_t pointed_at(uint64_t bits) {
  enum { NEAR = 1 << 18 };
  uint32_t address = (uint32_t)bits + NEAR, index = address / SHARED_SPACING - 1;
  return address % SHARED_SPACING < 2 * NEAR && index < MOST_FOLLOWED ? UINT64_C(1) << index : 0;
}

// By value: the variables that it may be derived from.
static uint64_t *follow_addresses(const Graph *graph) {
  uint64_t *sources = alloc_zeroed(graph->values.count, sizeof *sources);
  Edges flow = {0};
  for (Value value = 0; value < graph->values.count; value++)
    if (graph_is_constant(graph, value))
      sources[value] = pointed_at(graph_value(graph, value)->preset.bits);
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (phi, &run->phis)
      for (uint32_t k = 0; k < run->predecessor_count; k++) edges_add(&flow, phi->in[k], phi->out);
    VEC_FOR_EACH (step, &run->steps)
      for (unsigned k = 0; k < step->in_count && op_is_lanewise(step->op); k++)
        if (op_row(step->op)->result != WIDTH_PREDICATE)
          edges_add(&flow, step->in[k], step->out[0]);
  }
  edges_index(&flow, graph->values.count);
  edges_spread(&flow, sources);
  edges_free(&flow);
  return sources;
}

static bool takes_low_bits(const Graph *graph, const Step *step) {
  bool masks = step->op == OP_and_u32 || step->op == OP_and_u64;
  return masks && !(graph_is_constant(graph, step->in[1]) &&
                    (uint32_t)graph_value(graph, step->in[1])->preset.bits == UINT32_MAX);
}

// The variables that an access reaches which is wider than their alignment. Code that looks at an
// address's low bits adapts to them, so its variables are left out.
static uint64_t find_endangered(const Graph *graph, const SharedPlace *places) {
  uint64_t *sources = follow_addresses(graph), endangered = 0, inspected = 0, stored = 0;
  FOR_EACH_STEP (step, graph) {
    if (takes_low_bits(graph, step)) inspected |= sources[step->in[0]];
    if (step->op == OP_STORE) stored |= sources[step->in[ACCESS_DATA]];
  }
  VEC_FOR_EACH (run, &graph->runs)
    VEC_FOR_EACH (step, &run->steps) {
      if (!op_is_access(step->op) || !step->detail.access.may_be_shared) continue;
      uint64_t reached = sources[step->in[ACCESS_INDEX]] | sources[step->in[ACCESS_BASE]] |
                         pointed_at(step->detail.access.offset) |
                         (step->detail.access.window ? 0 : stored);
      for (size_t i = 1; i < graph->shared.count && i < MOST_FOLLOWED; i++)
        if (step->site.bytes > sure_alignment(places[i])) endangered |= reached & UINT64_C(1) << i;
    }
  free(sources);
  return endangered & ~inspected;
}

const SharedPlace *analyze_placement(const Graph *graph) {
  size_t count = graph->shared.count;
  if (count <= 2) return NULL;
  SharedPlace *places = ARENA_NEW(graph->lasting, SharedPlace, count);
  uint32_t alignments[MAX_SHARED_VARIABLES] = {0};
  find_alignments(graph, alignments);
  bool is_any_shifted = false;
  for (size_t i = 1; i < count; i++) {
    places[i] = place_variable(graph, &graph->shared.items[i], alignments);
    is_any_shifted |= sure_alignment(places[i]) < WIDEST_ACCESS;
  }
  uint64_t endangered = is_any_shifted ? find_endangered(graph, places) : 0;
  for (size_t i = 1; i < count; i++)
    if (i >= MOST_FOLLOWED || !(endangered >> i & 1)) places[i].granule = 0;
  return endangered ? places : NULL;
}
