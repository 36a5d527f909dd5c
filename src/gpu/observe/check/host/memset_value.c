// memset-value: cudaMemset sets each byte, but was given the value for each element. That is sure
// of a float, or of a number that no byte holds. A small number may be a flag or a filler, so it
// counts only if the next kernel computes with it, in a program that fetches results; or if an
// array that is sized in ints or floats is fetched straight away, before any launch or timer.
#include <inttypes.h>

#include "base/pattern.h"
#include "gpu/observe/check/host/dossier.h"
#include "gpu/observe/check/host/host_access.h"

static uint64_t repeated(int value) { return (uint8_t)value * (UINT64_MAX / UINT8_MAX); }

static double as_float(int value) {
  uint32_t bits = (uint32_t)repeated(value);
  float real;
  memcpy(&real, &bits, sizeof real);
  return real;
}

// Such as 0x3f3f3f3f or 0xffff. A start for a maximum also works if it comes out lower still.
static bool works_as_meant(int value, CallFacts facts) {
  bool is_lower = value < INT8_MIN && (int32_t)repeated(value) < value && as_float(value) < value;
  if (facts & VALUE_IS_FLOAT) return is_lower || (!value && !(facts & VALUE_IS_NOT_ZERO));
  return is_lower || value == (int32_t)repeated(value) || value == (uint16_t)repeated(value) ||
         (value >= INT8_MIN && value <= UINT8_MAX);
}

// The rest are the usual patterns for "infinity".
static bool may_be_a_number(int value, CallFacts facts) {
  return facts & VALUE_IS_DECIMAL && value && value != -1 && value > INT8_MIN && value < INT8_MAX &&
         value != 0x3f;
}

static void fill_asked(void *self, const WorkRange *to, int value, Call call) {
  Dossier *dossier = dossier_of(self, to->region);
  CallFacts facts = notes_on_call().facts;
  if (!dossier || dossier->fill.is_odd || dossier->fill.computes) return;
  bool is_odd = !works_as_meant(value, facts);
  bool is_whole = to->address == to->region->address && extent_bytes(to->extent) > 1 &&
                  (range_bytes(to).end == to->region->size || to->region->pitch);
  dossier->fill = (ValueFill){0};
  if (is_odd || (is_whole && may_be_a_number(value, facts)))
    dossier->fill = (ValueFill){call, value, facts, .is_odd = is_odd};
}

static bool is_atomic_sum(const Step *step) {
  return step->op == OP_ATOMIC && step->detail.access.atomic_op == ATOMIC_ADD;
}

static bool takes_for_number(const Graph *graph, const Step *step, int value) {
  if (step->op == OP_MATH || is_atomic_sum(step)) return true;
  if (!op_is_lanewise(step->op)) return false;
  const char *name = op_row(step->op)->name;
  return pattern_matches("add sub mul* mad* fma div rem neg sqrt widen to_f*", name) ||
         (pattern_matches("eq ne", name) && graph_equals(graph, step->in[1], (uint32_t)value));
}

static bool loads_element(const Kernel *kernel, const Step *step, uint64_t roots) {
  return step && step->op != OP_STORE && roots_of_step(&kernel->roots, step) & roots &&
         step->site.element_bytes > 1;
}

static const Step *find_computing_load(const Kernel *kernel, uint64_t roots, int value) {
  const Graph *graph = &kernel->graph;
  FOR_EACH_STEP (step, graph) {
    if (is_atomic_sum(step) && loads_element(kernel, step, roots)) return step;
    for (unsigned k = 0; k < step->in_count; k++) {
      const Step *source = graph_step_of(graph, step->in[k]);
      const Phi *start = graph_phi_of(graph, step->in[k]); // of a sum in a loop
      if (start) source = graph_step_of(graph, start->in[0]);
      if (loads_element(kernel, source, roots) && takes_for_number(graph, step, value))
        return source;
    }
  }
  return NULL;
}

static void judge_use(Dossier *dossier, const Kernel *kernel) {
  ValueFill *fill = &dossier->fill;
  const ArrayUse *use = &dossier->use;
  if (!fill->call.name || fill->element_bytes || !use->element_sizes) return;
  const Step *load = find_computing_load(kernel, use->roots, fill->value);
  fill->computes = load ? &use->kernel->sites[load->number] : NULL;
  fill->element_bytes =
      load ? load->site.element_bytes : (uint32_t)__builtin_ctzll(use->element_sizes);
  if (fill->element_bytes == 1 || !(fill->is_odd || load)) *fill = (ValueFill){0};
}

static void begin_work(void *self, const Work *work) {
  HostChecks *checks = self;
  VEC_FOR_EACH (each, &checks->arrays) judge_use(*each, work->launch->kernel);
  if (work->kind == WORK_COPY && range_is_on_host(work->writes.items)) {
    Dossier *source = dossier_of(checks, work->reads.items->region);
    if (source && source->fill.facts & SIZE_IS_OF_WORDS)
      source->fill.is_odd |= !checks->outcome.has_other_numbers && !checks->outcome.launch_count;
  }
  VEC_FOR_EACH (range, &work->writes) {
    Dossier *dossier = work->kind == WORK_FILL ? NULL : dossier_of(checks, range->region);
    if (dossier && !dossier->fill.is_odd && !dossier->fill.computes) dossier->fill = (ValueFill){0};
  }
}

static const char *outcome_phrase(Arena *arena, const ValueFill *fill) {
  uint64_t bits = repeated(fill->value);
  double real;
  memcpy(&real, &bits, sizeof real);
  if (fill->element_bytes == sizeof real)
    return arena_format(arena, "each element of 8 bytes becomes %" PRId64 ", or %g as a double",
                        (int64_t)bits, real);
  if (fill->element_bytes == 2)
    return arena_format(arena, "each element of 2 bytes becomes %d", (int16_t)bits);
  return arena_format(arena, "each int becomes %d, and each float %g", (int32_t)bits,
                      as_float(fill->value));
}

void memset_value_close(HostChecks *checks, const Dossier *dossier) {
  const ValueFill *fill = &dossier->fill;
  if (!fill->is_odd && !(fill->computes && checks->outcome.has_outlet)) return;
  Arena arena = {0};
  Finding finding = {
      .kind = FINDING_MEMSET_VALUE,
      .message = arena_format(
          &arena, "`%s` sets each byte, so the elements do not become %s", fill->call.name,
          fill->facts & VALUE_IS_FLOAT ? "the float that it is given"
                                       : arena_format(&arena, "%d", fill->value)),
      .help = "fill the array with a small kernel, or on the host and copy it over; `cudaMemset` "
              "suits only 0, and -1 for integers",
      .notes = {outcome_phrase(&arena, fill)},
      .note_count = 1};
  add_host_location(&finding, fill->call.caller,
                    arena_format(&arena, "every byte becomes 0x%02x", (uint8_t)fill->value));
  add_kernel_location(&finding, fill->computes, "the result is used as a number here");
  channel_finding(&finding);
  arena_free(&arena);
}

const WorkObserver memset_value_check = {.fill_asked = fill_asked, .begin_work = begin_work};
