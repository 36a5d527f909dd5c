// Finds the arithmetic in `int` whose result the program takes for the true number. It is made to
// wrap as on a card, where clang would assume that it cannot, and with checks on it is tested.
//
// Indices are left alone, since an overflow there shows as a bad access, and clang needs its
// assumption to make them fast. Hashes and generators wrap on purpose, and are not tested.
#include "tool/toolchain/ir/checks/checks.h"

typedef struct {
  const Ir *ir;
  bool is_checked;
  Map indices, hashes; // the values that go into an address, and those that are mere bits
  // What each kind of search has seen:
  Map in_bits, in_numbers, in_results, in_comparisons;
} Overflows;

static bool is_int(const Ir *ir, LLVMValueRef value) {
  return LLVMTypeOf(value) == ir_word_type(ir);
}

static bool is_arithmetic(LLVMValueRef value) {
  return ir_opcode(value) == LLVMAdd || ir_opcode(value) == LLVMSub || ir_opcode(value) == LLVMMul;
}

static bool passes_on(LLVMValueRef value) {
  return LLVMIsAPHINode(value) || LLVMIsASelectInst(value) || LLVMIsAArgument(value) ||
         (ir_callee(value) && LLVMGetSubprogram(ir_callee(value)));
}

// The magnitude of a constant operand, or 0.
static uint64_t constant_of(LLVMValueRef operation) {
  for (unsigned k = 0; k < 2; k++)
    if (LLVMIsAConstantInt(LLVMGetOperand(operation, k)))
      return (uint64_t)llabs(LLVMConstIntGetSExtValue(LLVMGetOperand(operation, k)));
  return 0;
}

static LLVMValueRef operand_with(LLVMValueRef operation, LLVMOpcode opcode) {
  for (unsigned k = 0; k < 2; k++)
    if (ir_opcode(LLVMGetOperand(operation, k)) == opcode) return LLVMGetOperand(operation, k);
  return NULL;
}

// A byte, a multiple of one, or a sum of two such.
static bool is_of_pixels(const Ir *ir, LLVMValueRef value, unsigned depth) {
  if (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value))
    return ir_bytes_of(ir, LLVMTypeOf(LLVMGetOperand(value, 0))) == 1;
  if (!is_arithmetic(value) || !depth) return false;
  bool first = is_of_pixels(ir, LLVMGetOperand(value, 0), depth - 1);
  bool second = is_of_pixels(ir, LLVMGetOperand(value, 1), depth - 1);
  return ir_opcode(value) == LLVMMul ? first || second : first && second;
}

// Counters and sums of pixels fill the hottest loops, and need very many trips to overflow.
static bool may_overflow(const Overflows *o, LLVMValueRef value) {
  enum { SMALL = 1 << 16, DEPTH = 2 };
  if (!is_arithmetic(value) || !is_int(o->ir, value) || !LLVMGetNSW(value)) return false;
  if (ir_opcode(value) != LLVMMul && constant_of(value) && constant_of(value) < SMALL) return false;
  return !is_of_pixels(o->ir, LLVMGetOperand(value, 0), DEPTH) &&
         !is_of_pixels(o->ir, LLVMGetOperand(value, 1), DEPTH);
}

// ---- Indices and hashes ----

static bool visit_index(void *context, LLVMValueRef value) {
  (void)context;
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind && !LLVMIsALoadInst(value) &&
         !LLVMIsACmpInst(value);
}

static bool visit_bits(void *context, LLVMValueRef value) {
  Overflows *o = context;
  if (!is_int(o->ir, value) || ir_lookup(&o->indices, value)) return false;
  if (may_overflow(o, value)) LLVMSetNSW(value, false);
  return is_arithmetic(value) || passes_on(value);
}

static void spread_hash(Overflows *o, LLVMValueRef value) {
  if (!is_int(o->ir, value) || !ir_insert(&o->hashes, value)) return;
  if (may_overflow(o, value)) LLVMSetNSW(value, false);
  FOR_EACH_USER(user, value) {
    if (is_arithmetic(user) || LLVMIsAPHINode(user) || LLVMIsASelectInst(user))
      spread_hash(o, user);
    if (LLVMIsAReturnInst(user)) FOR_EACH_USER(call, ir_function_of(user))
    if (ir_callee(call)) spread_hash(o, call);
  }
}

// As `x = a * x + c`, where x is a value or in memory.
static bool is_generator(LLVMValueRef sum) {
  LLVMValueRef product = ir_opcode(sum) == LLVMAdd ? operand_with(sum, LLVMMul) : NULL;
  if (!product || constant_of(product)) return false;
  FOR_EACH_USER(user, sum)
  for (unsigned k = 0; k < 2; k++) {
    LLVMValueRef factor = LLVMGetOperand(product, k);
    if (factor == user || (LLVMIsAStoreInst(user) && LLVMIsALoadInst(factor) &&
                           LLVMGetOperand(factor, 0) == LLVMGetOperand(user, 1)))
      return true;
  }
  return false;
}

// A padded row has an odd length too, but no great one.
static void find_hashes(Overflows *o, LLVMValueRef value) {
  enum { LEAST_MULTIPLIER = 31, LONGEST_ROW = 1 << 16 };
  LLVMOpcode opcode = ir_opcode(value);
  bool is_index = ir_lookup(&o->indices, value);
  uint64_t factor = opcode == LLVMMul && is_int(o->ir, value) ? constant_of(value) : 0;
  if ((factor % 2 && factor >= (is_index ? LONGEST_ROW : LEAST_MULTIPLIER)) ||
      (!is_index && (opcode == LLVMXor || opcode == LLVMShl || is_generator(value))))
    spread_hash(o, value);
  if (opcode == LLVMXor || opcode == LLVMAnd || opcode == LLVMShl || opcode == LLVMLShr ||
      opcode == LLVMAShr || opcode == LLVMURem || opcode == LLVMUIToFP)
    for (int k = 0; k < LLVMGetNumOperands(value); k++)
      ir_visit_sources(o->ir, LLVMGetOperand(value, (unsigned)k), &o->in_bits, visit_bits, o);
}

// ---- Numbers ----

static bool is_number(const Overflows *o, LLVMValueRef value) {
  return is_int(o->ir, value) && !ir_lookup(&o->indices, value) && !ir_lookup(&o->hashes, value);
}

static void test(const Overflows *o, LLVMValueRef value) {
  if (!may_overflow(o, value) || !ir_is_users(o->ir, value)) return;
  LLVMSetNSW(value, false);
  if (!o->is_checked) return;
  LLVMOpcode opcode = ir_opcode(value);
  ir_go_before(o->ir, value);
  ir_add_test(o->ir,
              opcode == LLVMMul   ? "check.mul.s32"
              : opcode == LLVMAdd ? "check.add.s32"
                                  : "check.sub.s32",
              LLVMGetOperand(value, 0), LLVMGetOperand(value, 1), "");
}

// It is widened, converted or divided.
static bool visit_number(void *context, LLVMValueRef value) {
  if (!is_number(context, value)) return false;
  test(context, value);
  return is_arithmetic(value) || passes_on(value);
}

// It is stored as an `int`. A test of each term of a long sum would slow the commonest of loops.
static bool visit_result(void *context, LLVMValueRef value) {
  enum { SMALL_FACTOR = 256 };
  if (!is_number(context, value)) return false;
  if (ir_opcode(value) == LLVMMul) {
    if (!constant_of(value) || constant_of(value) > SMALL_FACTOR) test(context, value);
    return true;
  }
  if (is_arithmetic(value)) return !operand_with(value, LLVMPHI) && !operand_with(value, LLVMLoad);
  return passes_on(value);
}

// It is compared, as in `i * i <= n`. Other products there are mostly the bounds of indices.
static bool visit_compared(void *context, LLVMValueRef value) {
  if (!is_number(context, value) || !is_arithmetic(value)) return false;
  if (LLVMGetOperand(value, 0) == LLVMGetOperand(value, 1)) test(context, value);
  return true;
}

// As in `if (d[u] + w[e] < d[v])`, where INT_MAX stands for infinity. A sum that is made in an
// earlier block may have a guard between it and the comparison.
static void test_relaxation(const Overflows *o, LLVMValueRef comparison, LLVMValueRef sum) {
  if (LLVMGetICmpPredicate(comparison) >= LLVMIntSGT && ir_opcode(sum) == LLVMAdd &&
      is_number(o, sum) && LLVMGetInstructionParent(sum) == LLVMGetInstructionParent(comparison) &&
      LLVMIsALoadInst(LLVMGetOperand(sum, 0)) && LLVMIsALoadInst(LLVMGetOperand(sum, 1)))
    test(o, sum);
}

static void find_numbers(Overflows *o, LLVMValueRef user) {
  LLVMOpcode opcode = ir_opcode(user);
  bool counts =
      opcode == LLVMSExt || opcode == LLVMSIToFP || opcode == LLVMSDiv || opcode == LLVMSRem;
  if (counts && !ir_lookup(&o->indices, user))
    ir_visit_sources(o->ir, LLVMGetOperand(user, 0), &o->in_numbers, visit_number, o);
  if (opcode == LLVMStore || strstr(ir_callee_name(user), "atomicAdd"))
    ir_visit_sources(o->ir, LLVMGetOperand(user, opcode != LLVMStore), &o->in_results, visit_result,
                     o);
  for (unsigned k = 0; opcode == LLVMICmp && k < 2; k++) {
    test_relaxation(o, user, LLVMGetOperand(user, k));
    ir_visit_sources(o->ir, LLVMGetOperand(user, k), &o->in_comparisons, visit_compared, o);
  }
}

static void find_indices(Overflows *o, LLVMValueRef element) {
  for (int k = 1; LLVMIsAGetElementPtrInst(element) && k < LLVMGetNumOperands(element); k++)
    ir_visit_sources(o->ir, LLVMGetOperand(element, (unsigned)k), &o->indices, visit_index, NULL);
}

void ir_test_overflows(const Ir *ir, bool is_checked) {
  void (*const searches[])(Overflows *, LLVMValueRef) = {find_indices, find_hashes, find_numbers};
  Overflows o = {.ir = ir, .is_checked = is_checked};
  for (size_t i = 0; i < COUNT_OF(searches); i++)
    FOR_EACH_FUNCTION (function, ir->module) {
      if (!ir_is_users(ir, function)) continue;
      FOR_EACH_INSTRUCTION (instruction, function) searches[i](&o, instruction);
    }
  Map *maps[] = {&o.indices,    &o.hashes,     &o.in_bits,
                 &o.in_numbers, &o.in_results, &o.in_comparisons};
  for (size_t i = 0; i < COUNT_OF(maps); i++) map_free(maps[i]);
}
