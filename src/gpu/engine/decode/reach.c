// Finds which allocations a kernel's accesses can reach, so that the race detector may ignore those
// in which no race is possible.
#include "gpu/engine/decode/graph.h"
#include "gpu/memory/address.h"

// Which pointers can an address be derived from? Each root, a 64-bit parameter or a variable's
// address, has a bit, which flows from the inputs of every step to its outputs.
enum { MAX_ROOTS = 63 };
#define UNKNOWN_ROOT (UINT64_C(1) << MAX_ROOTS)

static bool is_root(const ValueInfo *info) {
  if (!info->is_preset || info->width != WIDTH_64 || !info->uses) return false;
  uint64_t bits = info->preset.bits;
  return info->preset.kind == PRESET_PARAMETER || (bits >= SHARED_WINDOW && bits <= INT64_MAX);
}

static bool spread_roots(const Graph *graph, const Step *step, uint64_t *roots) {
  uint64_t from = 0;
  bool changed = false, lanewise = op_is_lanewise(step->op);
  for (unsigned k = 0; lanewise && k < step->in_count; k++) from |= roots[step->in[k]];
  for (unsigned k = 0; k < step->out_count; k++) {
    if (graph_value(graph, step->out[k])->width != WIDTH_64) continue;
    uint64_t added = lanewise && step->op != OP_pack_u32 ? from : UNKNOWN_ROOT;
    changed |= (added & ~roots[step->out[k]]) != 0;
    roots[step->out[k]] |= added;
  }
  return changed;
}

static Reach reach_of(const Graph *graph, const Preset *presets, uint64_t roots) {
  Preset *chosen = ARENA_NEW(graph->arena, Preset, (size_t)__builtin_popcountll(roots));
  Reach reach = {.roots = chosen, .anywhere = roots & UNKNOWN_ROOT};
  for (unsigned i = 0; i < MAX_ROOTS; i++)
    if (roots >> i & 1) chosen[reach.root_count++] = presets[i];
  return reach;
}

// Returns the roots of each value, and the preset of each root.
static uint64_t *find_roots(const Graph *graph, Preset presets[MAX_ROOTS]) {
  uint64_t *roots = alloc_zeroed(graph->values.count, sizeof *roots);
  unsigned count = 0;
  for (Value value = 0; value < graph->values.count; value++) {
    if (!is_root(graph_value(graph, value))) continue;
    roots[value] = UINT64_C(1) << count;
    if (count < MAX_ROOTS) presets[count++] = graph_value(graph, value)->preset;
  }
  for (bool changed = true; changed;) {
    changed = false;
    VEC_FOR_EACH (run, &graph->runs) {
      VEC_FOR_EACH (step, &run->steps) changed |= spread_roots(graph, step, roots);
    }
  }
  return roots;
}

static bool is_along_x(const Graph *graph, Value value, PresetKind kind) {
  const Step *step = graph_definition(graph, value);
  if (step && step->op == OP_widen_u32) value = step->in[0];
  const ValueInfo *info = graph_value(graph, value);
  return info->is_preset && info->preset.kind == kind && info->preset.bits == 0;
}

static bool multiplies_block_by_size(const Graph *graph, const Step *step) {
  for (unsigned k = 0; k < 2; k++)
    if (is_along_x(graph, step->in[k], PRESET_BLOCK_INDEX) &&
        is_along_x(graph, step->in[1 - k], PRESET_BLOCK_DIM))
      return true;
  return false;
}

// blockIdx.x * blockDim.x + threadIdx.x
static bool is_thread_number(const Graph *graph, Value value) {
  const Step *sum = graph_definition(graph, value);
  if (!sum) return false;
  if (sum->op == OP_mad_lo_u32)
    return multiplies_block_by_size(graph, sum) &&
           is_along_x(graph, sum->in[2], PRESET_THREAD_INDEX);
  for (unsigned k = 0; k < 2 && (sum->op == OP_add_u32 || sum->op == OP_add_u64); k++) {
    const Step *product = graph_definition(graph, sum->in[k]);
    if (product && (product->op == OP_mul_lo_u32 || product->op == OP_mul_wide_u32) &&
        multiplies_block_by_size(graph, product) &&
        is_along_x(graph, sum->in[1 - k], PRESET_THREAD_INDEX))
      return true;
  }
  return false;
}

// Whether the access stays inside `root[thread number]`, and takes the elements to be of the same
// size as the others from that root do.
static bool stays_in_own_element(const Graph *graph, const Step *step, uint64_t from,
                                 uint32_t sizes[MAX_ROOTS]) {
  const AccessDetail *detail = &step->detail.access;
  if (from & UNKNOWN_ROOT || !is_root(graph_value(graph, step->in[ACCESS_BASE])) ||
      !is_thread_number(graph, step->in[ACCESS_INDEX]) || detail->offset >= detail->scale ||
      detail->offset + step->site.bytes > detail->scale)
    return false;
  uint32_t *size = &sizes[__builtin_ctzll(from)];
  if (!*size) *size = detail->scale;
  return *size == detail->scale;
}

void find_reaches(Graph *graph) {
  Preset presets[MAX_ROOTS];
  uint32_t element_bytes[MAX_ROOTS] = {0};
  uint64_t *roots = find_roots(graph, presets), written = 0, plain = 0, own = 0, others = 0;
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (step, &run->steps) {
      if (!op_is_access(step->op) || step->detail.access.window) continue;
      uint64_t from = roots[step->in[ACCESS_INDEX]] | roots[step->in[ACCESS_BASE]];
      if (!from) from = UNKNOWN_ROOT;
      if (step->op != OP_LOAD) written |= from;
      if (step->site.order == ORDER_WEAK || step->site.scope == SCOPE_BLOCK) plain |= from;
      *(stays_in_own_element(graph, step, from, element_bytes) ? &own : &others) |= from;
    }
  }
  graph->kernel->writes = reach_of(graph, presets, written);
  graph->kernel->plain_accesses = reach_of(graph, presets, plain);
  graph->kernel->own_elements = reach_of(graph, presets, own);
  graph->kernel->other_elements = reach_of(graph, presets, others);
  free(roots);
}
