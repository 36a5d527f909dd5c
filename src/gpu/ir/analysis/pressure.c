// The weights were fitted to ptxas's counts, with bench/registers.py.
#include "gpu/ir/analysis/pressure.h"

#include <math.h>
#include <string.h>

#include "base/pattern.h"
#include "gpu/ir/analysis/live.h"
#include "gpu/ir/analysis/unrolling.h"
#include "gpu/ir/windows.h"

// A card keeps much of what a warp agrees on in registers of the warp's.
#define UNIFORM_SHARE 0.375F
enum {
  MOST_CHEAP = 8,        // of the values that can be computed again, so many are kept
  SHORT_LOOP_STEPS = 60, // ptxas overlaps two trips of a loop that is no longer
};

// Where a value lives in the stretch at hand, in steps from 1.
typedef struct {
  uint32_t stretch; // the first run of the last one that it appeared in, plus 1
  uint32_t from, to;
  uint32_t latest; // for a load that nothing has used yet: the store that it cannot pass
} Lifetime;

typedef struct {
  const Graph *code;
  const Variation *varies;
  bool *is_measured; // by run
  float *sizes;      // by value
  Liveness live;
  Lifetime *lifetimes; // by value
  uint32_t stretch;
  VEC(Value) present;
  VEC(const Step *) steps;
} Gauge;

// ---- One stretch ----

static float full_size(const Graph *code, Value value) {
  Width width = graph_value(code, value)->width;
  return width == WIDTH_64 ? 2 : width == WIDTH_32;
}

static float likely_size(const Gauge *gauge, Value value) {
  if (graph_value(gauge->code, value)->definer < DEFINED_BY_PHI) return 0;
  bool is_warps = !(gauge->varies[value] & ~(VARIES_BY_BLOCK | VARIES_BY_PATH));
  return full_size(gauge->code, value) * (is_warps ? UNIFORM_SHARE : 1);
}

static uint32_t next_in_stretch(const Graph *code, const Run *run) {
  Op last = run_last_step(run)->op;
  bool is_straight = last == OP_COLLECTIVE || last == OP_JUMP;
  return is_straight && graph_run(code, run->next)->predecessor_count == 1 ? run->next : NO_RUN;
}

static Lifetime *appear(Gauge *gauge, Value value, uint32_t at) {
  Lifetime *life = &gauge->lifetimes[value];
  if (life->stretch != gauge->stretch) {
    *life = (Lifetime){.stretch = gauge->stretch, .from = at};
    VEC_PUSH(&gauge->present, value);
  }
  if (life->latest) life->from = at - 1 < life->latest ? at - 1 : life->latest;
  life->latest = 0;
  life->to = at;
  return life;
}

static bool is_shared_access(const Step *step) {
  return step->detail.access.window == SHARED_WINDOW;
}

// The registers that a card's routine for the step takes beside the kernel's own.
static float scratch_of(const Step *step) {
  const Site *site = &step->site;
  if (op_is_access(step->op)) return step->detail.access.window ? 0 : 2;
  if (site->unit == UNIT_LIBRARY)
    return !site->flops ? 14 : site->is_double ? 12 : step->op == OP_MATH ? 10 : 6;
  if (site->unit != UNIT_SPECIAL && site->unit != UNIT_INTEGER) return 0;
  if (!strchr("drs", *site->spelling) || strstr(site->spelling, "approx") ||
      !pattern_matches("div.* rem.* sqrt.* rcp.*", site->spelling))
    return 0;
  return strstr(site->spelling, "64") ? 12 : 4;
}

// Gives each step's values their lifetimes. Returns the most that loads with no store between them
// bring in.
static float follow_steps(Gauge *gauge) {
  uint32_t count = (uint32_t)gauge->steps.count, next_store[2] = {0};
  float loaded[2] = {0}, most = 0;
  for (uint32_t at = 1; at <= count; at++) {
    const Step *step = gauge->steps.items[at - 1];
    for (unsigned k = 0; k < step->in_count; k++) appear(gauge, step->in[k], at);
    for (unsigned k = 0; k < step->out_count; k++) appear(gauge, step->out[k], at)->to = at + 1;
    if (step->op != OP_LOAD) continue;
    bool is_shared = is_shared_access(step);
    uint32_t *store = &next_store[is_shared];
    if (*store < at) {
      loaded[is_shared] = 0;
      for (*store = at; *store < count; ++*store) {
        const Step *later = gauge->steps.items[*store - 1];
        if (later->site.access > ACCESS_LOAD && is_shared_access(later) == is_shared) break;
      }
    }
    for (unsigned k = 0; k < step->out_count; k++) {
      gauge->lifetimes[step->out[k]].latest = strstr(step->site.spelling, ".nc") ? count : *store;
      loaded[is_shared] += gauge->sizes[step->out[k]];
    }
    loaded[is_shared] += !is_shared; // half of its address
    most = fmaxf(most, loaded[0] + loaded[1]);
  }
  return most;
}

// ptxas would sooner compute it again than run short: it follows from threadIdx, or is an address.
static bool is_cheap(const Gauge *gauge, Value value) {
  const Step *step = graph_step_of(gauge->code, value);
  return is_invariant(gauge->varies[value]) || (step && step->op == OP_add_u64);
}

static float fullest(const Gauge *gauge) {
  size_t count = gauge->steps.count;
  float(*changes)[2] = alloc_zeroed(count + 2, sizeof *changes), most = 0;
  VEC_FOR_EACH (value, &gauge->present) {
    const Lifetime *life = &gauge->lifetimes[*value];
    bool side = is_cheap(gauge, *value);
    changes[life->from][side] += gauge->sizes[*value];
    changes[life->to][side] -= gauge->sizes[*value];
  }
  float varying = 0, invariant = 0;
  for (size_t at = 0; at < count; at++) {
    varying += changes[at][false];
    invariant += changes[at][true];
    most = fmaxf(most, varying + fminf(invariant, MOST_CHEAP) + scratch_of(gauge->steps.items[at]));
  }
  free(changes);
  return most;
}

static Pressure measure_stretch(Gauge *gauge, uint32_t first) {
  const Graph *code = gauge->code;
  gauge->stretch = first + 1;
  gauge->present.count = gauge->steps.count = 0;
  uint32_t last = first;
  for (uint32_t r = first; r != NO_RUN && !gauge->is_measured[r];) {
    const Run *run = graph_run(code, last = r);
    gauge->is_measured[r] = true;
    VEC_FOR_EACH (step, &run->steps)
      if (step->op != OP_JUMP) VEC_PUSH(&gauge->steps, step);
    r = next_in_stretch(code, run);
  }
  FOR_EACH_EDGE (value, &gauge->live.in, first) appear(gauge, *value, 0);
  VEC_FOR_EACH (phi, &graph_run(code, first)->phis) appear(gauge, phi->out, 0);
  Pressure pressure = {.eager = follow_steps(gauge)};
  FOR_EACH_EDGE (value, &gauge->live.out, last) {
    appear(gauge, *value, (uint32_t)gauge->steps.count + 1);
    if (run_last_step(graph_run(code, last))->op == OP_CALL)
      pressure.kept += full_size(code, *value);
  }
  pressure.needed = fullest(gauge);
  if (gauge->steps.count <= SHORT_LOOP_STEPS && is_unrollable_loop(code, first, last))
    pressure.eager = 2 * (pressure.eager + 1);
  return pressure;
}

// ---- What cannot be avoided ----

static bool makes_short(const Step *step) {
  if (!step) return false;
  if (step->op == OP_LOAD) return step->site.element_bytes < 4;
  return step->op != OP_pack_u16 &&
         pattern_matches("nearest.* from_f32.* *.[us]16 *.[us]8", op_name(step->op));
}

// Two halves can share a register.
static float least_size(const Graph *code, Value value) {
  bool is_short = makes_short(graph_step_of(code, value));
  const Phi *phi = graph_phi_of(code, value);
  for (uint32_t k = 0; phi && k < graph_run(code, graph_value(code, value)->run)->predecessor_count;
       k++)
    is_short |= makes_short(graph_step_of(code, phi->in[k]));
  return is_short ? 0.5F : full_size(code, value);
}

// The size of a value that the thread cannot compute again, from which this one follows, and that
// no other has claimed. Values that follow from the same few could be computed again from those.
static float claim_source(const Gauge *gauge, Value value, bool *is_claimed, unsigned depth) {
  enum { DEEPEST = 16 };
  Variation varies = gauge->varies[value];
  if (is_claimed[value] || is_invariant(varies) || is_uniform(varies) || depth == DEEPEST) return 0;
  is_claimed[value] = true;
  const Step *step = graph_step_of(gauge->code, value);
  float size = least_size(gauge->code, value), found = 0;
  if (step && strstr(step->site.spelling, ".nc")) return 0; // such a load may move anywhere
  if (!step || !op_is_lanewise(step->op)) return size;
  for (unsigned k = 0; k < step->in_count && found <= 0; k++)
    found = claim_source(gauge, step->in[k], is_claimed, depth + 1);
  return fminf(size, found);
}

// An assembler moves neither loads nor arithmetic from one side of a loop's head to the other.
static uint32_t find_unavoidable(const Gauge *gauge, const Pressure *of_run) {
  const Graph *code = gauge->code;
  const Loop *fullest_loop = NULL;
  VEC_FOR_EACH (loop, &code->loops)
    if (!graph_run(code, loop->head)->function &&
        (!fullest_loop || of_run[loop->head].needed > of_run[fullest_loop->head].needed))
      fullest_loop = loop;
  if (!fullest_loop) return 0;
  bool *is_claimed = alloc_zeroed(code->values.count, sizeof *is_claimed);
  float total = 0;
  VEC_FOR_EACH (phi, &graph_run(code, fullest_loop->head)->phis)
    total += claim_source(gauge, phi->out, is_claimed, 0);
  FOR_EACH_EDGE (value, &gauge->live.in, fullest_loop->head)
    total += claim_source(gauge, *value, is_claimed, 0);
  free(is_claimed);
  return (uint32_t)total;
}

Pressures analyze_pressure(const Graph *graph, const Variation *varies) {
  size_t values = graph->values.count;
  Gauge gauge = {.code = graph,
                 .varies = varies,
                 .is_measured = alloc_zeroed(graph->runs.count, sizeof(bool)),
                 .sizes = alloc_zeroed(values, sizeof(float)),
                 .lifetimes = alloc_zeroed(values, sizeof(Lifetime))};
  bool *wanted = alloc_zeroed(values, sizeof *wanted);
  for (Value value = NO_VALUE + 1; value < values; value++) {
    gauge.sizes[value] = likely_size(&gauge, value);
    wanted[value] = gauge.sizes[value] > 0;
  }
  gauge.live = analyze_liveness(graph, wanted);
  Pressures found = {alloc_zeroed(graph->runs.count, sizeof(Pressure)), 0};
  for (uint32_t r = 0; r < graph->runs.count; r++)
    if (!gauge.is_measured[r]) found.of_run[r] = measure_stretch(&gauge, r);
  found.unavoidable = find_unavoidable(&gauge, found.of_run);

  liveness_free(&gauge.live);
  VEC_FREE(&gauge.present);
  VEC_FREE(&gauge.steps);
  free(gauge.is_measured);
  free(gauge.sizes);
  free(gauge.lifetimes);
  free(wanted);
  return found;
}
