// What each analysis finds in small kernels.
#include "built_graph.h"
#include "gpu/ir/analysis/control_flow.h"
#include "gpu/ir/analysis/live.h"
#include "gpu/ir/analysis/roots.h"
#include "ptx_kernel.h"
#include "unit.h"

// Whether `goal` can be reached from `from` without passing `avoided`. NO_RUN stands for the end.
static bool reaches(const Graph *graph, uint32_t from, uint32_t goal, uint32_t avoided,
                    bool *seen) {
  if (from == avoided || seen[from]) return false;
  seen[from] = true;
  uint32_t successors[2];
  unsigned count = run_successors(graph_run(graph, from), successors);
  bool found = from == goal || (!count && goal == NO_RUN);
  while (count--) found |= reaches(graph, successors[count], goal, avoided, seen);
  return found;
}

enum { LABELS = 12, MOST_RUNS = 8 * LABELS };

static void check_dominators(const Graph *graph) {
  for (uint32_t a = 0; a < graph->runs.count; a++)
    for (uint32_t b = 0; b < graph->runs.count; b++) {
      assert_int_equal(run_dominates(graph, a, b), !reaches(graph, 0, b, a, (bool[MOST_RUNS]){0}));
      if (reaches(graph, b, NO_RUN, NO_RUN, (bool[MOST_RUNS]){0}))
        assert_int_equal(tree_contains(graph_run(graph, a)->post_dominators,
                                       graph_run(graph, b)->post_dominators),
                         !reaches(graph, b, NO_RUN, a, (bool[MOST_RUNS]){0}));
    }
}

// The jumps go anywhere, so there are loops with several entries, and some without an end.
TEST(dominators_follow_their_definition_in_random_graphs) {
  for (unsigned seed = 0; seed < 300; seed++) {
    unsigned state = seed;
    Text body = {0};
    for (int label = 0; label < LABELS; label++)
      text_format(&body, "l%d: add.u32 %%r1, %%r1, 1; setp.eq.u32 %%p1, %%r1, %%t; %s bra l%d;",
                  label, rand_r(&state) % 5 ? "@%p1" : "", rand_r(&state) % LABELS);
    check_dominators(graph_after(NULL, body.bytes));
    text_free(&body);
  }
}

TEST(loops_nest_and_know_whether_they_have_one_entry) {
  Graph *graph = graph_after("order", "setp.eq.u32 %p1, %t, 0; outer: bar.sync 0;"
                                      "inner: red.global.add.u32 [%out], 1; @%p1 bra inner;"
                                      "@%p1 bra outer;"
                                      "@%p1 bra second; first: bar.sync 0;"
                                      "second: bar.sync 0; @%p1 bra first;");
  const Loop *loops = graph->loops.items;
  assert_int_equal(graph->loops.count, 3);
  assert_int_equal(graph_run(graph, run_of(graph, nth_step(graph, OP_ATOMIC, 0)))->loop, 1);
  assert_true(loops[1].parent == 0 && loops[1].depth == 2 && loops[2].parent == NO_LOOP);
  assert_true(loops[0].is_natural && loops[1].is_natural && !loops[2].is_natural);
}

static bool lists(const Edges *edges, uint32_t run, Value value) {
  FOR_EACH_EDGE (listed, edges, run) {
    if (*listed == value) return true;
  }
  return false;
}

TEST(a_value_is_live_round_a_loop_and_a_phis_operand_only_on_its_edge) {
  Graph *graph = graph_after(NULL, "ld.global.u32 %r1, [%in]; ld.global.u32 %r2, [%in + 4];"
                                   "again: add.u32 %r1, %r1, %r2; bar.sync 0;"
                                   "setp.lt.u32 %p1, %r1, %n; @%p1 bra again;"
                                   "st.global.u32 [%out], %r1;");
  bool wanted[100];
  memset(wanted, true, sizeof wanted);
  assert_in_range(graph->values.count, 0, sizeof wanted);
  Liveness live = analyze_liveness(graph, wanted);
  Value start = nth_step(graph, OP_LOAD, 0)->out[0], stride = nth_step(graph, OP_LOAD, 1)->out[0];
  Value sum = stored_value(graph, 0);
  assert_true(lists(&live.out, 0, start) && !lists(&live.in, 1, start));
  assert_true(lists(&live.in, 1, stride) && lists(&live.out, 2, stride) &&
              !lists(&live.in, 3, stride));
  assert_true(lists(&live.in, 2, sum) && lists(&live.in, 3, sum) && !lists(&live.in, 1, sum));
  assert_false(lists(&live.in, 1, graph_run(graph, 1)->phis.items->out));
  liveness_free(&live);
}

// Of %r1, at the end.
static Variation variation_after(const char *body) {
  Arena arena = {0};
  Graph *graph = graph_after(NULL, arena_format(&arena, "%s st.global.u32 [%%out], %%r1;", body));
  Variation *varies = analyze_variation(graph), found = varies[stored_value(graph, 0)];
  free(varies);
  arena_free(&arena);
  return found;
}

#define CHOICE(on) "mov.u32 %r1, 1; setp.eq.u32 %p1, " on ", 0; @%p1 mov.u32 %r1, 2;"
#define COUNT_TO(bound)                                                                            \
  "mov.u32 %r1, 0; again: add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, " bound "; @%p1 bra again;"

TEST(variation_flows_from_operands) {
  assert_int_equal(variation_after("mul.lo.u32 %r1, %n, %ntid.x;"), 0);
  assert_int_equal(variation_after("add.u32 %r1, %n, %laneid;"), VARIES_BY_THREAD);
  assert_int_equal(variation_after("add.u32 %r1, %n, %ctaid.y;"), VARIES_BY_BLOCK);
  assert_int_equal(variation_after("ld.global.u32 %r1, [%in];"), VARIES_BY_STATE);
  assert_false(is_uniform(variation_after("atom.global.add.u32 %r1, [%in], 1;")));
  assert_int_equal(variation_after(COUNT_TO("%n")), VARIES_BY_PATH);
}

TEST(variation_flows_from_branches) {
  assert_true(is_uniform(variation_after(CHOICE("%ctaid.x"))));
  assert_false(is_uniform(variation_after(CHOICE("%t"))));
  assert_false(is_uniform(variation_after(CHOICE("%t") "mov.u32 %r2, %r1;" CHOICE("%r2"))));
  assert_false(is_uniform(variation_after(COUNT_TO("%t"))));
  // Threads that parted before have met again, or are not there.
  assert_true(is_uniform(variation_after(CHOICE("%t") CHOICE("%n"))));
  assert_true(is_uniform(variation_after("setp.eq.u32 %p2, %t, 0; @%p2 ret;" CHOICE("%n"))));
  assert_true(is_uniform(variation_after("setp.eq.u32 %p2, %t, 0; @%p2 ret;" COUNT_TO("%n"))));
}

static const KernelArguments ARGUMENTS = {0x300000000000, 0x310000000000, 1000};

static Forms *forms_of(const Graph *graph) {
  return analyze_forms(graph, (LaunchConstants){{3, 2, 1}, {64, 4, 1}, &ARGUMENTS, NULL, false});
}

#define STORE_AT_R1 "mul.wide.s32 %d1, %r1, 4; add.u64 %d1, %out, %d1; st.global.u32 [%d1], 0;"

static bool has_address_form(const char *body) {
  Graph *graph = graph_after(NULL, body);
  Forms *forms = forms_of(graph);
  bool has = form_of_address(forms, nth_step(graph, OP_STORE, 0), &(AffineForm){0});
  forms_free(forms);
  return has;
}

TEST(a_form_has_the_factors_of_a_two_dimensional_index_and_its_guard) {
  Graph *graph =
      graph_after(NULL, "setp.ge.s32 %p1, %i, 150; @%p1 ret;"
                        "mad.lo.u32 %r1, %tid.y, %n, %i; add.u32 %r1, %r1, -7;" STORE_AT_R1);
  Forms *forms = forms_of(graph);
  const Step *store = nth_step(graph, OP_STORE, 0);
  AffineForm form;
  assert_true(form_of_address(forms, store, &form));
  assert_int_equal(form.constant, ARGUMENTS.out - 28);
  assert_int_equal(form.term_count, 3);
  assert_int_equal(form_factor(&form, THREAD_X), 4);
  assert_int_equal(form_factor(&form, BLOCK_X), 256);
  assert_int_equal(form_factor(&form, THREAD_X + 1), 4000);
  const Guard *guards;
  assert_true(forms_reach(forms, run_of(graph, store), &guards));
  assert_true(form_range(forms, &form, NULL).highest == form.constant + 4 * 191 + 3 * 4000);
  assert_true(form_range(forms, &form, guards).highest == form.constant + 4 * 149 + 3 * 4000);
  forms_free(forms);
}

#define STRIDE_WHILE(test)                                                                         \
  "mov.u32 %r1, %i; mul.lo.u32 %r2, %ntid.x, %nctaid.x; again:" STORE_AT_R1                        \
  "add.u32 %r1, %r1, %r2; setp." test "; @%p1 bra again;"

TEST(a_form_counts_a_loops_trips) {
  Graph *graph = graph_after(NULL, STRIDE_WHILE("lt.s32 %p1, %r1, %n"));
  Forms *forms = forms_of(graph);
  AffineForm form;
  assert_true(form_of_address(forms, nth_step(graph, OP_STORE, 0), &form));
  assert_int_equal(form_factor(&form, FIRST_TRIP), 4 * 192);
  assert_int_equal(forms_count(forms, FIRST_TRIP), 6); // thread 0 comes to 0, 192, ... 960
  forms_free(forms);
}

TEST(what_may_overflow_has_no_form) {
  assert_true(has_address_form("mul.lo.u32 %r1, %i, 11000000;" STORE_AT_R1));
  assert_false(has_address_form("mul.lo.u32 %r1, %i, 12000000;" STORE_AT_R1));
  assert_false(has_address_form(STRIDE_WHILE("lt.s32 %p1, %r1, 2147483640")));
  assert_false(has_address_form(STRIDE_WHILE("ne.s32 %p1, %r1, %n")));
  assert_true(has_address_form("shl.b32 %r1, %i, 1; or.b32 %r1, %r1, 1;" STORE_AT_R1));
  assert_false(has_address_form("shl.b32 %r1, %i, 1; or.b32 %r1, %r1, 2;" STORE_AT_R1));
}

TEST(roots_flow_through_phis_and_a_loaded_pointer_has_none) {
  Graph *graph = graph_after(NULL, "mov.u64 %d1, %in; setp.eq.u32 %p1, %t, 0;"
                                   "@%p1 mov.u64 %d1, counter; st.global.u32 [%d1], 0;"
                                   "ld.global.u64 %d2, [%out]; ld.global.u32 %r1, [%d2];"
                                   "st.shared.u32 [tile], 0;");
  Roots roots = analyze_roots(graph);
  assert_int_equal(roots.count, 3);
  assert_int_equal(roots.written, 3);
  assert_int_equal(roots.presets[0].bits, offsetof(KernelArguments, in));
  assert_int_equal(roots.presets[1].kind, PRESET_VARIABLE);
  assert_int_equal(roots_of_step(&roots, nth_step(graph, OP_LOAD, 0)), 4);
  assert_true(roots_of_step(&roots, nth_step(graph, OP_LOAD, 1)) == UNKNOWN_ROOT);
  roots_free(&roots);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(dominators_follow_their_definition_in_random_graphs),
      cmocka_unit_test(loops_nest_and_know_whether_they_have_one_entry),
      cmocka_unit_test(a_value_is_live_round_a_loop_and_a_phis_operand_only_on_its_edge),
      cmocka_unit_test(variation_flows_from_operands),
      cmocka_unit_test(variation_flows_from_branches),
      cmocka_unit_test(a_form_has_the_factors_of_a_two_dimensional_index_and_its_guard),
      cmocka_unit_test(a_form_counts_a_loops_trips),
      cmocka_unit_test(what_may_overflow_has_no_form),
      cmocka_unit_test(roots_flow_through_phis_and_a_loaded_pointer_has_none),
  };
  return cmocka_run_group_tests(tests, NULL, forget_graph);
}
