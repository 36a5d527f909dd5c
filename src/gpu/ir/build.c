#include "gpu/ir/build.h"

#include "gpu/ir/lower/lower.h"
#include "gpu/ir/pass/passes.h"

static const struct {
  const char *name;
  void (*run)(Graph *graph);
} PASSES[] = {
    {"order", order_runs},           {"ssa", enter_ssa},
    {"copies", propagate_copies},    {"narrow-products", fuse_narrow_products},
    {"parameters", fold_parameters}, {"checks", disown_checks},
    {"addresses", fuse_addresses},   {"dead-code", remove_dead_code},
    {"narrow", narrow_addresses},    {"copies-again", propagate_copies},
    {"signals", find_signals},       {"waits", classify_waits},
    {"sites", number_sites},
};

bool graph_build(Graph *graph, LinkedFunction kernel, const GraphOptions *options, Diag *diag) {
  *graph = (Graph){.warp_size = options->warp_size,
                   .lasting = options->lasting,
                   .info = ARENA_NEW(options->lasting, KernelInfo, 1)};
  graph_add_value(graph, WIDTH_NONE); // NO_VALUE
  if (!lower_kernel(graph, kernel, diag)) return false;
  dump_graph(options->dump, graph, "lower");
  for (size_t i = 0; i < COUNT_OF(PASSES); i++) {
    PASSES[i].run(graph);
    graph_tidy(graph);
    dump_graph(options->dump, graph, PASSES[i].name);
    if (options->last && strcmp(options->last, PASSES[i].name) == 0) break;
  }
  return true;
}
