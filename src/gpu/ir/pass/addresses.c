// An access takes over the arithmetic of `base + index * scale + offset` from the steps before it.
#include "gpu/ir/analysis/affine.h"
#include "gpu/ir/pass/passes.h"
#include "gpu/ir/windows.h"

typedef struct {
  Graph *graph;
  const Variation *varies;
  const bool *feeds_phi; // by value
  Value zero;
} Fusion;

// Moves `other`, an operand of the step that computes an index, into the access itself.
static bool absorb(const Fusion *fusion, Step *access, Op op, Value other) {
  enum { LARGEST_SCALE = 1 << 24 };
  const Graph *graph = fusion->graph;
  AccessDetail *detail = &access->detail.access;
  bool constant = graph_is_constant(graph, other);
  uint64_t bits = graph_value(graph, other)->preset.bits;
  switch (op) {
  case OP_add_u64:
    if (constant && !is_generic_address(bits))
      detail->offset += bits * detail->scale;
    else if (!(fusion->varies[other] & ~VARIES_BY_BLOCK) && detail->scale == 1 &&
             graph_equals(graph, access->in[ACCESS_BASE], 0))
      access->in[ACCESS_BASE] = other;
    else
      return false;
    return true;
  case OP_shl_u64: bits = bits < 32 ? UINT64_C(1) << bits : 0; break;
  case OP_mul_lo_u64:
  case OP_mul_wide_s32:
  case OP_mul_wide_u32: break;
  default: return false;
  }
  if (!constant || !bits || bits > LARGEST_SCALE / detail->scale) return false;
  detail->scale *= (uint32_t)bits;
  return true;
}

// A phi's value should be dead by the time that its next one is computed, or they cannot share a
// register.
static bool would_outlive_its_trip(const Fusion *fusion, const Step *step, Value kept,
                                   uint32_t run) {
  return graph_phi_of(fusion->graph, kept) &&
         (fusion->feeds_phi[step->out[0]] || graph_value(fusion->graph, step->out[0])->run != run);
}

static bool fuse_once(const Fusion *fusion, uint32_t run, Step *access) {
  const Graph *graph = fusion->graph;
  const Step *step = graph_step_of(graph, access->in[ACCESS_INDEX]);
  if (!step || graph_value(graph, step->out[0])->width != WIDTH_64) return false;
  bool widens = step->op == OP_widen_s32 || step->op == OP_widen_u32;
  if (!widens && step->in_count != 2) return false;
  // A pointer comes first in a sum, so it becomes the base even if the index is uniform too.
  for (int kept = step->op == OP_add_u64 && !graph_is_constant(graph, step->in[1]); kept >= 0;
       kept--) {
    if (would_outlive_its_trip(fusion, step, step->in[kept], run)) continue;
    if (!widens && !absorb(fusion, access, step->op, step->in[1 - kept])) continue;
    access->in[ACCESS_INDEX] = step->in[kept];
    access->detail.access.signed_index = step->op == OP_widen_s32 || step->op == OP_mul_wide_s32;
    return true;
  }
  return false;
}

static void fuse_address(const Fusion *fusion, uint32_t run, Step *access) {
  enum { MOST_STEPS = 64 }; // or a pointer that moves on before each access would take long
  for (int i = 0; i < MOST_STEPS && fuse_once(fusion, run, access); i++) continue;
  Value index = access->in[ACCESS_INDEX];
  if (graph_value(fusion->graph, index)->width == WIDTH_64 &&
      absorb(fusion, access, OP_add_u64, index))
    access->in[ACCESS_INDEX] = fusion->zero;
  access->site.index_scale = access->detail.access.scale;
}

void fuse_addresses(Graph *graph) {
  Value zero = graph_constant(graph, WIDTH_32, 0);
  Variation *varies = analyze_variation(graph);
  bool *feeds_phi = alloc_zeroed(graph->values.count, sizeof *feeds_phi);
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (phi, &run->phis)
      for (uint32_t k = 0; k < run->predecessor_count; k++) feeds_phi[phi->in[k]] = true;
  }
  Fusion fusion = {graph, varies, feeds_phi, zero};
  for (uint32_t run = 0; run < graph->runs.count; run++)
    VEC_FOR_EACH (step, &graph_run(graph, run)->steps) {
      if (op_is_access(step->op)) fuse_address(&fusion, run, step);
    }
  free(varies);
  free(feeds_phi);
}
