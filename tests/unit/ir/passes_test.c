// What each pass does to a small kernel, and what the printer and the verifier make of a graph.
#include "built_graph.h"
#include "unit.h"

#define COUNTING_LOOP                                                                              \
  "mov.u32 %r1, 0; again: add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, %n; @%p1 bra again;"

TEST(lowering_leaves_a_variables_address_open) {
  Graph *graph = graph_after(NULL, "st.global.u32 [counter], 1; st.global.u32 [counter], 2;");
  assert_int_equal(graph->variables.count, 1);
  assert_string_equal(graph->variables.items[0].variable->name, "counter");
  assert_true(
      graph_is_preset(graph, nth_step(graph, OP_STORE, 1)->in[ACCESS_BASE], PRESET_VARIABLE));
}

TEST(lowering_takes_the_warps_width_as_a_value) {
  Diag diag = {0};
  Graph *graph =
      try_graph((GraphOptions){.warp_size = 64}, "st.global.u32 [%out], WARP_SZ;", &diag);
  assert_true(graph_equals(graph, stored_value(graph, 0), 64));
}

TEST(order_puts_a_join_last_and_drops_what_cannot_be_reached) {
  Graph *graph = graph_after("order", "setp.eq.u32 %p1, %t, 0; @%p1 bra rare;"
                                      "join: st.global.u32 [%out], 1; ret;"
                                      "trap;"
                                      "rare: red.global.add.u32 [%out], 1; bra join;");
  assert_true(run_of(graph, nth_step(graph, OP_ATOMIC, 0)) <
              run_of(graph, nth_step(graph, OP_STORE, 0)));
  assert_int_equal(count_steps(graph, OP_TRAP), 0);
}

TEST(order_gives_a_loop_one_way_back) {
  Graph *graph = graph_after("order", "again: ld.global.u32 %r1, [%in];"
                                      "setp.eq.u32 %p1, %r1, 0; @%p1 bra again;"
                                      "setp.eq.u32 %p1, %r1, 1; @%p1 bra again;");
  assert_int_equal(graph->loops.count, 1);
  Loop loop = graph->loops.items[0];
  assert_int_equal(graph_run(graph, loop.head)->predecessor_count, 2);
  assert_int_equal(graph_run(graph, loop.latch)->predecessor_count, 2);
}

TEST(ssa_adds_a_phi_only_for_a_register_that_is_live) {
  Graph *graph = graph_after("ssa", "mov.u32 %r1, 1; mov.u32 %r2, 1; setp.eq.u32 %p1, %t, 0;"
                                    "@%p1 bra join; mov.u32 %r1, 2; mov.u32 %r2, 2;"
                                    "join: st.global.u32 [%out], %r1;");
  assert_int_equal(count_phis(graph), 1);
  const Phi *phi = graph_phi_of(graph, stored_value(graph, 0));
  assert_true(graph_equals(graph, graph_step_of(graph, phi->in[0])->in[0], 1));
  assert_true(graph_equals(graph, graph_step_of(graph, phi->in[1])->in[0], 2));
}

TEST(ssa_keeps_a_register_unset_on_the_way_that_skips_its_write) {
  Graph *graph = graph_after(NULL, "setp.eq.u32 %p1, %t, 0; @%p1 mov.u32 %r1, 7;"
                                   "st.global.u32 [%out], %r1;");
  const Phi *phi = graph_phi_of(graph, stored_value(graph, 0));
  assert_true(graph_is_preset(graph, phi->in[0], PRESET_UNSET));
  assert_true(graph_equals(graph, phi->in[1], 7));
}

TEST(copies_go_and_so_do_phis_that_a_loop_leaves_alone) {
  const char *body = "mov.u32 %r2, 5; mov.u32 %r2, %t;" COUNTING_LOOP "st.global.u32 [%out], %r2;";
  assert_int_equal(count_phis(graph_after("ssa", body)), 2);
  Graph *graph = graph_after("copies", body);
  assert_int_equal(count_phis(graph), 1);
  assert_int_equal(count_steps(graph, OP_mov_u32), 0);
  assert_true(graph_is_preset(graph, stored_value(graph, 0), PRESET_THREAD_INDEX));
}

TEST(parameters_become_presets_unless_they_lie_outside) {
  Graph *graph = graph_after("parameters", "st.global.u32 [%out], %n; ld.param.u32 %r1, [n + 4];");
  Preset preset = graph_value(graph, stored_value(graph, 0))->preset;
  assert_int_equal(preset.kind, PRESET_PARAMETER);
  assert_int_equal(preset.bits, 16);
  assert_int_equal(preset.bytes, 4);
  assert_int_equal(count_steps(graph, OP_LOAD), 1);
}

#define INDEXED_STORE "mul.wide.s32 %d1, %i, 8; add.u64 %d2, %out, %d1; st.global.u32 [%d2 + 4], 0;"

TEST(addresses_take_over_base_scale_and_offset) {
  Graph *graph = graph_after("addresses", INDEXED_STORE);
  const Step *store = nth_step(graph, OP_STORE, 0);
  assert_true(graph_is_preset(graph, store->in[ACCESS_BASE], PRESET_PARAMETER));
  assert_int_equal(graph_step_of(graph, store->in[ACCESS_INDEX])->op, OP_mad_lo_u32);
  assert_int_equal(store->detail.access.scale, 8);
  assert_int_equal(store->detail.access.offset, 4);
  assert_true(store->detail.access.signed_index);
}

TEST(dead_code_goes_but_still_counts_as_a_cards_instructions) {
  Graph *graph = graph_after("dead-code", INDEXED_STORE);
  assert_int_equal(count_steps(graph, OP_mul_wide_s32) + count_steps(graph, OP_add_u64), 0);
  assert_int_equal(nth_step(graph, OP_STORE, 0)->site.folded, 2);
}

TEST(dead_code_takes_a_cycle_and_an_atomics_result_but_no_load) {
  Graph *graph = graph_after("dead-code", "mov.u32 %r1, 0; again: xor.b32 %r1, %r1, 1;"
                                          "atom.global.add.u32 %r2, [%out], 1;"
                                          "ld.global.u32 %r3, [%in]; bra again;");
  assert_int_equal(count_phis(graph) + count_steps(graph, OP_xor_u32), 0);
  assert_int_equal(nth_step(graph, OP_ATOMIC, 0)->out_count, 0);
  assert_int_equal(count_steps(graph, OP_LOAD), 1);
}

#define SHARED_WALK                                                                                \
  "mov.u64 %d1, tile; again: st.shared.u32 [%d1], 0; add.u64 %d1, %d1, 4;"                         \
  "ld.global.u32 %r1, [%in]; setp.eq.u32 %p1, %r1, 0; @%p1 bra again;"

TEST(narrow_halves_a_shared_pointer_unless_all_of_it_is_used) {
  Graph *graph = graph_after("narrow", SHARED_WALK);
  assert_int_equal(graph_value(graph, nth_step(graph, OP_STORE, 0)->in[ACCESS_INDEX])->width,
                   WIDTH_32);
  assert_int_equal(count_steps(graph, OP_add_u64), 0);
  graph = graph_after("narrow", SHARED_WALK "st.global.u64 [%out], %d1;");
  assert_int_equal(count_steps(graph, OP_add_u64), 1);
}

TEST(checks_stand_for_no_instruction) {
  Graph *graph =
      graph_after("checks", "add.u32 %r1, %t, 1; sub.u32 %r2, %t, %r1;"
                            "check.index.s32 %r2, 16, \"'int[16]'\"; st.global.u32 [%out], %r1;");
  assert_int_equal(nth_step(graph, OP_add_u32, 0)->site.unit, UNIT_INTEGER);
  assert_int_equal(nth_step(graph, OP_sub_u32, 0)->site.unit, UNIT_NONE);
  assert_int_equal(nth_step(graph, OP_CHECK, 0)->site.unit, UNIT_NONE);
  assert_string_equal(nth_step(graph, OP_CHECK, 0)->detail.check->array_type, "'int[16]'");
}

TEST(first_guesses_are_only_the_loads_that_a_swap_verifies) {
  Graph *graph =
      graph_after("signals", "ld.global.u32 %r1, [%out]; ld.global.u32 %r3, [%out];"
                             "again: atom.global.cas.b32 %r2, [%out], %r1, %r3;"
                             "setp.ne.u32 %p1, %r2, %r1; mov.u32 %r1, %r2; @%p1 bra again;");
  assert_true(nth_step(graph, OP_LOAD, 0)->site.is_atomic);
  assert_false(nth_step(graph, OP_LOAD, 1)->site.is_atomic);
}

TEST(sites_number_the_steps_and_sum_them_up) {
  Graph *graph = graph_after("sites", "bar.sync 0; membar.gl; st.global.u32 [%out], 0;");
  const KernelInfo *info = graph->info;
  assert_int_equal(info->site_count, 4);
  assert_int_equal(nth_step(graph, OP_STORE, 0)->number, 2);
  assert_int_equal(info->sites[2].access, ACCESS_STORE);
  assert_int_equal(info->sites[2].run_start, 1);
  assert_true(info->polls && info->has_fine_ordering);
}

// With # for each value's number.
static void assert_dump(const char *passes, const char *body, const char *expected) {
  char *text = NULL, *end;
  size_t length = 0;
  FILE *to = open_memstream(&text, &length);
  try_graph((GraphOptions){PTX_WARP_SIZE, .dump = {passes, to}}, body, &(Diag){0});
  fclose(to);
  end = text;
  for (const char *at = text; *at; at++) {
    bool is_value =
        at > text && at[-1] == ' ' && strchr("wdp", *at) && strspn(at + 1, "0123456789");
    if (*at != ' ' || at[1] != ' ') *end++ = *at;
    if (is_value) at += strspn(at + 1, "0123456789");
  }
  *end = 0;
  assert_string_equal(text, expected);
  free(text);
}

TEST(a_dump_shows_the_passes_that_were_named) {
  assert_dump("site,sites,s", COUNTING_LOOP "st.global.u32 [%out + 8], %r1;",
              "== k after sites\n"
              "function k\n"
              "run0:\n"
              " 0 jump to run1\n"
              "run1: from run0 run1, dominator run0, rejoins at run2, loops from run1\n"
              " w = phi 0, w # by path\n"
              " 1 w = add.u32 w, 1 # by path\n"
              " 2 p = lt.u32 w, parameter@16 # by path\n"
              " 3 branch p to run1, else to run2\n"
              "run2: from run1, dominator run1\n"
              " 4 store.4 [parameter@0 + 0 + 8], w\n"
              " 5 exit\n");
}

static void assert_broken(const Graph *graph, const char *message) {
  Diag diag = {0};
  assert_false(verify_graph(graph, &diag));
  assert_string_equal(diag.message, message);
}

TEST(the_verifier_names_the_broken_rule) {
  const char *body = COUNTING_LOOP "st.global.u32 [%out], %r1;";
  Graph *graph = graph_after(NULL, body);
  Step *sum = nth_step(graph, OP_add_u32, 0);
  sum->in[1] = sum->out[0];
  assert_broken(graph, "step 0 of run1 uses a value that is not defined on every way there");
  sum->in[1] = graph_constant(graph, WIDTH_64, 1);
  assert_broken(graph, "step 0 of run1 has an operand of the wrong width");
  graph = graph_after(NULL, body);
  Phi *phi = graph_run(graph, 1)->phis.items;
  phi->in[0] = phi->in[1];
  assert_broken(graph, "run1 has a phi of a value that its predecessor lacks");
  graph_run(graph, 0)->next = 2;
  assert_broken(graph, "run0 is not among its successor's predecessors");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(lowering_leaves_a_variables_address_open),
      cmocka_unit_test(lowering_takes_the_warps_width_as_a_value),
      cmocka_unit_test(order_puts_a_join_last_and_drops_what_cannot_be_reached),
      cmocka_unit_test(order_gives_a_loop_one_way_back),
      cmocka_unit_test(ssa_adds_a_phi_only_for_a_register_that_is_live),
      cmocka_unit_test(ssa_keeps_a_register_unset_on_the_way_that_skips_its_write),
      cmocka_unit_test(copies_go_and_so_do_phis_that_a_loop_leaves_alone),
      cmocka_unit_test(parameters_become_presets_unless_they_lie_outside),
      cmocka_unit_test(addresses_take_over_base_scale_and_offset),
      cmocka_unit_test(dead_code_goes_but_still_counts_as_a_cards_instructions),
      cmocka_unit_test(dead_code_takes_a_cycle_and_an_atomics_result_but_no_load),
      cmocka_unit_test(narrow_halves_a_shared_pointer_unless_all_of_it_is_used),
      cmocka_unit_test(checks_stand_for_no_instruction),
      cmocka_unit_test(first_guesses_are_only_the_loads_that_a_swap_verifies),
      cmocka_unit_test(sites_number_the_steps_and_sum_them_up),
      cmocka_unit_test(a_dump_shows_the_passes_that_were_named),
      cmocka_unit_test(the_verifier_names_the_broken_rule),
  };
  return cmocka_run_group_tests(tests, NULL, forget_graph);
}
