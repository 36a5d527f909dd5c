// Every row of the instruction table is reached by a program of tests/programs/isa, whose output
// tests/e2e/test_isa.py compares with a card's.
#include <string.h>

#include "base/alloc.h"
#include "base/process.h"
#include "gpu/engine/interpret/program.h"
#include "gpu/engine/kernel.h"
#include "tool/toolchain/clang.h"
#include "unit.h"

static const char *const PROGRAMS[] = {
    "programs/isa/integer",     "programs/isa/compare",
    "programs/isa/floating",    "programs/isa/convert",
    "programs/isa/approximate", "programs/isa/narrow",
    "programs/isa/half_math",   "oracle/conformance/isa_int32_ops"};

static const char *compile(Arena *arena, const char *program) {
  Diag diag = {0};
  const char *clang = clang_find(arena, &diag);
  if (!clang) fail_msg("%s", diag.message);
  const char *source = arena_format(arena, "tests/%s.cu", program);
  char *ptx = (char *)process_output(
      arena,
      STRINGS(clang, "-x", "cuda", "-std=c++17", "-w", "-nocudainc", "-nocudalib",
              "--cuda-path=/nonexistent", "--cuda-gpu-arch=sm_80", "--cuda-device-only", "-Xclang",
              "-target-sdk-version=11.0", "-Xclang", "-target-feature", "-Xclang", "+ptx70",
              "-Iinclude", "-include", "cuda_runtime.h", "-O1", "-S", "-o-", source));
  if (!ptx) fail_msg("%s did not compile", source);
  // Nothing runs here, so threadIdx and its like can be ordinary variables.
  for (char *at = ptx; (at = strstr(at, ".extern .global"));) memset(at, ' ', strlen(".extern"));
  return ptx;
}

static void mark_kernel(const Program *program, bool *reached) {
  for (uint32_t i = 0; i < program->code_count; i++) reached[program->code[i].op] = true;
  for (int level = 0; level < SETUP_COUNT; level++)
    for (size_t i = 0; i < program->setup[level].code_count; i++)
      reached[program->setup[level].code[i].op] = true;
}

static void mark_program(Arena *arena, const char *ptx, bool *reached) {
  Diag diag = {0};
  AddressSpace *memory = memory_create(false);
  Image *image = image_create(memory, arena, WARP_SIZE);
  Module *module = image_add_module(image, ptx, strlen(ptx), &diag);
  if (!module) fail_msg("%s", diag.message);
  const PtxModule *parsed = ptx_parse(arena, ptx, strlen(ptx), WARP_SIZE, &diag);
  for (size_t i = 0; i < parsed->function_count; i++) {
    if (!parsed->functions[i]->is_kernel) continue;
    const Kernel *kernel = image_kernel(module, parsed->functions[i]->name, &diag);
    if (!kernel) fail_msg("%s", diag.message);
    mark_kernel(kernel->program, reached);
  }
  image_destroy(image);
  memory_destroy(memory);
}

TEST(every_row_is_in_a_program_recorded_on_a_card) {
  Arena arena = {0};
  bool reached[OP_COUNT] = {0};
  for (size_t i = 0; i < COUNT_OF(PROGRAMS); i++)
    mark_program(&arena, compile(&arena, PROGRAMS[i]), reached);
  arena_free(&arena);

  int missed = 0;
  for (Op op = OP_NONE + 1; op_is_lanewise(op); op++) {
    if (reached[op]) continue;
    print_error("no program reaches the row %s.%s\n", op_row(op)->name, op_row(op)->type);
    missed++;
  }
  assert_int_equal(missed, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_row_is_in_a_program_recorded_on_a_card)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
