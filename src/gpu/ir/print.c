// Prints a graph. docs/architecture.md explains the notation.
#include <inttypes.h>

#include "gpu/ir/analysis/affine.h"
#include "gpu/ir/dump.h"
#include "gpu/ir/windows.h"

static void print_constant(Text *out, uint64_t bits, Width width) {
  int64_t number = width == WIDTH_64 ? (int64_t)bits : (int32_t)bits;
  if (number > -65536 && number < 65536)
    text_format(out, "%" PRId64, number);
  else
    text_format(out, "0x%" PRIx64, bits);
}

void print_value(Text *out, const Graph *graph, Value value) {
  static const char *const names[] = {
#define PRESET(enumerator, name) name,
      PRESET_KINDS(PRESET)
#undef PRESET
  };
  static const char letters[] = {
      [WIDTH_NONE] = '?', [WIDTH_PREDICATE] = 'p', [WIDTH_32] = 'w', [WIDTH_64] = 'd'};
  const ValueInfo *info = graph_value(graph, value);
  Preset preset = info->preset;
  if (info->definer != DEFINED_AS_PRESET)
    text_format(out, "%c%u", letters[info->width], value);
  else if (preset.kind == PRESET_CONSTANT)
    print_constant(out, preset.bits, info->width);
  else if (preset.kind == PRESET_PARAMETER)
    text_format(out, "%s@%" PRIu64, names[preset.kind], preset.bits);
  else if (preset.kind == PRESET_VARIABLE)
    text_format(out, "&%s", graph->variables.items[preset.bits].variable->name);
  else if (preset.kind >= PRESET_BLOCK_DIM && preset.kind <= PRESET_THREAD_INDEX)
    text_format(out, "%s.%c", names[preset.kind], "xyz"[preset.bits]);
  else
    text_format(out, "%s", names[preset.kind]);
}

static void print_values(Text *out, const Graph *graph, const Value *values, unsigned count) {
  for (unsigned k = 0; k < count; k++) {
    if (k) text_format(out, ", ");
    print_value(out, graph, values[k]);
  }
}

// .space.order.bytes [base + index * scale + offset]
static void print_access(Text *out, const Graph *graph, const Step *step) {
  static const char *const orders[] = {"",         ".volatile", ".relaxed",
                                       ".acquire", ".release",  ".acq_rel"};
  static const char *const atomics[] = {"add", "min", "max",  "inc", "dec",     "and",
                                        "or",  "xor", "exch", "cas", "mbarrier"};
  const AccessDetail *detail = &step->detail.access;
  if (step->op == OP_ATOMIC) text_format(out, ".%s", atomics[detail->atomic_op]);
  text_format(out, "%s%s.%u [",
              detail->window == SHARED_WINDOW      ? ".shared"
              : detail->window == LOCAL_WINDOW     ? ".local"
              : detail->window == PARAMETER_WINDOW ? ".param"
                                                   : "",
              orders[step->site.order], step->site.bytes);
  if (!graph_equals(graph, step->in[ACCESS_BASE], 0)) {
    print_value(out, graph, step->in[ACCESS_BASE]);
    text_format(out, " + ");
  }
  if (detail->signed_index) text_format(out, "signed ");
  print_value(out, graph, step->in[ACCESS_INDEX]);
  if (detail->scale != 1) text_format(out, " * %u", detail->scale);
  if (detail->offset) {
    text_format(out, " + ");
    print_constant(out, detail->offset, WIDTH_64);
  }
  text_format(out, step->in_count > ACCESS_DATA ? "], " : "]");
}

void print_step(Text *out, const Graph *graph, const Step *step) {
  print_values(out, graph, step->out, step->out_count);
  text_format(out, "%s%s", step->out_count ? " = " : "", op_name(step->op));
  unsigned first = op_is_access(step->op) ? ACCESS_DATA : 0;
  if (op_is_access(step->op))
    print_access(out, graph, step);
  else if (step->op == OP_MATH || step->op == OP_BARRIER || step->op == OP_COLLECTIVE)
    text_format(out, " (%s) ", step->site.spelling);
  else if (step->in_count)
    text_format(out, " ");
  print_values(out, graph, step->in + first, step->in_count - first);
}

static void print_heading(Text *out, const Graph *graph, uint32_t r) {
  const Run *run = graph_run(graph, r);
  const DeviceFunction *function = &graph->functions.items[run->function];
  if (function->entry == r) text_format(out, "function %s\n", function->linked.function->name);
  text_format(out, "run%u:", r);
  for (uint32_t k = 0; k < run->predecessor_count; k++)
    text_format(out, "%s run%u", k ? "" : " from", run->predecessors[k]);
  if (run->predecessor_count) text_format(out, ", dominator run%u", run->dominators.parent);
  if (run->taken != NO_RUN && run->predecessors && run->post_dominators.parent != NO_RUN)
    text_format(out, "%s rejoins at run%u", run->predecessor_count ? "," : "",
                run->post_dominators.parent);
  if (run->loop != NO_LOOP && graph->loops.items[run->loop].head == r)
    text_format(out, ", loops from run%u", graph->loops.items[run->loop].latch);
  text_format(out, "\n");
}

// Ends the line that began at `start` with what is known of the step and of its result.
static void print_remarks(Text *out, size_t start, const Site *site, const Variation *varies) {
  enum { COLUMN = 56 };
  static const char *const causes[] = {"thread", "block", "path", "state", "divergence"};
  size_t length = out->length - start;
  if (varies || (site && site->where.line))
    text_format(out, "%*s #", length < COLUMN ? (int)(COLUMN - length) : 0, "");
  if (site && site->where.line) text_format(out, " line %u%s", site->where.line, varies ? "," : "");
  if (varies) text_format(out, *varies ? " by" : " fixed");
  for (size_t i = 0; varies && i < COUNT_OF(causes); i++)
    if (*varies >> i & 1) text_format(out, " %s", causes[i]);
  text_format(out, "\n");
}

static void print_run(Text *out, const Graph *graph, const Run *run, const Variation *varies) {
  VEC_FOR_EACH (phi, &run->phis) {
    size_t start = out->length;
    text_format(out, "     ");
    print_value(out, graph, phi->out);
    text_format(out, " = phi ");
    print_values(out, graph, phi->in, run->predecessor_count);
    print_remarks(out, start, NULL, varies ? varies + phi->out : NULL);
  }
  VEC_FOR_EACH (step, &run->steps) {
    size_t start = out->length;
    text_format(out, graph->info->sites ? "%4u " : "     ", step->number);
    print_step(out, graph, step);
    if (step == run_last_step(run) && run->taken != NO_RUN)
      text_format(out, " to run%u, else", run->taken);
    if (step == run_last_step(run) && run->next != NO_RUN) text_format(out, " to run%u", run->next);
    print_remarks(out, start, &step->site, varies && step->out_count ? varies + *step->out : NULL);
  }
}

void print_graph(Text *out, const Graph *graph) {
  Variation *varies = graph->is_ssa ? analyze_variation(graph) : NULL;
  for (uint32_t r = 0; r < graph->runs.count; r++) {
    print_heading(out, graph, r);
    print_run(out, graph, graph_run(graph, r), varies);
  }
  free(varies);
}

bool dump_begin(Dump dump, const Graph *graph, const char *pass) {
  bool is_wanted = dump.passes && strcmp(dump.passes, "all") == 0;
  for (const char *next = dump.passes; next && *next; next += strspn(next, ",")) {
    size_t length = strcspn(next, ",");
    is_wanted |= length == strlen(pass) && text_starts_with(next, pass);
    next += length;
  }
  if (is_wanted) fprintf(dump.to, "== %s after %s\n", graph->info->name, pass);
  return is_wanted;
}

void dump_graph(Dump dump, const Graph *graph, const char *pass) {
  Diag diag = {0};
  if (dump.passes && !verify_graph(graph, &diag)) {
    fprintf(stderr, "warplab: the pass `%s` broke `%s`: %s\n", pass, graph->info->name,
            diag.message);
    abort();
  }
  if (!dump_begin(dump, graph, pass)) return;
  Text text = {0};
  print_graph(&text, graph);
  fputs(text_string(&text), dump.to);
  text_free(&text);
}
