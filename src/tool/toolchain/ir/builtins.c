// threadIdx, blockIdx, blockDim, gridDim and warpSize are declared as plain variables, as under
// nvcc. Here their uses become reads of the special registers.
#include "base/alloc.h"
#include "tool/toolchain/ir/rules.h"

enum { AXES = 3, LANES = 32 };

static const struct {
  const char *variable, *special;
} BUILTINS[] = {
    {"threadIdx", "tid"}, {"blockIdx", "ctaid"}, {"blockDim", "ntid"}, {"gridDim", "nctaid"}};

// The headers give them these symbols, since a program's own names must not match.
static LLVMValueRef find_variable(const Ir *ir, const char *name) {
  return LLVMGetNamedGlobal(ir->module, arena_format(ir->arena, "__warplab_%s", name));
}

static LLVMValueRef read_register(const Ir *ir, const char *special, unsigned axis) {
  const char *name = arena_format(ir->arena, "llvm.nvvm.read.ptx.sreg.%s.%c", special, "xyz"[axis]);
  LLVMValueRef reader =
      LLVMGetIntrinsicDeclaration(ir->module, LLVMLookupIntrinsicID(name, strlen(name)), NULL, 0);
  return LLVMBuildCall2(ir->builder, LLVMGlobalGetValueType(reader), reader, NULL, 0, "");
}

// A field's address counts either fields or bytes.
static unsigned axis_of(LLVMValueRef pointer) {
  if (!LLVMIsAConstantExpr(pointer) || LLVMGetConstOpcode(pointer) != LLVMGetElementPtr) return 0;
  LLVMValueRef last = LLVMGetOperand(pointer, (unsigned)LLVMGetNumOperands(pointer) - 1);
  unsigned index = (unsigned)LLVMConstIntGetZExtValue(last);
  return (index < AXES ? index : index / (unsigned)sizeof(unsigned)) % AXES;
}

// For code that wants the whole variable or an address, its function gets a copy.
static void use_copy(const Ir *ir, IrUse use, const char *special) {
  LLVMTypeRef word = LLVMInt32TypeInContext(ir->context);
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(ir_function_of(use.user));
  LLVMPositionBuilderBefore(ir->builder, LLVMGetFirstInstruction(entry));
  LLVMValueRef copy = LLVMBuildAlloca(ir->builder, LLVMArrayType2(word, AXES), ""), fields[AXES];
  for (unsigned axis = 0; axis < AXES; axis++) {
    LLVMValueRef index = LLVMConstInt(word, axis, false);
    fields[axis] = LLVMBuildInBoundsGEP2(ir->builder, word, copy, &index, 1, "");
    LLVMBuildStore(ir->builder, read_register(ir, special, axis), fields[axis]);
  }
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(use.user); i++)
    if (LLVMGetOperand(use.user, i) == use.pointer)
      LLVMSetOperand(use.user, i, fields[axis_of(use.pointer)]);
}

static void replace_use(const Ir *ir, IrUse use, const char *special) {
  if (!LLVMIsALoadInst(use.user) || LLVMTypeOf(use.user) != LLVMInt32TypeInContext(ir->context)) {
    use_copy(ir, use, special);
    return;
  }
  LLVMPositionBuilderBefore(ir->builder, use.user);
  LLVMReplaceAllUsesWith(use.user, read_register(ir, special, axis_of(use.pointer)));
  LLVMInstructionEraseFromParent(use.user);
}

// One error for a line is enough, though it may name several of the variables.
static void refuse_on_host(const Ir *ir, IrUse use, const char *name, Map *lines) {
  IrPlace place = ir_place(ir, use.user);
  if (!place.file) return;
  const char *line = arena_format(ir->arena, "%s:%u", place.file, place.line);
  if (!map_get_name(lines, line))
    ir_diagnose(ir, place, "error",
                arena_format(ir->arena,
                             "host code cannot use %s, which has a value only in a kernel's "
                             "threads\nhelp: mark the function __global__ or __device__; on the "
                             "host, use the numbers that you launch with",
                             name));
  map_put_name(lines, line, lines);
}

static void define_warp_size(const Ir *ir) {
  LLVMValueRef variable = find_variable(ir, "warpSize");
  if (!variable) return;
  LLVMSetInitializer(variable, LLVMConstInt(LLVMGlobalGetValueType(variable), LANES, false));
  LLVMSetLinkage(variable, LLVMInternalLinkage);
  LLVMSetGlobalConstant(variable, true);
  LLVMSetExternallyInitialized(variable, false);
}

bool ir_lower_builtins(const Ir *ir) {
  Map refused = {0};
  for (size_t i = 0; i < COUNT_OF(BUILTINS); i++) {
    LLVMValueRef variable = find_variable(ir, BUILTINS[i].variable);
    IrUses uses = variable ? ir_find_uses(variable) : (IrUses){0};
    while (uses.count--) {
      if (ir->is_device)
        replace_use(ir, uses.items[uses.count], BUILTINS[i].special);
      else
        refuse_on_host(ir, uses.items[uses.count], BUILTINS[i].variable, &refused);
    }
    VEC_FREE(&uses);
  }
  define_warp_size(ir);
  bool is_legal = !refused.count;
  map_free(&refused);
  return is_legal;
}
