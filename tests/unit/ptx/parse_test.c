#include "unit.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "gpu/ptx/module.h"

static Arena arena;
static Diag diag;

// From a copy with no terminator that is freed at once, so the sanitizers see any stray read.
static const PtxModule *try_parse(const char *text, size_t length) {
  char *copy = memcpy(alloc_zeroed(length, 1), text, length);
  const PtxModule *module = ptx_parse(&arena, copy, length, PTX_WARP_SIZE, &diag);
  free(copy);
  return module;
}

static const PtxModule *parse(const char *text) {
  const PtxModule *module = try_parse(text, strlen(text));
  assert_string_equal(diag.message, "");
  return module;
}

static const char *in_kernel(const char *body) {
  return arena_format(&arena,
                      ".global .u32 table[4];\n.entry k() {\n.reg .b32 %%r<9>; .reg .b64 %%rd<9>;"
                      ".reg .pred %%p<3>;\n%s\n}",
                      body);
}

static const PtxFunction *kernel(const char *body) { return parse(in_kernel(body))->functions[0]; }

static const PtxOperand *operands(const char *instruction) {
  return kernel(instruction)->instructions[0].operands;
}

static void assert_fails(const char *text, const char *cause) {
  assert_null(try_parse(text, strlen(text)));
  if (!strstr(diag.message, cause)) fail_msg("%s gave: %s", text, diag.message);
}

TEST(an_instruction_is_split_into_its_words) {
  const PtxInstruction *load =
      kernel("@!%p1 ld.shared::cta.v2 .f32 {%r1, _}, [%rd2+-8];")->instructions;
  assert_string_equal(load->spelling, "ld.shared::cta.v2.f32");
  assert_string_equal(load->opcode, "ld");
  assert_int_equal(load->modifier_count, 2);
  assert_string_equal(load->modifiers[0], "shared::cta");
  assert_int_equal(load->types[0], PTX_F32);
  assert_int_equal(load->types[1], PTX_NO_TYPE);
  assert_true(load->guard->negated);
  assert_int_equal(load->operands[0].items[1].kind, OPERAND_SINK);
  assert_int_equal(load->operands[1].kind, OPERAND_ADDRESS);
  assert_int_equal(load->operands[1].offset, -8);
}

TEST(operands_take_every_form) {
  const PtxOperand *o = operands("x %p1|%p2, !%p1, %tid.x, table+4, [table], [16], table[2];");
  assert_int_equal(o[0].kind, OPERAND_PAIR);
  assert_true(o[1].negated && o[1].index == o[0].items[0].index);
  assert_string_equal(o[2].name, "%tid.x");
  assert_true(o[3].kind == OPERAND_VARIABLE && o[3].offset == 4);
  assert_string_equal(o[4].items[0].variable->name, "table");
  assert_int_equal(o[5].items[0].bits, 16);
  assert_true(o[6].kind == OPERAND_ADDRESS && o[6].offset == 8);
  o = operands("mov.u64 %rd1, table[3];");
  assert_true(o[1].kind == OPERAND_VARIABLE && o[1].offset == 12);
}

TEST(operands_that_are_not_modelled_stay_text) {
  const PtxOperand *o = operands("vadd.s32.s32.s32 %r1, -%r1, %r2.b0;");
  for (int i = 1; i <= 2; i++) assert_int_equal(o[i].kind, OPERAND_SPECIAL);
  assert_string_equal(o[1].name, "-%r1");
}

TEST(constants_are_folded) {
  static const struct {
    const char *text;
    PtxOperandKind kind;
    uint64_t bits;
  } cases[] = {
      {"0x1e+1", OPERAND_INTEGER, 31},
      {"017 + 0b11 + 2U", OPERAND_INTEGER, 20},
      {"-9223372036854775808", OPERAND_INTEGER, 1ULL << 63},
      {"1 + 2 * 3 - 4 << 1 | 1", OPERAND_INTEGER, 7},
      {"(WARP_SZ - 1) & ~3 ^ 1", OPERAND_INTEGER, 29},
      {"-8 >> 1", OPERAND_INTEGER, (uint64_t)-4},
      {"(.u64)-8 >> 60", OPERAND_INTEGER, 15},
      {"-7 / 2", OPERAND_INTEGER, (uint64_t)-3},
      {"7 % 4", OPERAND_INTEGER, 3},
      {"-1 < 0 && !(-1 < 0U) ? 2 >= 2 : 9", OPERAND_INTEGER, 1},
      {"1 != 1 || 2 <= 1 || 3 == 4", OPERAND_INTEGER, 0},
      {"-0f3F800000", OPERAND_F32, 0xbf800000},
      {"0D3FF0000000000000", OPERAND_F64, 0x3ff0000000000000},
      {"2.5e-1 * 2", OPERAND_F64, 0x3fe0000000000000},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const PtxOperand *o = operands(arena_format(&arena, "x %s;", cases[i].text));
    assert_int_equal(o->kind, cases[i].kind);
    assert_int_equal(o->bits, cases[i].bits);
  }
}

TEST(nested_scopes_have_their_own_registers_and_labels) {
  const PtxFunction *k = kernel("done: mov.b32 %r1, 0;"
                                "{ .reg .pred p; .reg .f32 %r1; @p bra done; neg %r1; done: }"
                                "{ .reg .pred p; @p bra done; neg %r1; bra table; } table:");
  const PtxInstruction *in = k->instructions;
  assert_int_equal(k->register_count, 4);
  assert_int_equal(in[1].operands[0].index, 3);
  assert_int_equal(k->registers[in[2].operands[0].index], PTX_F32);
  assert_int_not_equal(in[1].guard->index, in[3].guard->index);
  assert_int_equal(in[3].operands[0].index, 0);
  assert_int_equal(in[4].operands[0].index, in[0].operands[0].index);
  assert_true(in[5].operands[0].kind == OPERAND_LABEL && in[5].operands[0].index == 6);
}

TEST(a_vector_register_is_several_plain_ones) {
  const PtxOperand *o = operands(".reg .v4 .f32 v; x v, v.z;");
  assert_int_equal(o[0].item_count, 4);
  assert_true(o[1].kind == OPERAND_REGISTER && o[1].index == o[0].items[2].index);
}

TEST(branch_targets_become_a_list_of_labels) {
  const PtxOperand *o = operands("t: .branchtargets b, a; brx.idx %r1, t; a: ret; b: ret;");
  assert_int_equal(o[1].kind, OPERAND_LIST);
  assert_int_equal(o[1].items[0].index, 2);
  assert_int_equal(o[1].items[1].index, 1);
}

static const char program[] =
    ".version 7.5\n.target sm_80, debug\n.address_size 64\n"
    ".extern .func (.param .b32 r) f(.param .b32 a);\n"
    ".func twin(); /* a comment */\n"
    ".visible .entry k(.param .u64 .ptr .global .align 1 p, .param .align 4 .b8 s[12])\n"
    ".maxntid 16, 8 .reqntid 4, 2 .minnctapersm 2 {\n"
    "  .reg .b64 %rd<2>; .shared .align 16 .b8 tile[64];\n"
    "  { .param .b32 x; .param .b32 y; call.uni (y), f, (x);\n"
    ".loc 1 7 3\n"
    "  proto: .callprototype (.param .b32 _) _ (.param .b32 _); call (y), %rd1, (x), proto; }\n"
    ".loc 1 0 3\n  .pragma \"nounroll\"; call later;\n"
    ".loc 2 9 1, function_name $L__info_string0+4, inlined_at 1 8 2\n  ret; }\n"
    ".visible .func (.param .b32 r) f(.param .b32 a) { ret; }\n"
    ".func later() .noreturn { trap; }\n.alias twin, later;\n"
    ".global .u64 pointers[] = {f, generic(last)+4, 0};\n"
    ".const .u8 packed[3] = {0xFF00(0x1234), 0xFF0000(generic(last)+1)};\n"
    ".weak .global .f32 last[2][2] = {{1.0}, {0f40000000, -3}};\n"
    ".extern .shared .align 8 .b8 dynamic[];\n"
    "\t.file 1 \"/src\" \"caf\\303\\251 \\\"1\\\".cu\"\n.file 2 \"/x/y.h\", 1, 2\n"
    ".section .debug_info { .b32 .debug_abbrev\n$L__info_string0: .b8 1, 2 }\n";

TEST(functions_are_one_with_their_declarations) {
  const PtxModule *module = parse(program);
  assert_int_equal(module->target, 80);
  assert_int_equal(module->function_count, 4);
  const PtxFunction *f = module->functions[0], *k = module->functions[2];
  assert_true(f->has_body && f->linkage == LINK_VISIBLE && f->result_count == 1);
  assert_ptr_equal(f->variables[1]->owner, f);
  assert_string_equal(module->functions[1]->instructions[0].opcode, "trap");
  assert_true(k->is_kernel && k->parameter_count == 2 && k->variable_count == 5);
  assert_int_equal(k->variables[0]->alignment, 8);
  assert_int_equal(k->variables[1]->bytes, 12);
  assert_int_equal(k->max_threads, 128);
  assert_memory_equal(k->required_threads, ((uint32_t[]){4, 2, 1}), sizeof k->required_threads);
}

TEST(a_call_always_has_three_operands) {
  const PtxModule *module = parse(program);
  const PtxInstruction *calls = module->functions[2]->instructions;
  for (int i = 0; i < 3; i++) assert_int_equal(calls[i].operand_count, 3);
  assert_string_equal(calls[0].operands[0].items[0].variable->name, "y");
  assert_ptr_equal(calls[0].operands[1].function, module->functions[0]);
  assert_int_equal(calls[1].operands[1].kind, OPERAND_REGISTER);
  assert_ptr_equal(calls[2].operands[1].function, module->functions[3]);
  assert_int_equal(calls[2].operands[2].item_count, 0);
}

TEST(every_instruction_has_a_source_line) {
  const PtxInstruction *in = parse(program)->functions[2]->instructions;
  for (int i = 0; i < 3; i++) {
    assert_string_equal(in[i].where.file, "/src/café \"1\".cu");
    assert_int_equal(in[i].where.line, 7);
  }
  assert_string_equal(in[3].where.file, "/x/y.h");
}

TEST(initializers_give_bytes_and_relocations) {
  const PtxModule *module = parse(program);
  const PtxVariable *const *v = module->variables;
  assert_true(v[0]->bytes == 24 && v[0]->relocation_count == 2);
  assert_ptr_equal(v[0]->relocations[0].function, module->functions[0]);
  const PtxRelocation *whole = &v[0]->relocations[1], *byte = v[1]->relocations;
  assert_true(whole->variable == v[2] && whole->generic && whole->addend == 4 &&
              whole->offset == 8);
  assert_int_equal(v[1]->initial[0], 0x12);
  assert_true(byte->bytes == 1 && byte->shift == 16 && byte->addend == 1 && byte->offset == 1);
  assert_int_equal(v[2]->initial_bytes, 16);
  assert_memory_equal(v[2]->initial, ((float[]){1, 0, 2, -3}), 16);
  assert_true(v[3]->bytes == 0 && v[3]->linkage == LINK_EXTERN && v[3]->space == PTX_SHARED);
}

TEST(errors_name_their_cause) {
  assert_fails(in_kernel("add.s32 %r1 %r2;"), "expected `;`, not `%r2` (line 4 of the PTX)");
  assert_fails(in_kernel("bra nowhere;"), "`nowhere` is not declared");
  assert_fails(in_kernel("bra table;"), "`table` is not a label");
  assert_fails(in_kernel("a: a:"), "`a` is declared twice");
  assert_fails(in_kernel("@%r1 ret;"), "`%r1` is not a predicate");
  assert_fails(in_kernel("x 1 / 0;"), "divided by zero");
  assert_fails(in_kernel("x 99999999999999999999;"), "not `99999999999999999999`");
  assert_fails(in_kernel(".reg .b32 r<99999999999>;"), "registers");
  assert_fails(".global .u33 x;", "`.u33` is not a type");
  assert_fails(".global .align 3 .b8 x;", "power of two");
  assert_fails(".global .b8 x[1] = {1, 2};", "too many");
  assert_fails(".global .b64 x[1 << 40][1 << 40];", "too large");
  assert_fails(".address_size 32", "expected `64`");
}

TEST(errors_carry_the_source_line) {
  static const char *const faults[] = {"mov.b32 %r1, [;", "mov.b32 %r1, typo;"};
  for (size_t i = 0; i < COUNT_OF(faults); i++) {
    const char *body = arena_format(&arena, ".loc 1 12 5\n%s\n.loc 1 13 1\nret;", faults[i]);
    assert_fails(arena_format(&arena, "%s\n.file 1 \"a.cu\"", in_kernel(body)), "invalid PTX");
    assert_string_equal(diag.where.file, "a.cu");
    assert_int_equal(diag.where.line, 12);
  }
}

TEST(deep_nesting_is_refused) {
  static const char *const cases[][2] = {
      {"", "{"}, {"x ", "{"}, {"x ", "("}, {"x ", "~"}, {"x ", "1?"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Text body = {0};
    for (int depth = 0; depth < 100000; depth++) text_format(&body, "%s", cases[i][depth > 0]);
    assert_fails(in_kernel(body.bytes), "nested");
    text_free(&body);
  }
}

TEST(damaged_text_gives_a_module_or_a_message) {
  static const char replacements[] = "{}[](),;:.\"\\0%@!|-_\n\xff";
  for (size_t at = 0; at < sizeof program - 1; at++) {
    char *damaged = arena_copy(&arena, program, sizeof program);
    assert_true(try_parse(damaged, at) || *diag.message);
    for (size_t i = 0; i < sizeof replacements; i++) {
      damaged[at] = replacements[i];
      assert_true(try_parse(damaged, sizeof program - 1) || *diag.message);
    }
    arena_free(&arena);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_instruction_is_split_into_its_words),
      cmocka_unit_test(operands_take_every_form),
      cmocka_unit_test(operands_that_are_not_modelled_stay_text),
      cmocka_unit_test(constants_are_folded),
      cmocka_unit_test(nested_scopes_have_their_own_registers_and_labels),
      cmocka_unit_test(a_vector_register_is_several_plain_ones),
      cmocka_unit_test(branch_targets_become_a_list_of_labels),
      cmocka_unit_test(functions_are_one_with_their_declarations),
      cmocka_unit_test(a_call_always_has_three_operands),
      cmocka_unit_test(every_instruction_has_a_source_line),
      cmocka_unit_test(initializers_give_bytes_and_relocations),
      cmocka_unit_test(errors_name_their_cause),
      cmocka_unit_test(errors_carry_the_source_line),
      cmocka_unit_test(deep_nesting_is_refused),
      cmocka_unit_test(damaged_text_gives_a_module_or_a_message),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
