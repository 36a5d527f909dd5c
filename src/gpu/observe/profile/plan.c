// Most PTX instructions are one instruction of the card. The table has those that become many.
#include "gpu/observe/profile/plan.h"

#include <string.h>

#include "base/text.h"
#include "gpu/engine/kernel.h"
#include "gpu/observe/profile/overlap.h"

typedef struct {
  const char *names; // separated by spaces
  uint16_t single_issue, double_issue, double_fp64;
  uint8_t special;
} Expansion;

// The first eight rows follow the fp32 and fp64 timings of tests/oracle/timing/parts.csv.
static const Expansion expansions[] = {
    {"div", 16, 28, 9, 1},
    {"sqrt rcp rsqrt", 11, 28, 9, 1},
    {"sin cos sinpi cospi", 30, 64, 16, 1},
    {"exp exp2 exp10", 10, 40, 16, 1},
    {"log log2 log10 log1p expm1", 28, 100, 30, 1},
    {"pow", 55, 260, 90, 2},
    {"tanh sinh cosh", 20, 80, 25, 2},
    {"ldexp ilogb logb nextafter", 8, 12, 3, 0},
};
static const Expansion other_function = {"", 40, 100, 40, 2};

// What a 64-bit division takes beyond those that Site.folded counts, and printf or malloc.
enum { WIDE_DIVISION = 80, SYSTEM_CALL = 500 };
// About how many cycles an `mma.sync` keeps its scheduler's tensor core busy.
enum { TENSOR_PRODUCT = 6 };
// nvcc unrolls a loop that only loads and computes until about so many loads are under way.
enum { UNROLLED_LOADS = 16, FEWEST_UNROLLED_LOADS = 4 };

static bool is_among(const char *names, const char *name, size_t length) {
  for (const char *next = names; *next; next += strspn(next, " ")) {
    size_t next_length = strcspn(next, " ");
    if (next_length == length && !strncmp(next, name, length)) return true;
    next += next_length;
  }
  return false;
}

static bool opcode_is(const Site *site, const char *names) {
  return is_among(names, site->spelling, strcspn(site->spelling, "."));
}

static bool has_modifier(const Site *site, const char *modifier) {
  return strstr(site->spelling, modifier) != NULL;
}

static Cost expand(const char *name, size_t length, bool is_double) {
  const Expansion *row = &other_function;
  for (size_t i = 0; i < COUNT_OF(expansions); i++)
    if (is_among(expansions[i].names, name, length)) row = &expansions[i];
  if (is_double)
    return (Cost){.issue = row->double_issue, .fp64 = row->double_fp64, .special = row->special};
  return (Cost){
      .issue = row->single_issue, .fp32 = (float)row->single_issue / 2, .special = row->special};
}

static Cost library_cost(const Site *site) {
  static const char prefix[] = "__warplab_";
  const char *name = site->spelling;
  if (!text_starts_with(name, prefix)) return (Cost){.issue = SYSTEM_CALL};
  name += strlen(prefix);
  bool is_single = name[strlen(name) - 1] == 'f' && strcmp(name, "erf") != 0;
  return expand(name, strlen(name) - is_single, !is_single);
}

static Cost special_cost(const Site *site) {
  bool is_double = has_modifier(site, ".f64");
  if (opcode_is(site, "div sqrt rcp rsqrt") && (is_double || !has_modifier(site, ".approx")))
    return expand(site->spelling, strcspn(site->spelling, "."), is_double);
  return (Cost){.issue = 1, .special = 1, .fp64 = is_double};
}

// Integer products run in the floating-point pipe, and wide ones take several instructions.
static Cost integer_cost(const Site *site) {
  bool is_wide = has_modifier(site, "64");
  if (is_wide && opcode_is(site, "div rem"))
    return (Cost){.issue = site->folded > 4 ? WIDE_DIVISION : 8};
  if (opcode_is(site, "mul mad")) return (Cost){.issue = is_wide ? 4 : 1, .fp32 = is_wide ? 4 : 1};
  float count = is_wide && opcode_is(site, "and or xor shr setp selp") ? 2 : 1;
  return (Cost){.issue = count, .integer = count};
}

static Cost unit_cost(const Site *site) {
  switch ((Unit)site->unit) {
  case UNIT_NONE: return (Cost){0};
  case UNIT_INTEGER: return integer_cost(site);
  case UNIT_FP32: return (Cost){.issue = 1, .fp32 = 1};
  case UNIT_FP64: return (Cost){.issue = 1, .fp64 = 1};
  case UNIT_SPECIAL: return special_cost(site);
  case UNIT_LIBRARY: return library_cost(site);
  case UNIT_TENSOR: return (Cost){.issue = TENSOR_PRODUCT};
  case UNIT_WARP:
  case UNIT_BARRIER: return (Cost){.issue = 1, .l1 = 1};
  case UNIT_MEMORY:
  case UNIT_FENCE:
  case UNIT_BRANCH: break;
  }
  return (Cost){.issue = 1};
}

static Cost site_cost(const Site *site, bool lengthens_chain, const DeviceSpeed *speed) {
  Cost cost = unit_cost(site);
  // What expands to many instructions is a chain of its own.
  bool waits = lengthens_chain || cost.issue > 4;
  double cycles = (cost.issue + cost.fp64 + cost.special) *
                  (waits ? speed->dependent_cycles : speed->independent_cycles);
  cycles += site->folded * (speed->dependent_cycles + speed->independent_cycles) / 2;
  cost.issue += site->folded;
  cost.integer += (float)site->folded / 2;
  if (site->unit == UNIT_WARP && opcode_is(site, "shfl")) cycles += speed->l1_cycles;
  if (site->unit == UNIT_BARRIER) cycles += speed->barrier_cycles;
  if (site->unit == UNIT_FENCE) cycles += speed->l2_cycles;
  cost.cycles = (float)cycles;
  if (site->unit == UNIT_TENSOR)
    cost.tensor_flops = site->flops;
  else
    *(site->is_double ? &cost.fp64_flops : &cost.fp32_flops) = site->flops;
  return cost;
}

// A loop that only loads and computes shows as a run with one group of several loads.
static void group_loads(const Site *sites, PlannedSite *planned, uint32_t count,
                        const DeviceSpeed *speed) {
  PlannedSite *leader = NULL;
  unsigned loads = 0;
  bool streams = true;
  for (uint32_t i = 0; i < count; i++) {
    if (sites[i].unit != UNIT_MEMORY) continue;
    streams &= sites[i].access == ACCESS_LOAD;
    loads++;
    if (sites[i].access != ACCESS_LOAD || planned[i].overlaps_earlier_load) continue;
    streams &= !leader;
    leader = &planned[i];
    leader->group_turns = 1;
    leader->cost.cycles += (float)speed->l1_cycles;
  }
  if (leader && streams && loads >= FEWEST_UNROLLED_LOADS && loads < UNROLLED_LOADS)
    leader->group_turns = (uint8_t)(UNROLLED_LOADS / loads);
}

static void plan_run(const Site *sites, PlannedSite *planned, uint32_t count,
                     const DeviceSpeed *speed) {
  for (uint32_t i = 0; i < count; i++)
    planned[i].cost = site_cost(&sites[i], planned[i].lengthens_chain, speed);
  group_loads(sites, planned, count, speed);
  float cycles = 0;
  for (uint32_t i = 0; i < count; i++) planned[i].run_cycles = cycles += planned[i].cost.cycles;
}

// The sites as a card would execute them. It computes what is the same for the whole launch off the
// threads' path, and merges what follows from threadIdx or blockIdx alone into later instructions.
static Site *fold_invariants(const Kernel *kernel) {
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

static void plan_atomic(const Kernel *kernel, const Step *step, PlannedSite *planned) {
  const Site *site = &step->site;
  planned->increments = step->detail.access.atomic_op == ATOMIC_ADD &&
                        graph_equals(&kernel->graph, step->in[ACCESS_DATA], 1);
  planned->adds_floats = has_modifier(site, ".f") || has_modifier(site, ".bf");
  planned->result_needed = has_modifier(site, ".cas") || has_modifier(site, ".exch");
  planned->is_combined = is_uniform(kernel->varies[step->in[ACCESS_INDEX]]) &&
                         !planned->adds_floats && !planned->result_needed;
}

Plan plan_make(const Kernel *kernel, const Device *device) {
  uint32_t count = kernel_info(kernel)->site_count;
  Plan plan = {.sites = alloc_zeroed(count + 1, sizeof *plan.sites), .site_count = count};
  Site *sites = fold_invariants(kernel);
  find_overlaps(kernel, plan.sites);
  VEC_FOR_EACH (run, &kernel->graph.runs) {
    VEC_FOR_EACH (step, &run->steps) {
      PlannedSite *planned = &plan.sites[step->number];
      const Site *site = &sites[step->number];
      planned->instructions = (uint32_t)site->folded + (site->unit != UNIT_NONE);
      if (op_is_access(step->op)) planned->access = plan.access_count++;
      if (step->op == OP_ATOMIC) plan_atomic(kernel, step, planned);
      plan.has_atomics |= step->op == OP_ATOMIC;
    }
    uint32_t start = run->steps.items->number;
    plan_run(sites + start, plan.sites + start, (uint32_t)run->steps.count, &device->speed);
  }
  free(sites);
  return plan;
}
