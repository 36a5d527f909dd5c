// Follows the unset values that the optimizer has left in a function, which in most are none.
#include "tool/toolchain/ir/checks/unset.h"

#include "base/pattern.h"

typedef enum { FLOW_MOVES, FLOW_COMPUTES, FLOW_USES, FLOW_ENDS } Flow;

static size_t number_of(Unset *unset, const char *description) {
  size_t i = 0;
  while (i < unset->variables.count &&
         strcmp(unset->variables.items[i].description, description) != 0)
    i++;
  if (i == unset->variables.count) VEC_PUSH(&unset->variables, (UnsetVariable){description, false});
  return i + 1;
}

LLVMValueRef unset_shadow(Unset *unset, const char *description) {
  return ir_word(unset->ir, number_of(unset, description) << SHADOW_NUMBER_SHIFT | SHADOW_IS_COPY |
                                (ir_describes_struct(description) ? SHADOW_IS_MEMBER : 0));
}

void unset_suspect(Unset *unset, LLVMValueRef value, LLVMValueRef shadow) {
  if (ir_insert(&unset->is_suspect, value)) VEC_PUSH(&unset->suspects, value);
  if (shadow) ir_enter(&unset->shadows, value, shadow);
}

// ---- Where they go ----

static bool is_arithmetic_call(LLVMValueRef call) {
  LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(call));
  return pattern_matches("llvm.[su]min.* llvm.[su]max.* llvm.abs.*", ir_callee_name(call)) ||
         (ir_callee(call) && LLVMIsDeclaration(ir_callee(call)) &&
          !strstr(ir_callee_name(call), ".shfl.") &&
          (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind));
}

// The optimizer may branch on a frozen value where the program does not. What is loaded from an
// array is seldom spare, and shadows for all that follows would double a loop's work.
static Flow flow_into(const Unset *unset, LLVMValueRef user, unsigned operand) {
  bool is_loaded = LLVMIsALoadInst(LLVMGetOperand(user, operand));
  if (is_loaded && LLVMIsACastInst(user) && !LLVMIsABitCastInst(user)) return FLOW_USES;
  Flow computes = unset->is_eager || is_loaded ? FLOW_USES : FLOW_COMPUTES;
  switch (ir_opcode(user)) {
  case LLVMFreeze: return FLOW_ENDS;
  case LLVMPHI:
  case LLVMTrunc:
  case LLVMZExt:
  case LLVMSExt:
  case LLVMBitCast:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
  case LLVMAddrSpaceCast:
  case LLVMShuffleVector: return FLOW_MOVES;
  case LLVMSelect: return operand ? FLOW_MOVES : computes;
  case LLVMExtractElement: return operand ? FLOW_USES : FLOW_MOVES;
  case LLVMInsertElement: return operand == 2 ? FLOW_USES : FLOW_MOVES;
  case LLVMLShr: return LLVMIsAConstant(LLVMGetOperand(user, 1)) ? FLOW_MOVES : computes;
  case LLVMCall:
    if (!strcmp(ir_callee_name(user), "llvm.assume") || LLVMIsAMemSetInst(user)) return FLOW_ENDS;
    return is_arithmetic_call(user) ? computes : FLOW_USES;
  default:
    if (ir_unset_source(unset->ir, user)) return FLOW_MOVES;
    return LLVMIsABinaryOperator(user) || LLVMIsAUnaryOperator(user) || LLVMIsACastInst(user) ||
                   LLVMIsACmpInst(user)
               ? computes
               : FLOW_USES;
  }
}

static void spread(Unset *unset) {
  for (size_t i = 0; i < unset->suspects.count; i++) FOR_EACH_USER(user, unset->suspects.items[i])
  for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(user); k++)
    if (LLVMGetOperand(user, k) == unset->suspects.items[i] &&
        flow_into(unset, user, k) <= FLOW_COMPUTES)
      unset_suspect(unset, user, NULL);
}

// Shadows for much arithmetic would slow a correct kernel.
static void find_suspects(Unset *unset) {
  enum { MOST_SHADOWS = 200 };
  size_t first = unset->suspects.count;
  spread(unset);
  if (unset->suspects.count <= first + MOST_SHADOWS) return;
  while (unset->suspects.count > first)
    ir_enter(&unset->is_suspect, unset->suspects.items[--unset->suspects.count], NULL);
  unset->is_eager = true;
  spread(unset);
}

// ---- Shadows ----

static LLVMValueRef unless(const Ir *ir, LLVMValueRef condition, LLVMValueRef shadow) {
  if (LLVMIsNull(shadow)) return shadow;
  return LLVMBuildSelect(ir->builder, condition, ir_word(ir, 0), shadow, "");
}

static LLVMValueRef unless_it_is(const Ir *ir, unsigned flag, LLVMValueRef shadow) {
  LLVMValueRef bit = LLVMBuildAnd(ir->builder, shadow, ir_word(ir, flag), "");
  return unless(ir, LLVMBuildIsNotNull(ir->builder, bit, ""), shadow);
}

static LLVMValueRef either(const Ir *ir, LLVMValueRef a, LLVMValueRef b) {
  if (LLVMIsNull(a) || LLVMIsNull(b)) return LLVMIsNull(a) ? b : a;
  return LLVMBuildSelect(ir->builder, LLVMBuildIsNull(ir->builder, a, ""), b, a, "");
}

static LLVMValueRef computed(const Ir *ir, LLVMValueRef shadow) {
  return LLVMBuildAnd(ir->builder, shadow, ir_word(ir, UINT64_MAX << SHADOW_NUMBER_SHIFT), "");
}

// For where two values are packed into one, which is unset only if both are.
static LLVMValueRef shadow_of_pair(const Ir *ir, LLVMValueRef pair, const LLVMValueRef *shadows) {
  for (unsigned k = 0; k < 2; k++)
    if (LLVMIsUndef(LLVMGetOperand(pair, k))) return shadows[1 - k];
  return unless(ir, LLVMBuildIsNull(ir->builder, shadows[0], ""), shadows[1]);
}

// The optimizer packs a struct's members into integers, and a 0 then leaves no trace of its own.
static LLVMValueRef shadow_of_operand(const Ir *ir, LLVMValueRef user, unsigned k,
                                      LLVMValueRef shadow) {
  LLVMOpcode opcode = ir_opcode(user);
  if (opcode == LLVMZExt || opcode == LLVMShl || opcode == LLVMAnd || opcode == LLVMOr ||
      opcode == LLVMMul)
    shadow = unless_it_is(ir, SHADOW_IS_MEMBER, shadow);
  if (opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMMul) return shadow;
  LLVMValueRef other = LLVMGetOperand(user, 1 - k);
  if (LLVMGetTypeKind(LLVMTypeOf(other)) != LLVMIntegerTypeKind) return ir_word(ir, 0);
  LLVMValueRef decides = (opcode == LLVMOr ? LLVMConstAllOnes : LLVMConstNull)(LLVMTypeOf(other));
  return unless(ir, LLVMBuildICmp(ir->builder, LLVMIntEQ, other, decides, ""), shadow);
}

static LLVMValueRef shadow_of(Unset *unset, LLVMValueRef value);

static LLVMValueRef shadow_of_instruction(Unset *unset, LLVMValueRef value) {
  const Ir *ir = unset->ir;
  unsigned count = (unsigned)LLVMGetNumOperands(value);
  LLVMValueRef *shadows = ARENA_NEW(ir->arena, LLVMValueRef, count), all = ir_word(ir, 0);
  for (unsigned k = 0; k < count; k++)
    shadows[k] = flow_into(unset, value, k) <= FLOW_COMPUTES
                     ? shadow_of(unset, LLVMGetOperand(value, k))
                     : all;
  ir_go_before(ir, value);
  if (LLVMIsAInsertElementInst(value) || LLVMIsAShuffleVectorInst(value) ||
      (ir_opcode(value) == LLVMOr && LLVMGetIsDisjoint(value)))
    return shadow_of_pair(ir, value, shadows);
  if (LLVMIsASelectInst(value)) {
    LLVMValueRef condition = LLVMGetOperand(value, 0);
    if (LLVMGetTypeKind(LLVMTypeOf(condition)) != LLVMIntegerTypeKind) return all;
    return either(ir, computed(ir, shadows[0]),
                  LLVMBuildSelect(ir->builder, condition, shadows[1], shadows[2], ""));
  }
  for (unsigned k = 0; k < count; k++)
    if (!LLVMIsNull(shadows[k])) all = either(ir, all, shadow_of_operand(ir, value, k, shadows[k]));
  return flow_into(unset, value, 0) == FLOW_MOVES ? all : computed(ir, all);
}

static LLVMValueRef shadow_of(Unset *unset, LLVMValueRef value) {
  const Ir *ir = unset->ir;
  if (!ir_lookup(&unset->is_suspect, value)) return ir_word(ir, 0);
  LLVMValueRef shadow = ir_lookup(&unset->shadows, value);
  if (shadow) return shadow;
  LLVMValueRef source = ir_unset_source(ir, value);
  if (source) return shadow_of(unset, source);
  if (!LLVMIsAPHINode(value)) {
    ir_enter(&unset->shadows, value, shadow = shadow_of_instruction(unset, value));
    return shadow;
  }
  ir_go_before(ir, value);
  ir_enter(&unset->shadows, value, shadow = LLVMBuildPhi(ir->builder, ir_word_type(ir), ""));
  for (unsigned k = 0; k < LLVMCountIncoming(value); k++) {
    LLVMValueRef arriving = shadow_of(unset, LLVMGetIncomingValue(value, k));
    LLVMAddIncoming(shadow, &arriving, (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(value, k)}, 1);
  }
  return shadow;
}

// ---- Handing over ----

static LLVMValueRef hand_over(const Ir *ir, LLVMValueRef value, LLVMValueRef shadow) {
  LLVMBuilderRef builder = ir->builder;
  LLVMTypeRef type = LLVMTypeOf(value);
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (kind == LLVMVectorTypeKind) {
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
      LLVMValueRef element = LLVMBuildExtractElement(builder, value, ir_word(ir, i), "");
      value = LLVMBuildInsertElement(builder, value, hand_over(ir, element, shadow), ir_word(ir, i),
                                     "");
    }
    return value;
  }
  unsigned bits = (unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(ir->module), type);
  if (bits > 64 || kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind) return value;
  bool is_pointer = kind == LLVMPointerTypeKind;
  LLVMTypeRef own = LLVMIntTypeInContext(ir->context, bits);
  LLVMTypeRef wide = LLVMIntTypeInContext(ir->context, bits > 32 ? 64 : 32);
  value = (is_pointer ? LLVMBuildPtrToInt : LLVMBuildBitCast)(builder, value, own, "");
  value = ir_add_ptx(ir, wide,
                     bits > 32 ? "check.unset.b64 $0, $1, $2;" : "check.unset.b32 $0, $1, $2;",
                     (LLVMValueRef[]){LLVMBuildZExt(builder, value, wide, ""), shadow}, 2);
  return (is_pointer ? LLVMBuildIntToPtr : LLVMBuildBitCast)(
      builder, LLVMBuildTrunc(builder, value, own, ""), type, "");
}

// The shadows that the use lets pass. A struct may be copied before all of it is set, and an array
// in whole vectors; and a shuffle from one lane takes nothing from the others.
static unsigned tolerated(LLVMValueRef user, unsigned operand) {
  bool is_stored = LLVMIsAStoreInst(user) && operand == 0;
  if (strstr(ir_callee_name(user), ".shfl.sync.idx") && operand == 1) return SHADOW_IS_COPY;
  if (is_stored && LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(user, 0))) == LLVMVectorTypeKind)
    return SHADOW_IS_COPY;
  bool is_passed = LLVMIsAReturnInst(user) || LLVMIsAInsertValueInst(user) ||
                   (LLVMIsACallInst(user) && !LLVMIsAIntrinsicInst(user) && !*ir_ptx_of(user));
  return is_stored || is_passed ? SHADOW_IS_MEMBER : 0;
}

typedef struct {
  LLVMValueRef user, shadow;
  unsigned operand;
} UnsetUse;

// The shadows are all made first, from the operands as they are.
static void hand_over_uses(Unset *unset, LLVMValueRef function) {
  const Ir *ir = unset->ir;
  VEC(UnsetUse) uses = {0};
  FOR_EACH_INSTRUCTION (user, function)
    for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(user); k++)
      if (ir_lookup(&unset->is_suspect, LLVMGetOperand(user, k)) &&
          flow_into(unset, user, k) == FLOW_USES)
        VEC_PUSH(&uses, (UnsetUse){user, NULL, k});
  VEC_FOR_EACH (use, &uses) use->shadow = shadow_of(unset, LLVMGetOperand(use->user, use->operand));
  Map handed = {0};
  VEC_FOR_EACH (use, &uses) {
    LLVMValueRef value = LLVMGetOperand(use->user, use->operand), shadow = use->shadow;
    unsigned flag = tolerated(use->user, use->operand);
    uintptr_t key[] = {(uintptr_t)value, (uintptr_t)LLVMGetInstructionParent(use->user), flag};
    LLVMValueRef *known = (LLVMValueRef *)map_slot(&handed, key, sizeof key);
    ir_go_before(ir, use->user);
    if (!*known && flag) shadow = unless_it_is(ir, flag, shadow);
    if (!*known) *known = LLVMIsNull(shadow) ? value : hand_over(ir, value, shadow);
    LLVMSetOperand(use->user, use->operand, *known);
  }
  map_free(&handed);
  VEC_FREE(&uses);
}

// ---- The values themselves ----

static bool adds_to(LLVMValueRef user, LLVMValueRef value) {
  if (pattern_matches("llvm.fmuladd.* llvm.fma.*", ir_callee_name(user)))
    return LLVMGetOperand(user, 2) == value;
  LLVMOpcode opcode = ir_opcode(user);
  return opcode == LLVMAdd || opcode == LLVMFAdd ||
         ((opcode == LLVMSub || opcode == LLVMFSub) && LLVMGetOperand(user, 0) == value);
}

// Whether the value comes to a phi, and from there round a loop with something added. `seen` has
// the values before the first addition, and those after.
static bool becomes_sum(const Ir *ir, LLVMValueRef value, bool has_added, Map seen[2]) {
  if (has_added && LLVMIsAPHINode(value) && ir_lookup(&seen[false], value)) return true;
  if (!ir_insert(&seen[has_added], value)) return false;
  FOR_EACH_USER(user, value) {
    bool adds = adds_to(user, value);
    bool moves = LLVMIsAPHINode(user) || LLVMIsASelectInst(user) || LLVMIsAZExtInst(user) ||
                 ir_unset_source(ir, user);
    if ((adds || moves) && becomes_sum(ir, user, has_added || adds, seen)) return true;
  }
  return false;
}

static void find_sources(Unset *unset, LLVMValueRef function, IrValues *sources) {
  FOR_EACH_INSTRUCTION (call, function) {
    const char *description = LLVMIsACallInst(call) ? ir_description(unset->ir, call) : NULL;
    if (!description) continue;
    VEC_PUSH(sources, call);
    if (!LLVMGetFirstUse(call)) continue;
    unset_suspect(unset, call, unset_shadow(unset, description));
    Map seen[2] = {0};
    unset->variables.items[number_of(unset, description) - 1].is_sum |=
        becomes_sum(unset->ir, call, false, seen);
    map_free(&seen[0]);
    map_free(&seen[1]);
  }
}

// A member that is stored while it is surely unset is not stored at all without checks.
static void drop_unset_member(const Ir *ir, LLVMValueRef store) {
  LLVMValueRef source =
      LLVMIsAStoreInst(store) ? ir_unset_source(ir, LLVMGetOperand(store, 0)) : NULL;
  if (source && ir_describes_struct(ir_description(ir, source)))
    LLVMInstructionEraseFromParent(store);
}

// All ones are NaN, so that a result that is made from them does not come out right.
static void replace_source(Unset *unset, LLVMValueRef call) {
  const Ir *ir = unset->ir;
  LLVMTypeRef type = LLVMTypeOf(call);
  if (LLVMGetFirstUse(call)) {
    bool is_zero = LLVMGetTypeKind(type) == LLVMPointerTypeKind ||
                   unset->variables.items[number_of(unset, ir_description(ir, call)) - 1].is_sum;
    LLVMReplaceAllUsesWith(call, (is_zero ? LLVMConstNull : LLVMConstAllOnes)(type));
  }
  LLVMInstructionEraseFromParent(call);
}

void ir_follow_unset_values(const Ir *ir, LLVMValueRef function) {
  Unset unset = {.ir = ir};
  IrValues sources = {0};
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
  for (LLVMValueRef at = LLVMGetFirstInstruction(entry); at; at = LLVMGetNextInstruction(at))
    if (LLVMIsAAllocaInst(at)) unset_watch_memory(&unset, at);
  ir_apply_to_instructions(ir, function, drop_unset_member);
  find_sources(&unset, function, &sources);
  find_suspects(&unset);
  if (unset.suspects.count) hand_over_uses(&unset, function);
  VEC_FOR_EACH (call, &sources) replace_source(&unset, *call);
  ir_go_before(ir, LLVMGetFirstInstruction(entry));
  for (size_t i = 0; i < unset.variables.count; i++) {
    const UnsetVariable *variable = &unset.variables.items[i];
    ir_add_ptx(ir, NULL,
               arena_format(ir->arena, "check.variable%s %zu, %s;", variable->is_sum ? ".sum" : "",
                            i + 1, variable->description),
               NULL, 0);
  }
  VEC_FREE(&sources);
  VEC_FREE(&unset.variables);
  VEC_FREE(&unset.suspects);
  map_free(&unset.is_suspect);
  map_free(&unset.shadows);
}
