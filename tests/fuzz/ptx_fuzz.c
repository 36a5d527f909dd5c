// The input is a PTX module, which is parsed, and its kernels decoded, with the verifier after
// every pass. It gets no image, which would allocate whatever the module declares.
#include <stdlib.h>

#include "fuzz.h"
#include "gpu/engine/interpret/translate.h"
#include "gpu/ir/analysis/roots.h"
#include "gpu/ir/build.h"

// What the image trusts when it gives a variable its first value.
static void check_variable(const PtxVariable *variable) {
  assert(variable->alignment && !(variable->alignment & (variable->alignment - 1)));
  assert(variable->initial_bytes <= variable->bytes);
  for (size_t i = 0; i < variable->relocation_count; i++) {
    const PtxRelocation *relocation = &variable->relocations[i];
    assert(!relocation->variable != !relocation->function);
    assert(relocation->bytes <= 8 && relocation->shift < 64);
    assert(relocation->offset + relocation->bytes <= variable->bytes);
  }
}

static void find_forms(Arena *arena, const Graph *graph) {
  LaunchConstants launch = {
      {7, 3, 1},
      {WARP_SIZE, 2, 1},
      memset(arena_alloc(arena, graph->info->parameter_bytes), 1, graph->info->parameter_bytes),
      ARENA_NEW(arena, uint64_t, graph->variables.count),
      false};
  Forms *forms = analyze_forms(graph, launch);
  AffineForm form;
  FOR_EACH_STEP (step, graph) {
    const Guard *guards;
    if (op_is_access(step->op) &&
        forms_reach(forms, (uint32_t)(step_run - graph->runs.items), &guards) &&
        form_of_address(forms, step, &form))
      form_range(forms, &form, guards);
  }
  assert(forms_count(forms, THREAD_X) == WARP_SIZE);
  forms_free(forms);
}

static void decode(Arena *arena, LinkedFunction kernel) {
  GraphOptions options = {WARP_SIZE, arena, .dump.passes = ""};
  Graph graph;
  Diag diag = {0};
  if (graph_build(&graph, kernel, &options, &diag)) {
    Text text = {0};
    print_graph(&text, &graph);
    text_free(&text);
    Roots roots = analyze_roots(&graph);
    roots_free(&roots);
    find_forms(arena, &graph);
    Variation *varies = analyze_variation(&graph);
    assert(translate_graph(arena, &graph, varies, options.dump, &diag) || *diag.message);
    free(varies);
  } else {
    assert(*diag.message);
  }
  graph_free(&graph);
}

void fuzz(Arena *arena, Input input) {
  Diag diag = {0};
  // Without the zero at its end, and gone before the module is used.
  char *text = memcpy(alloc_zeroed(input.length, 1), input.bytes, input.length);
  const PtxModule *ptx = ptx_parse(arena, text, input.length, WARP_SIZE, &diag);
  free(text);
  assert(ptx || *diag.message);
  if (!ptx) return;
  for (size_t i = 0; i < ptx->variable_count; i++) check_variable(ptx->variables[i]);
  Linker linker = {0};
  const LinkedModule *module = link_add_module(&linker, ptx);
  for (size_t i = 0; i < ptx->function_count; i++)
    if (ptx->functions[i]->is_kernel && ptx->functions[i]->has_body)
      decode(arena, (LinkedFunction){module, ptx->functions[i]});
  link_free(&linker);
}
