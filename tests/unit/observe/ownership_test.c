// The proof that threads keep to their own bytes, against the accesses that they then make.
#include "gpu/observe/check/race/ownership.h"
#include "launched_kernel.h"

enum { BUFFER_BYTES = 1 << 16 };

typedef struct {
  const Region *region;
  uint32_t owners[BUFFER_BYTES];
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
      uint32_t *owner = &census->owners[access_offset(access, lane) + i];
      census->is_shared |= *owner && *owner != thread;
      *owner = thread;
    }
  }
}

// Fails if the proof holds and two threads reach one byte all the same. `in` points into `out`.
static bool is_proved(const char *body, Dim3 grid, Dim3 block, uint32_t n, uint32_t in_offset) {
  LaunchedKernel k;
  set_up_kernel(&k, body, BUFFER_BYTES);
  k.launch.grid = grid;
  k.launch.block = block;
  k.arguments.n = n;
  k.arguments.out += BUFFER_BYTES / 4; // leaves room for a negative index
  k.arguments.in = k.arguments.out + in_offset;
  Ownership ownership = ownership_begin(&k.launch, race_facts_find(&k.lasting, k.launch.kernel));
  bool holds = !ownership_allows_race(&ownership, k.out);
  ownership_end(&ownership);
  if (holds) {
    Census *census = alloc_zeroed(1, sizeof *census);
    census->region = k.out;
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
#define WRITE(index) AT("%out", index) "st.global.u32 [%d1], 0;"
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
              "mul.wide.s32 %%d1, %%r3, 4; add.u64 %%d1, %%out, %%d1; st.global.%s [%%d1], 0;"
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

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_flat_index_is_proved_unless_pointers_or_rows_overlap),
      cmocka_unit_test(a_grid_stride_loop_is_proved_only_with_the_grids_stride),
      cmocka_unit_test(a_two_dimensional_index_is_proved_where_its_guard_keeps_rows_apart),
      cmocka_unit_test(a_row_for_each_thread_is_proved_unless_the_loop_goes_one_too_far),
      cmocka_unit_test(no_random_kernel_is_proved_wrongly),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
