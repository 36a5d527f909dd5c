#include "gpu/engine/decode/decode.h"

#include "gpu/engine/decode/graph.h"

const Kernel *decode_kernel(Arena *arena, LinkedFunction kernel, Diag *diag) {
  Graph graph = {.arena = arena, .kernel = ARENA_NEW(arena, Kernel, 1)};
  graph_register(&graph, WIDTH_NONE); // NO_VALUE
  bool supported = lower_kernel(&graph, kernel, diag);
  if (supported) {
    order_runs(&graph);
    simplify_steps(&graph);
    analyze_steps(&graph);
    hoist_invariants(&graph);
    find_steady_values(&graph);
    assign_slots(&graph);
    emit_code(&graph);
    for (int file = 0; supported && file < FILE_COUNT; file++)
      if (graph.kernel->file_bytes[file] > MAX_FILE_BYTES)
        supported = diag_error(diag, "the kernel has more registers than the virtual GPU can hold");
  }
  graph_free(&graph);
  return supported ? graph.kernel : NULL;
}

const KernelInfo *kernel_info(const Kernel *kernel) { return &kernel->info; }
