// Most PTX instructions are one instruction of the card. The table has those that become many.
#include "gpu/observe/profile/plan.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "gpu/engine/kernel.h"
#include "gpu/ir/analysis/unrolling.h"
#include "gpu/observe/profile/folding.h"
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
// nvcc unrolls a loop that only loads and computes until about so many loads are under way, if
// its body is short.
enum { UNROLLED_LOADS = 16, FEWEST_UNROLLED_LOADS = 4, UNROLLED_BODY = 16 };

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
  // So do as many sums and shifts as keeps both pipes busy.
  if (!is_wide && opcode_is(site, "add sub shl"))
    return (Cost){.issue = 1, .fp32 = 0.5F, .integer = 0.5F};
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

static Cost site_cost(const Site *site, const PlannedSite *planned, const DeviceSpeed *speed) {
  if (planned->is_bulk) return (Cost){0};
  Cost cost = planned->joins_later ? (Cost){0} : unit_cost(site);
  // What expands to many instructions is a chain of its own.
  bool waits = planned->lengthens_chain || cost.issue > 4;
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

// A loop that only loads and computes shows as a run with one group of loads: several, if clang has
// begun to unroll it.
static void group_loads(const Site *sites, PlannedSite *planned, uint32_t count, bool is_unrollable,
                        const DeviceSpeed *speed) {
  PlannedSite *leader = NULL;
  unsigned loads = 0;
  bool streams = true;
  for (uint32_t i = 0; i < count; i++) {
    if (sites[i].unit != UNIT_MEMORY || planned[i].is_bulk) continue;
    streams &= sites[i].access == ACCESS_LOAD;
    loads++;
    if (sites[i].access != ACCESS_LOAD || planned[i].overlaps_earlier_load) continue;
    streams &= !leader;
    leader = &planned[i];
    leader->group_turns = 1;
    leader->cost.cycles += (float)speed->l1_cycles;
  }
  if (leader && streams && (is_unrollable || loads >= FEWEST_UNROLLED_LOADS) &&
      loads < UNROLLED_LOADS)
    leader->group_turns = (uint8_t)(UNROLLED_LOADS / loads);
}

// A spilled register is stored, through to L2, and loaded again. A short run has few values to make
// room for.
static void add_spills(Cost *cost, uint32_t spilled, float issued, const DeviceSpeed *speed) {
  float count = fminf((float)spilled, issued / 2);
  cost->issue += 2 * count;
  cost->l1 += 2 * count;
  cost->l2 += count * (float)(l2_write_units(1, 4) + l2_read_units(1, 4));
  cost->cycles += count * 2 * (float)speed->dependent_cycles;
}

// A loop that waits for no load hands its stores over too fast for a line to leave L2 between them.
static void plan_walks(const Kernel *kernel, const Run *run, PlannedSite *sites) {
  uint64_t seen[2] = {0};
  bool has_waited = false;
  VEC_FOR_EACH (step, &run->steps) {
    PlannedSite *planned = &sites[step->number];
    uint64_t roots = roots_of_step(&kernel->roots, step), *own = &seen[step->op == OP_LOAD];
    if (!roots) continue;
    if (planned->group_turns) seen[0] = seen[1] = 0, has_waited = true;
    planned->array = (uint8_t)(1 + __builtin_ctzll(roots));
    planned->revisits = has_waited && !(*own & roots & -roots);
    *own |= roots & -roots;
  }
}

static void plan_run(const Kernel *kernel, uint32_t r, const Site *sites, PlannedSite *planned,
                     const DeviceSpeed *speed) {
  uint32_t count = (uint32_t)graph_run(&kernel->graph, r)->steps.count;
  float issued = 0;
  for (uint32_t i = 0; i < count; i++) {
    planned[i].cost = site_cost(&sites[i], &planned[i], speed);
    issued += planned[i].cost.issue;
  }
  if (kernel->resources.spills)
    add_spills(&planned->cost, kernel->resources.spills[r], issued, speed);
  group_loads(sites, planned, count,
              issued <= UNROLLED_BODY && is_unrollable_loop(&kernel->graph, r, r), speed);
  float cycles = 0;
  for (uint32_t i = 0; i < count; i++) planned[i].run_cycles = cycles += planned[i].cost.cycles;
}

static bool is_remainder(const Graph *graph, Value value) {
  const Step *step = graph_step_of(graph, value);
  return step && op_is_lanewise(step->op) && opcode_is(&step->site, "rem and");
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
  find_joins(kernel, plan.sites);
  find_overlaps(kernel, plan.sites);
  VEC_FOR_EACH (run, &kernel->graph.runs) {
    VEC_FOR_EACH (step, &run->steps) {
      PlannedSite *planned = &plan.sites[step->number];
      const Site *site = &sites[step->number];
      planned->is_bulk = text_starts_with(step->site.spelling, "cp.async.bulk");
      if (!planned->is_bulk)
        planned->instructions = (uint32_t)site->folded + (site->unit != UNIT_NONE);
      if (op_is_access(step->op)) planned->access = plan.access_count++;
      planned->wraps =
          op_is_access(step->op) && is_remainder(&kernel->graph, step->in[ACCESS_INDEX]);
      if (step->op == OP_ATOMIC) plan_atomic(kernel, step, planned);
      plan.has_atomics |= step->op == OP_ATOMIC;
    }
    uint32_t start = run->steps.items->number;
    plan_run(kernel, (uint32_t)(run - kernel->graph.runs.items), sites + start, plan.sites + start,
             &device->speed);
    if (run->loop != NO_LOOP) plan_walks(kernel, run, plan.sites);
  }
  free(sites);
  return plan;
}
