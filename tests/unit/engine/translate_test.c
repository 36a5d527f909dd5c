// What each stage of the translation makes of a small kernel, and that the result runs rightly.
#include "gpu/engine/interpret/program.h"
#include "gpu/engine/kernel.h"
#include "launched_kernel.h"

#define STORE_R1 "mul.wide.u32 %d9, %i, 4; add.u64 %d9, %out, %d9; st.global.u32 [%d9], %r1;"

static size_t count_ops(const Insn *code, size_t count, Op op) {
  size_t found = 0;
  for (size_t i = 0; i < count; i++) found += code[i].op == op;
  return found;
}

static size_t count_in_code(const LaunchedKernel *k, Op op) {
  const Program *program = k->launch.kernel->program;
  return count_ops(program->code, program->code_count, op);
}

static size_t count_in_setup(const LaunchedKernel *k, SetupLevel level, Op op) {
  const Setup *setup = &k->launch.kernel->program->setup[level];
  return count_ops(setup->code, setup->code_count, op);
}

static const uint32_t *run(LaunchedKernel *k, uint32_t n) {
  k->arguments.n = n;
  assert_int_equal(launch_run(&k->launch).status, LAUNCH_DONE);
  return (const uint32_t *)k->out->bytes;
}

TEST(leaving_ssa_needs_no_move_inside_an_ordinary_loop) {
  LaunchedKernel k;
  set_up_kernel(&k,
                "mov.u32 %r1, 0; mov.u32 %r2, 0;"
                "again: add.u32 %r3, %r1, %t; add.u32 %r4, %r2, 1; mov.u32 %r1, %r3;"
                "mov.u32 %r2, %r4; setp.lt.u32 %p1, %r2, %n; @%p1 bra again;" STORE_R1,
                1024);
  assert_int_equal(count_in_code(&k, OP_mov_u32), 2); // the two zeros
  const Insn *code = k.launch.kernel->program->code;
  assert_int_equal(slot_file(code[4].out[0]), WARP_FILE);
  assert_int_equal(slot_file(code[5].out[0]), STEADY_FILE);
  assert_int_equal(run(&k, 5)[7], 35);
  tear_down_kernel(&k);
}

// Each thread leaves the loop on another trip, with the values from before its last exchange.
TEST(leaving_ssa_keeps_values_that_swap_and_that_outlive_their_trip) {
  LaunchedKernel k;
  set_up_kernel(&k,
                "mov.u32 %r2, 100; mov.u32 %r3, 200; mov.u32 %r4, 0;"
                "again: mov.u32 %r5, %r2; mov.u32 %r2, %r3; mov.u32 %r3, %r5;"
                "mov.u32 %r6, %r4; add.u32 %r4, %r4, 1; setp.le.u32 %p1, %r4, %t; @%p1 bra again;"
                "add.u32 %r1, %r5, %r6;" STORE_R1,
                1024);
  const uint32_t *out = run(&k, 0);
  FOR_ALL_LANES (t) assert_int_equal(out[t], (t % 2 ? 200 : 100) + t);
  tear_down_kernel(&k);
}

// r[to] = r[a] or r[a] + r[b], and then a jump to `target` if that bit of r[tested] is set.
typedef struct {
  unsigned to, a, b, adds, tested, bit, target;
} Statement;

enum { STATEMENTS = 8, REGISTERS = 5, MOST_JUMPS = 12 };

typedef struct {
  uint32_t r[REGISTERS];
} Registers;

static Registers evaluate(const Statement *statements, uint32_t thread, uint32_t block) {
  Registers all = {{thread, block, 1, 2, 3}};
  uint32_t *r = all.r;
  for (unsigned at = 0, jumps = 0; at < STATEMENTS && jumps < MOST_JUMPS;) {
    const Statement *s = &statements[at++];
    r[s->to] = r[s->a] + (s->adds ? r[s->b] : 0);
    if (r[s->tested] & s->bit) at = s->target, jumps++;
  }
  return all;
}

static void write_statements(Text *body, const Statement *statements) {
  text_format(body,
              "{ .reg .b32 v<%d>; mov.u32 v0, %%t; mov.u32 v1, %%ctaid.x; mov.u32 v2, 1;"
              "mov.u32 v3, 2; mov.u32 v4, 3; mov.u32 %%r2, 0;",
              REGISTERS);
  for (unsigned at = 0; at < STATEMENTS; at++) {
    const Statement *s = &statements[at];
    text_format(body, s->adds ? "l%u: add.u32 v%u, v%u, v%u;" : "l%u: mov.u32 v%u, v%u;", at, s->to,
                s->a, s->b);
    text_format(body,
                "and.b32 %%r3, v%u, %u; setp.eq.u32 %%p1, %%r3, 0; @%%p1 bra l%u;"
                "add.u32 %%r2, %%r2, 1; setp.lt.u32 %%p1, %%r2, %d; @%%p1 bra l%u; bra l%d;",
                s->tested, s->bit, at + 1, MOST_JUMPS, s->target, STATEMENTS);
  }
  text_format(body, "l%d: mul.wide.u32 %%d1, %%i, %zu; add.u64 %%d1, %%out, %%d1;", STATEMENTS,
              sizeof(Registers));
  for (int i = 0; i < REGISTERS; i++)
    text_format(body, "st.global.u32 [%%d1 + %d], v%d;", 4 * i, i);
  text_format(body, "}");
}

// Returns how many of the stored registers the analysis calls uniform.
static unsigned check_uniform(const Kernel *kernel, const Registers *threads, unsigned count) {
  unsigned uniform = 0, i = 0;
  FOR_EACH_STEP (step, &kernel->graph) {
    if (step->op != OP_STORE) continue;
    if (is_uniform(kernel->varies[step->in[ACCESS_DATA]])) {
      for (unsigned t = 1; t < count; t++) assert_int_equal(threads[t].r[i], threads[0].r[i]);
      uniform++;
    }
    i++;
  }
  return uniform;
}

// No compiler writes such code: registers change hands, and loops have several entries. There are
// enough blocks for the last to run in gangs.
TEST(tangled_jumps_and_moves_compute_what_they_say) {
  enum { BLOCKS = 132, THREADS = 2 * WARP_SIZE };
  unsigned uniform = 0;
  for (unsigned seed = 0; seed < 1000; seed++) {
    unsigned state = seed;
    Statement statements[STATEMENTS];
    for (Statement *s = statements; s < statements + STATEMENTS; s++) {
      unsigned *registers[] = {&s->to, &s->a, &s->b, &s->tested};
      for (size_t i = 0; i < COUNT_OF(registers); i++) // without v0, more values are uniform
        *registers[i] = seed % 2 + rand_r(&state) % (REGISTERS - seed % 2);
      s->adds = rand_r(&state) % 2;
      s->bit = 1 << rand_r(&state) % 3;
      s->target = rand_r(&state) % STATEMENTS;
    }
    if (seed % 4 == 1) statements[seed / 4 % STATEMENTS].tested = 0;
    Text body = {0};
    write_statements(&body, statements);
    LaunchedKernel k;
    set_up_kernel(&k, body.bytes, sizeof(Registers) * BLOCKS * THREADS);
    k.launch.grid.x = BLOCKS;
    k.launch.block.x = THREADS;
    const Registers *out = (const Registers *)run(&k, 0);
    for (uint32_t i = (BLOCKS - 8) * THREADS; i < BLOCKS * THREADS; i++) {
      Registers expected = evaluate(statements, i % THREADS, i / THREADS);
      if (memcmp(&out[i], &expected, sizeof expected) != 0)
        fail_msg("seed %u, thread %u:\n%s", seed, i, body.bytes);
    }
    for (uint32_t block = 0; block < 8; block++)
      uniform += check_uniform(k.launch.kernel, out + block * THREADS, THREADS);
    tear_down_kernel(&k);
    text_free(&body);
  }
  assert_true(uniform > 1000);
}

TEST(hoisting_computes_each_invariant_as_seldom_as_it_changes) {
  LaunchedKernel k;
  set_up_kernel(&k,
                "xor.b32 %r2, %n, 1; sub.u32 %r3, %t, %r2; shl.b32 %r4, %ctaid.x, 8;"
                "add.u32 %r1, %r3, %r4; div.u32 %r1, %r1, %n;" STORE_R1,
                1024);
  assert_int_equal(count_in_setup(&k, SETUP_LAUNCH, OP_xor_u32), 1);
  assert_int_equal(count_in_setup(&k, SETUP_WARP, OP_sub_u32), 1);
  assert_int_equal(count_in_setup(&k, SETUP_BLOCK, OP_shl_u32), 1);
  assert_int_equal(count_in_code(&k, OP_add_u32), 1);
  assert_int_equal(count_in_setup(&k, SETUP_LAUNCH, OP_inverse_u32), 1);
  k.launch.grid.x = 2;
  assert_int_equal(run(&k, 3)[WARP_SIZE + 9], (9 - 2 + 256) / 3);
  tear_down_kernel(&k);
}

TEST(temporaries_share_slots) {
  Text body = {0};
  text_format(&body, "ld.global.u32 %%r1, [%%in];");
  for (int i = 0; i < 1000; i++) text_format(&body, "add.u32 %%r1, %%r1, %%t;");
  text_format(&body, "%s", STORE_R1);
  LaunchedKernel k;
  set_up_kernel(&k, body.bytes, 1024);
  assert_in_range(k.launch.kernel->program->file_bytes[WARP_FILE], 0, 5 * width_bytes(WIDTH_32));
  assert_int_equal(run(&k, 0)[3], 3000);
  tear_down_kernel(&k);
  text_free(&body);
}

TEST(elect_chooses_the_lowest_lane_of_each_mask) {
  LaunchedKernel k;
  set_up_kernel(
      &k,
      "setp.lt.u32 %p1, %t, 5; selp.b32 %r2, 0x1f, 0xffffffe0, %p1;"
      "elect.sync %r1|%p2, %r2; @%p2 add.u32 %r1, %r1, 100; griddepcontrol.wait;" STORE_R1,
      1024);
  const uint32_t *out = run(&k, 0);
  FOR_ALL_LANES (t) assert_int_equal(out[t], (t < 5 ? 0 : 5) + (t == 0 || t == 5 ? 100 : 0));
  tear_down_kernel(&k);
}

TEST(two_images_in_one_space_have_variables_of_their_own) {
  const char *body = "atom.global.add.u32 %r1, [counter], 1;" STORE_R1;
  LaunchedKernel k;
  set_up_kernel(&k, body, 1024);
  run(&k, 0);
  assert_int_equal(run(&k, 0)[0], WARP_SIZE);
  Image *other = image_create(k.launch.memory, &k.lasting, WARP_SIZE);
  k.launch.kernel = load_kernel(other, &k.lasting, body, &(Diag){0});
  assert_int_equal(run(&k, 0)[0], 0);
  image_destroy(other);
  tear_down_kernel(&k);
}

TEST(another_width_is_refused_by_name) {
  Arena arena = {0};
  Diag diag = {0};
  AddressSpace *memory = memory_create(false);
  Image *image = image_create(memory, &arena, 48);
  assert_null(load_kernel(image, &arena, "", &diag));
  assert_string_equal(diag.message, "the virtual GPU does not support warps of 48 lanes");
  image_destroy(image);
  memory_destroy(memory);
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(leaving_ssa_needs_no_move_inside_an_ordinary_loop),
      cmocka_unit_test(leaving_ssa_keeps_values_that_swap_and_that_outlive_their_trip),
      cmocka_unit_test(tangled_jumps_and_moves_compute_what_they_say),
      cmocka_unit_test(hoisting_computes_each_invariant_as_seldom_as_it_changes),
      cmocka_unit_test(temporaries_share_slots),
      cmocka_unit_test(elect_chooses_the_lowest_lane_of_each_mask),
      cmocka_unit_test(two_images_in_one_space_have_variables_of_their_own),
      cmocka_unit_test(another_width_is_refused_by_name),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
