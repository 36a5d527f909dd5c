// The proof that threads keep to their own bytes, against the accesses that they then make.
#include "gpu/observe/check/race/ownership.h"
#include "launched_kernel.h"

enum { BUFFER_BYTES = 1 << 16 };

typedef struct {
  const Region *region;
  const Site *sites;
  uint32_t owners[BUFFER_BYTES]; // UINT32_MAX for several
  bool is_written[BUFFER_BYTES];
  bool is_shared;
} Census;

static bool wants_access(void *self, uint32_t site, const Region *region) {
  (void)site;
  return region == ((Census *)self)->region;
}

static void on_access(void *self, const Access *access) {
  Census *census = self;
  FOR_EACH_LANE (lane, access->actor.lanes) {
    uint32_t thread =
        1 + (access->actor.block * MAX_BLOCK_WARPS + access->actor.warp) * WARP_SIZE + lane;
    for (uint32_t i = 0; i < access->bytes; i++) {
      uint64_t at = access_offset(access, lane) + i;
      uint32_t *owner = &census->owners[at];
      *owner = *owner && *owner != thread ? UINT32_MAX : thread;
      census->is_written[at] |= census->sites[access->actor.site].access != ACCESS_LOAD;
      census->is_shared |= *owner == UINT32_MAX && census->is_written[at];
    }
  }
}

// Fails if the proof holds and two threads reach one written byte all the same. `in` points into
// `out`.
static bool is_proved(const char *body, Dim3 grid, Dim3 block, uint32_t n, uint32_t in_offset) {
  LaunchedKernel k;
  set_up_kernel(&k, body, BUFFER_BYTES);
  k.launch.grid = grid;
  k.launch.block = block;
  k.arguments.n = n;
  k.arguments.out += BUFFER_BYTES / 4; // leaves room for a negative index
  k.arguments.in = k.arguments.out + in_offset;
  Ownership ownership = ownership_begin(&k.launch, race_facts_find(&k.lasting, k.launch.kernel));
  bool holds = !ownership_allows_race(&ownership, 0, k.out);
  ownership_end(&ownership);
  if (holds) {
    Census *census = alloc_zeroed(1, sizeof *census);
    census->region = k.out;
    census->sites = kernel_info(k.launch.kernel)->sites;
    Observer observer = {.self = census, .wants_access = wants_access, .access = on_access};
    launch_add_observer(&k.launch, &observer);
    launch_run(&k.launch);
    if (census->is_shared) fail_msg("n = %u, %u x %u threads:\n%s", n, grid.x, block.x, body);
    free(census);
  }
  tear_down_kernel(&k);
  return holds;
}

#define AT(pointer, index) "mul.wide.s32 %d1, " index ", 4; add.u64 %d1, " pointer ", %d1;"
#define WRITE(index) AT("%out", index) "st.global.u32 [%d1], %t;"
#define READ(index) AT("%in", index) "ld.global.u32 %r9, [%d1];"
#define ROW "mad.lo.u32 %r2, %ctaid.y, %ntid.y, %tid.y;"
#define LOOP(start, stride, bound, body)                                                           \
  "{ mov.u32 %r1, " start "; again:" body "add.u32 %r1, %r1, " stride ";"                          \
  "setp.lt.s32 %p1, %r1, " bound "; @%p1 bra again; }"

static const Dim3 THREE = {3, 1, 1}, ROW_OF_40 = {40, 1, 1}, SQUARE = {3, 3, 1}, TILE = {8, 4, 1};

TEST(a_flat_index_is_proved_unless_pointers_or_rows_overlap) {
  assert_true(is_proved(READ("%i") WRITE("%i"), THREE, ROW_OF_40, 0, 0));
  assert_false(is_proved(READ("%i") WRITE("%i"), THREE, ROW_OF_40, 0, 4));
  assert_false(is_proved(WRITE("%i"), THREE, TILE, 0, 0));
  assert_false(is_proved(WRITE("%t"), THREE, ROW_OF_40, 0, 0));
}

TEST(a_grid_stride_loop_is_proved_only_with_the_grids_stride) {
  const char *right =
      "mul.lo.u32 %r3, %ntid.x, %nctaid.x;" LOOP("%i", "%r3", "%n", READ("%r1") WRITE("%r1"));
  assert_true(is_proved(right, THREE, ROW_OF_40, 1000, 0));
  assert_false(is_proved("mov.u32 %r3, %ntid.x;" LOOP("%i", "%r3", "%n", WRITE("%r1")), THREE,
                         ROW_OF_40, 1000, 0));
}

TEST(a_two_dimensional_index_is_proved_where_its_guard_keeps_rows_apart) {
#define ELEMENT ROW "mad.lo.u32 %r1, %r2, %n, %i;" WRITE("%r1")
  assert_true(is_proved("setp.ge.s32 %p1, %i, %n; @%p1 ret;" ELEMENT, SQUARE, TILE, 21, 0));
  assert_false(is_proved("setp.gt.s32 %p1, %i, %n; @%p1 ret;" ELEMENT, SQUARE, TILE, 21, 0));
  assert_false(is_proved(ELEMENT, SQUARE, TILE, 21, 0));
  assert_true(is_proved(ELEMENT, SQUARE, TILE, 24, 0));
}

TEST(a_row_for_each_thread_is_proved_unless_the_loop_goes_one_too_far) {
#define IN_ROW "mad.lo.u32 %r2, %i, 7, %r1;" WRITE("%r2")
  assert_true(is_proved(LOOP("0", "1", "%n", IN_ROW), THREE, ROW_OF_40, 7, 0));
  assert_false(is_proved(LOOP("0", "1", "%n", IN_ROW), THREE, ROW_OF_40, 8, 0));
}

TEST(one_thread_of_a_block_or_of_a_warp_may_store_its_result) {
  assert_true(is_proved("setp.ne.u32 %p1, %t, 0; @%p1 ret; mov.u32 %r1, %ctaid.x;" WRITE("%r1"),
                        THREE, ROW_OF_40, 0, 0));
#define OF_EIGHT(mask)                                                                             \
  "and.b32 %r1, %t, " mask "; setp.ne.u32 %p1, %r1, 0; @%p1 ret; shr.u32 %r2, %i, 3;" WRITE("%r2")
  assert_true(is_proved(OF_EIGHT("7"), THREE, ROW_OF_40, 0, 0));
  assert_false(is_proved(OF_EIGHT("3"), THREE, ROW_OF_40, 0, 0));
}

TEST(a_row_for_each_block_is_proved_if_its_first_trip_is_guarded_too) {
#define ACROSS_ROW LOOP("%t", "40", "%n", "mad.lo.u32 %r2, %ctaid.x, %n, %r1;" WRITE("%r2"))
  assert_true(is_proved("setp.ge.s32 %p1, %t, %n; @%p1 ret;" ACROSS_ROW, THREE, ROW_OF_40, 30, 0));
  assert_true(is_proved(ACROSS_ROW, THREE, ROW_OF_40, 100, 0));
  assert_false(is_proved(ACROSS_ROW, THREE, ROW_OF_40, 30, 0));
}

TEST(a_quotient_and_a_remainder_name_the_thread_together) {
#define TRANSPOSED(pitch)                                                                          \
  "div.s32 %r1, %i, %n; rem.s32 %r2, %i, %n; mad.lo.u32 %r1, %r2, " pitch ", %r1;" WRITE("%r1")
  assert_true(is_proved(TRANSPOSED("18"), THREE, ROW_OF_40, 7, 0));
  assert_false(is_proved(TRANSPOSED("17"), THREE, ROW_OF_40, 7, 0));
}

TEST(the_trips_of_an_unrolled_loop_are_proved_unless_they_overlap) {
#define TWICE(gap) WRITE("%i") "add.u32 %r1, %i, " gap ";" WRITE("%r1")
  assert_true(is_proved(TWICE("120"), THREE, ROW_OF_40, 0, 0));
  assert_false(is_proved(TWICE("80"), THREE, ROW_OF_40, 0, 0));
#define TILED(gap)                                                                                 \
  "mad.lo.u32 %r1, %ctaid.x, 80, %t;" WRITE("%r1") "add.u32 %r1, %r1, " gap ";" WRITE("%r1")
  assert_true(is_proved(TILED("40"), THREE, ROW_OF_40, 0, 0));
  assert_false(is_proved(TILED("39"), THREE, ROW_OF_40, 0, 0));
}

TEST(two_fields_or_diagonals_are_judged_apart) {
#define SPREAD(pitch, gap)                                                                         \
  "mul.lo.u32 %r1, %i, " pitch ";" WRITE("%r1") "add.u32 %r1, %r1, " gap ";" READ("%r1")
  assert_true(is_proved(SPREAD("3", "4"), THREE, ROW_OF_40, 0, 0));
  assert_false(is_proved(SPREAD("3", "6"), THREE, ROW_OF_40, 0, 0));
}

// The census knows nothing of values, so it is not asked.
static bool stores_are_proved(const char *body) {
  LaunchedKernel k;
  set_up_kernel(&k, body, BUFFER_BYTES);
  k.launch.grid = THREE;
  k.launch.block = ROW_OF_40;
  Ownership ownership = ownership_begin(&k.launch, race_facts_find(&k.lasting, k.launch.kernel));
  bool holds = !ownership_allows_race(&ownership, 0, k.out);
  ownership_end(&ownership);
  tear_down_kernel(&k);
  return holds;
}

TEST(stores_of_one_value_are_proved_wherever_they_go) {
  assert_true(stores_are_proved("st.global.u32 [%out], %n; st.global.u32 [%out + 4], %n;"));
  assert_false(stores_are_proved("st.global.u32 [%out], %n; st.global.u32 [%out], 1;"));
  assert_false(stores_are_proved("st.global.u32 [%out], %t;"));
  assert_false(stores_are_proved("st.global.u32 [%out], %n; st.global.u16 [%out + 2], %n;"));
}

TEST(two_parts_of_one_allocation_are_judged_apart) {
  assert_true(is_proved(READ("%t") WRITE("%i"), THREE, ROW_OF_40, 0, 480));
  assert_false(is_proved(READ("%t") WRITE("%i"), THREE, ROW_OF_40, 0, 476));
}

static unsigned random_state;
#define PICK(...)                                                                                  \
  ((const int[]){__VA_ARGS__})[rand_r(&random_state) % COUNT_OF(((const int[]){__VA_ARGS__}))]

// Factors near those that tile the grid, so that many kernels are just right or just wrong.
static void add_access(Text *body, int x_step, int y_step, int threads) {
  text_format(body, "{ mov.u32 %%r1, %d;", PICK(0, 0, 0, 1, -1, threads));
  int guard = PICK(0, 0, 0, 1, 2, 3);
  if (guard)
    text_format(body, "add.u32 %%r4, %%i, %d; setp.%s %%p1, %%r4, %%n; @%%p1 bra done;",
                PICK(0, 0, 1, -1),
                guard == 1   ? "ge.s32"
                : guard == 2 ? "ge.u32"
                             : "gt.s32");
  int stride =
      PICK(1, 1, 2, threads, threads * abs(x_step), threads - 1, abs(y_step) + 1) + (threads == 1);
  text_format(body,
              "again: mad.lo.u32 %%r3, %%i, %d, %%r1; mad.lo.u32 %%r3, %%r2, %d, %%r3;"
              "mul.wide.s32 %%d1, %%r3, 4; add.u64 %%d1, %%out, %%d1; st.global.%s [%%d1], %%t;"
              "add.u32 %%r1, %%r1, %d; setp.%s.s32 %%p1, %%r1, %d; @%%p1 bra again; done: }\n",
              x_step, y_step, PICK(0, 1) ? "u32" : "u8", stride, PICK(0, 1) ? "lt" : "le",
              stride * PICK(0, 0, 1, 2, 3));
}

TEST(no_random_kernel_is_proved_wrongly) {
  enum { KERNELS = 4000 };
  unsigned proved = 0;
  for (unsigned seed = 0; seed < KERNELS; seed++) {
    random_state = seed;
    Dim3 grid = {PICK(1, 2, 3), PICK(1, 1, 2), 1}, block = {PICK(1, 4, 5), PICK(1, 1, 3), 1};
    int threads = grid.x * block.x, n = threads - PICK(0, 1, 2),
        x_step = PICK(1, 1, 2, 3, -1, 6, 0);
    int y_step = PICK(1, n * x_step, threads * x_step, threads * 3, -threads, 0);
    Text body = {0};
    text_format(&body, "%s", ROW);
    for (int count = PICK(1, 1, 2); count > 0; count--) add_access(&body, x_step, y_step, threads);
    proved += is_proved(body.bytes, grid, block, n, 0);
    text_free(&body);
  }
  assert_in_range(proved, KERNELS / 5, KERNELS * 4 / 5);
}

// Changes %r3, with %r5 and %r6 to help.
static void add_twist(Text *body) {
  static const char *const OTHERS[] = {"%t", "%i", "%ctaid.x", "%r1", "%r5", "%n"};
  const char *other = OTHERS[PICK(0, 1, 2, 3, 3, 4, 4, 5)];
  int small = PICK(1, 2, 2, 3, 4, 4, 8), factor = PICK(1, 2, 4, 8, 12, 24, 48, -1, -24);
  switch (PICK(0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8)) {
  case 0: text_format(body, "mad.lo.u32 %%r3, %s, %d, %%r3;", other, factor); break;
  case 1: text_format(body, "mad.lo.u32 %%r3, %%r3, %d, %s;", small, other); break;
  case 2:
    text_format(body, "rem.%s %%r5, %%r3, %d; div.%s %%r3, %%r3, %d;", PICK(0, 1) ? "s32" : "u32",
                small, PICK(0, 1) ? "s32" : "u32", small);
    text_format(body, "mad.lo.u32 %%r3, %%r5, %d, %%r3;", factor);
    break;
  case 3:
    text_format(body, "and.b32 %%r5, %%r3, %d; shr.%s %%r3, %%r3, %d;", PICK(1, 3, 3, 7, 6, 5, -4),
                PICK(0, 1) ? "s32" : "u32", PICK(0, 1, 2, 2, 3));
    break;
  case 4:
  case 5:
    text_format(body, "setp.%s %%p1, %s, %d; @%%p1 bra done;",
                (const char *[]){"ge.s32", "ne.u32", "lt.s32", "ge.u32",
                                 "eq.u32"}[PICK(0, 0, 1, 1, 2, 3, 4)],
                PICK(0, 1) ? other : "%r3", small - PICK(0, 1));
    break;
  case 6:
    text_format(body, "setp.lt.s32 %%p1, %s, %d; add.u32 %%r6, %%r3, %d;", other, small, factor);
    text_format(body, "%s",
                PICK(0, 1) ? "selp.u32 %r3, %r3, %r6, %p1;"
                           : "{ @%p1 bra skip; mov.u32 %r3, %r6; skip: }");
    break;
  case 7: text_format(body, "and.b32 %%r3, %%r3, %d;", PICK(31, 15, -2, 255)); break;
  default: text_format(body, "setp.ge.s32 %%p1, %%r3, %s; @%%p1 bra done;", other);
  }
}

static void add_twisted_loop(Text *body) {
  int stride = PICK(1, 1, 2, 8, 24), trips = PICK(1, 2, 3);
  bool is_until = PICK(0, 1);
  text_format(body, "{ mov.u32 %%r5, 0; mov.u32 %%r1, %s;", PICK(0, 1) ? "0" : "%t");
  text_format(body, "add.u32 %%r7, %s, %d;", is_until || PICK(0, 1) ? "%r1" : "%n", stride * trips);
  text_format(body, "again: mov.u32 %%r3, %s;", PICK(0, 1, 1) ? "%i" : PICK(0, 1) ? "%r1" : "%t");
  for (int count = PICK(1, 2, 3, 4); count > 0; count--) add_twist(body);
  text_format(body, "%s add.u32 %%r1, %%r1, %d; setp.%s.s32 %%p1, %%r1, %%r7; @%%p1 bra again;",
              WRITE("%r3"), stride, is_until ? "ne" : "lt");
  text_format(body, "done: }\n");
}

TEST(no_random_kernel_with_divisions_and_choices_is_proved_wrongly) {
  enum { KERNELS = 6000 };
  unsigned proved = 0;
  for (unsigned seed = 0; seed < KERNELS; seed++) {
    random_state = seed;
    Text body = {0};
    for (int count = PICK(1, 1, 1, 2); count > 0; count--) add_twisted_loop(&body);
    proved += is_proved(body.bytes, (Dim3){PICK(1, 2, 3), 1, 1}, (Dim3){PICK(2, 6, 8, 8), 1, 1},
                        PICK(0, 3, 8, 11), 0);
    text_free(&body);
  }
  assert_in_range(proved, KERNELS / 5, KERNELS * 4 / 5);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_flat_index_is_proved_unless_pointers_or_rows_overlap),
      cmocka_unit_test(a_grid_stride_loop_is_proved_only_with_the_grids_stride),
      cmocka_unit_test(a_two_dimensional_index_is_proved_where_its_guard_keeps_rows_apart),
      cmocka_unit_test(a_row_for_each_thread_is_proved_unless_the_loop_goes_one_too_far),
      cmocka_unit_test(one_thread_of_a_block_or_of_a_warp_may_store_its_result),
      cmocka_unit_test(a_row_for_each_block_is_proved_if_its_first_trip_is_guarded_too),
      cmocka_unit_test(a_quotient_and_a_remainder_name_the_thread_together),
      cmocka_unit_test(the_trips_of_an_unrolled_loop_are_proved_unless_they_overlap),
      cmocka_unit_test(two_fields_or_diagonals_are_judged_apart),
      cmocka_unit_test(stores_of_one_value_are_proved_wherever_they_go),
      cmocka_unit_test(two_parts_of_one_allocation_are_judged_apart),
      cmocka_unit_test(no_random_kernel_is_proved_wrongly),
      cmocka_unit_test(no_random_kernel_with_divisions_and_choices_is_proved_wrongly),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
