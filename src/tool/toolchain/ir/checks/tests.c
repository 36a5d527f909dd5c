// A test from its making to its PTX. It is a call of `llvm.sideeffect`, with one operand bundle
// whose tag is the text of the instruction.
#include "tool/toolchain/ir/checks/checks.h"

static const char CARRIER[] = "llvm.sideeffect";

void ir_go_before(const Ir *ir, LLVMValueRef instruction) {
  LLVMPositionBuilderBefore(ir->builder, instruction);
  LLVMSetCurrentDebugLocation2(ir->builder, LLVMInstructionGetDebugLoc(instruction));
}

const char *ir_quote(const Ir *ir, const char *text) {
  Text quoted = {0};
  text_format(&quoted, "\"");
  for (const unsigned char *at = (const unsigned char *)text; *at; at++)
    text_format(&quoted, *at < ' ' || *at > 'z' || strchr("\"\\$", *at) ? "\\%03o" : "%c", *at);
  text_format(&quoted, "\"");
  return text_move(ir->arena, &quoted);
}

static LLVMValueRef spare_memory(const Ir *ir, LLVMValueRef call) {
  ir_add_attribute(ir, call, "memory", IR_ONLY_INACCESSIBLE_MEMORY);
  ir_add_attribute(ir, call, "nounwind", 0);
  ir_add_attribute(ir, call, "willreturn", 0);
  return call;
}

// The place in the text keeps the tests of an `if` and its `else` from being merged.
void ir_add_test(const Ir *ir, const char *instruction, LLVMValueRef a, LLVMValueRef b,
                 const char *rest) {
  LLVMMetadataRef place = LLVMGetCurrentDebugLocation2(ir->builder);
  const char *text = arena_format(ir->arena, "%s $0, $1%s; // %u:%u", instruction, rest,
                                  place ? LLVMDILocationGetLine(place) : 0,
                                  place ? LLVMDILocationGetColumn(place) : 0);
  LLVMOperandBundleRef bundle =
      LLVMCreateOperandBundle(text, strlen(text), (LLVMValueRef[]){a, b}, 2);
  LLVMValueRef carrier = LLVMGetIntrinsicDeclaration(
      ir->module, LLVMLookupIntrinsicID(CARRIER, strlen(CARRIER)), NULL, 0);
  spare_memory(ir, LLVMBuildCallWithOperandBundles(ir->builder, LLVMGlobalGetValueType(carrier),
                                                   carrier, NULL, 0, &bundle, 1, ""));
  LLVMDisposeOperandBundle(bundle);
}

static char register_class(LLVMTypeRef type) { return LLVMGetIntTypeWidth(type) > 32 ? 'l' : 'r'; }

LLVMValueRef ir_add_ptx(const Ir *ir, LLVMTypeRef result, const char *text, LLVMValueRef *operands,
                        unsigned count) {
  Text classes = {0};
  LLVMTypeRef *types = ARENA_NEW(ir->arena, LLVMTypeRef, count);
  if (result) text_format(&classes, "=%c", register_class(result));
  for (unsigned k = 0; k < count; k++) {
    types[k] = LLVMTypeOf(operands[k]);
    text_format(&classes, "%s%c", classes.length ? "," : "",
                LLVMIsAConstantInt(operands[k]) ? 'n' : register_class(types[k]));
  }
  LLVMTypeRef type =
      LLVMFunctionType(result ? result : LLVMVoidTypeInContext(ir->context), types, count, false);
  LLVMValueRef ptx = LLVMGetInlineAsm(type, text, strlen(text), text_string(&classes),
                                      classes.length, true, false, LLVMInlineAsmDialectATT, false);
  text_free(&classes);
  return spare_memory(ir, LLVMBuildCall2(ir->builder, type, ptx, operands, count, ""));
}

// NULL unless the instruction is a test.
static const char *text_of(const Ir *ir, LLVMValueRef instruction) {
  if (strcmp(ir_callee_name(instruction), CARRIER) != 0 || !LLVMGetNumOperandBundles(instruction))
    return NULL;
  LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(instruction, 0);
  size_t length;
  const char *tag = LLVMGetOperandBundleTag(bundle, &length);
  const char *text = arena_string(ir->arena, tag, length);
  LLVMDisposeOperandBundle(bundle);
  return text;
}

static bool always_passes(LLVMValueRef test, const char *text, const IrRanges *ranges) {
  if (text_starts_with(text, "check.ballot") || text_starts_with(text, "check.bit")) return false;
  int64_t a[2], b[2];
  ranges->find(ranges->analyses, LLVMGetOperand(test, 0), test, a);
  ranges->find(ranges->analyses, LLVMGetOperand(test, 1), test, b);
  bool adds = text_starts_with(text, "check.add"), subtracts = text_starts_with(text, "check.sub");
  if (!adds && !subtracts && !text_starts_with(text, "check.mul")) return a[0] >= 0 && a[1] < b[0];
  for (unsigned corner = 0; corner < 4; corner++) {
    int64_t x = a[corner / 2], y = b[corner % 2], result = adds ? x + y : subtracts ? x - y : x * y;
    if (result != (int32_t)result) return false;
  }
  return true;
}

// An unrolled loop repeats those that do not depend on its counter.
static bool is_repeated(const Ir *ir, Map *seen, LLVMValueRef test, const char *text) {
  const char *key =
      arena_format(ir->arena, "%p %p %p %s", (void *)LLVMGetInstructionParent(test),
                   (void *)LLVMGetOperand(test, 0), (void *)LLVMGetOperand(test, 1), text);
  bool is_known = map_get_name(seen, key);
  map_put_name(seen, key, seen);
  return is_known;
}

bool ir_drop_needless_tests(const Ir *ir, LLVMValueRef function, const IrRanges *ranges) {
  IrValues needless = {0};
  Map seen = {0};
  FOR_EACH_INSTRUCTION (test, function) {
    const char *text = text_of(ir, test);
    if (text && (is_repeated(ir, &seen, test, text) || always_passes(test, text, ranges)))
      VEC_PUSH(&needless, test);
  }
  VEC_FOR_EACH (test, &needless) LLVMInstructionEraseFromParent(*test);
  bool has_dropped = needless.count;
  VEC_FREE(&needless);
  map_free(&seen);
  return has_dropped;
}

static void emit(const Ir *ir, LLVMValueRef test) {
  const char *text = text_of(ir, test);
  if (!text) return;
  ir_go_before(ir, test);
  ir_add_ptx(ir, NULL, text, (LLVMValueRef[]){LLVMGetOperand(test, 0), LLVMGetOperand(test, 1)}, 2);
  LLVMInstructionEraseFromParent(test);
}

void ir_emit_tests(const Ir *ir, LLVMValueRef function) {
  ir_apply_to_instructions(ir, function, emit);
}
