#include "tool/standin/usage.h"

#include <stdio.h>

#include "gpu/ir/analysis/resources.h"
#include "gpu/ir/build.h"
#include "tool/toolchain/device_symbols.h"

#define INFO "ptxas info    : "

static unsigned count_barriers(const Graph *graph) {
  uint64_t count = 0;
  FOR_EACH_STEP (step, graph) {
    if (step->op != OP_BARRIER || step->detail.control.is_of_group) continue;
    uint64_t number = graph_is_constant(graph, step->in[0])
                          ? graph_value(graph, step->in[0])->preset.bits
                          : NAMED_BARRIERS - 1;
    if (number >= count) count = number + 1;
  }
  return (unsigned)count;
}

static void print_figures(const Graph *graph) {
  Variation *varies = analyze_variation(graph);
  Resources resources = analyze_resources(graph, varies);
  uint32_t spilled = 4 * resources.spilled_registers;
  fprintf(stderr,
          "    %u bytes stack frame, %u bytes spill stores, %u bytes spill loads\n" INFO
          "Used %u registers, used %u barriers",
          resources.frames->likely + spilled, spilled, spilled, resources.registers,
          count_barriers(graph));
  if (graph->info->static_shared_bytes)
    fprintf(stderr, ", %u bytes smem", graph->info->static_shared_bytes);
  fputs(" (warplab's estimate)\n", stderr);
  free(varies);
}

static void print_kernel(Arena *arena, LinkedFunction kernel) {
  const char *name = kernel.function->name;
  fprintf(stderr, INFO "Compiling entry function '%s' for 'sm_%u'\n", name,
          kernel.module->ptx->target);
  Graph graph;
  Diag diag;
  if (graph_build(&graph, kernel, &(GraphOptions){PTX_WARP_SIZE, .lasting = arena}, &diag)) {
    fprintf(stderr, INFO "Function properties for %s\n", name);
    print_figures(&graph);
  } else {
    fprintf(stderr, "warplab: note: this file alone gives no estimate for it: %s\n", diag.message);
  }
  graph_free(&graph);
}

void usage_print(Arena *arena, const char *path) {
  PtxModules modules = {0};
  device_modules_read(arena, path, &modules);
  Linker linker = {0};
  VEC_FOR_EACH (ptx, &modules) {
    const LinkedModule *module = link_add_module(&linker, *ptx);
    for (size_t i = 0; i < (*ptx)->function_count; i++)
      if ((*ptx)->functions[i]->is_kernel && (*ptx)->functions[i]->has_body)
        print_kernel(arena, (LinkedFunction){module, (*ptx)->functions[i]});
  }
  link_free(&linker);
  VEC_FREE(&modules);
}
