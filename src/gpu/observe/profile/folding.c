#include "gpu/observe/profile/folding.h"

// A card computes what is the same for the whole launch off the
// threads' path, and merges what follows from threadIdx or blockIdx alone into later instructions.
Site *fold_invariants(const Kernel *kernel) {
  const Graph *graph = &kernel->graph;
  Site *sites = alloc_zeroed(graph->info->site_count, sizeof *sites);
  bool *is_computed = alloc_zeroed(graph->values.count, sizeof *is_computed);
  unsigned folded = 0;
  FOR_EACH_STEP (step, graph) {
    Variation varies = kernel->varies[step->out[0]];
    bool stays = !op_is_lanewise(step->op) || step->site.flops || !is_invariant(varies) ||
                 varies == (VARIES_BY_THREAD | VARIES_BY_BLOCK);
    for (unsigned k = 0; k < step->in_count; k++) stays |= is_computed[step->in[k]];
    folded += step->site.folded;
    if (!stays) {
      folded += varies && step->site.unit == UNIT_INTEGER;
      continue;
    }
    for (unsigned k = 0; k < step->out_count; k++) is_computed[step->out[k]] = true;
    sites[step->number] = step->site;
    sites[step->number].folded = (uint16_t)(folded < UINT16_MAX ? folded : UINT16_MAX);
    folded = 0;
  }
  free(is_computed);
  return sites;
}

static bool is_logic(Op op) {
  return op == OP_and_u32 || op == OP_or_u32 || op == OP_xor_u32 || op == OP_not_u32;
}

static bool is_sum(Op op) { return op == OP_add_u32 || op == OP_sub_u32; }

// A card has one instruction for any logic on three operands, for a sum of three, and for a sum
// with a shifted operand.
static bool fits_into(const Graph *graph, const Step *part, const Step *whole) {
  bool shifts = part->op == OP_shl_u32 || part->op == OP_shr_u32 || part->op == OP_shr_s32;
  if (is_logic(whole->op)) return is_logic(part->op);
  return is_sum(whole->op) &&
         (is_sum(part->op) || (shifts && graph_is_constant(graph, part->in[1])));
}

static uint32_t *count_uses(const Graph *graph) {
  uint32_t *uses = alloc_zeroed(graph->values.count, sizeof *uses);
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (phi, &run->phis)
      for (uint32_t k = 0; k < run->predecessor_count; k++) uses[phi->in[k]]++;
    VEC_FOR_EACH (step, &run->steps)
      for (unsigned k = 0; k < step->in_count && step->site.unit != UNIT_NONE; k++)
        uses[step->in[k]]++;
  }
  return uses;
}

void find_joins(const Kernel *kernel, PlannedSite *planned) {
  const Graph *graph = &kernel->graph;
  uint32_t *uses = count_uses(graph);
  FOR_EACH_STEP (step, graph)
    for (unsigned k = 0; k < step->in_count && step->site.unit == UNIT_INTEGER; k++) {
      const Step *part = graph_step_of(graph, step->in[k]);
      if (!part || uses[step->in[k]] != 1 || part->site.unit != UNIT_INTEGER ||
          !fits_into(graph, part, step))
        continue;
      planned[part->number].joins_later = true;
      uses[step->out[0]] = 0; // it has no room to join another
      break;
    }
  free(uses);
}
