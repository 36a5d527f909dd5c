// In a file that has pinned or managed memory, each load and store that may reach it looks up its
// page, and calls a hook if that is watched. A fault tells neither how wide an access is, nor of
// the store of a zero to an open page.
#include <llvm-c/Target.h>

#include "base/pattern.h"
#include "tool/toolchain/ir/host/hooks.h"
#include "tool/toolchain/ir/rewrite.h"

typedef struct {
  const Ir *ir;
  bool registers;      // any variable may become pinned memory
  bool follows_writes; // the file may be the whole program
  LLVMValueRef pages;  // the table, once the function at hand has loaded it
} Watcher;

static bool is_managed(LLVMValueRef variable) {
  const char *section = LLVMGetSection(variable);
  return section && !strcmp(section, "warplab_managed");
}

static bool may_be_gpus(const Watcher *watcher, LLVMValueRef pointer) {
  if (LLVMGetPointerAddressSpace(LLVMTypeOf(pointer))) return false;
  LLVMValueRef base = pointer_base(pointer);
  if (LLVMIsAAllocaInst(base)) return watcher->registers && is_address_taken(base);
  if (LLVMIsAGlobalVariable(base))
    return is_managed(base) || (watcher->registers && !LLVMIsGlobalConstant(base));
  return !LLVMIsAConstant(base);
}

static void watch(Watcher *watcher, LLVMValueRef access, LLVMValueRef pointer, uint64_t bytes,
                  const char *hook) {
  const Ir *ir = watcher->ir;
  LLVMBuilderRef builder = ir->builder;
  if (!may_be_gpus(watcher, pointer)) return;
  if (!watcher->pages) {
    LLVMTypeRef type = LLVMTypeOf(pointer);
    LLVMValueRef table = LLVMGetNamedGlobal(ir->module, HOOK_PREFIX "WatchedPages");
    if (!table) table = LLVMAddGlobal(ir->module, type, HOOK_PREFIX "WatchedPages");
    hook_go_to_entry(ir, ir_function_of(access));
    watcher->pages = LLVMBuildLoad2(builder, type, table, "");
  }
  LLVMPositionBuilderBefore(builder, access);
  LLVMTypeRef word = LLVMInt32TypeInContext(ir->context), byte = LLVMInt8TypeInContext(ir->context);
  LLVMValueRef slot = LLVMBuildLShr(builder, LLVMBuildPtrToInt(builder, pointer, word, ""),
                                    LLVMConstInt(word, WATCHED_PAGE_BITS, false), "");
  LLVMValueRef state =
      LLVMBuildLoad2(builder, byte, LLVMBuildGEP2(builder, byte, watcher->pages, &slot, 1, ""), "");
  LLVMPositionBuilderBefore(builder,
                            ir_branch_rarely(LLVMBuildIsNotNull(builder, state, ""), access));
  HOOK(ir, hook, pointer, hook_number(ir, bytes));
}

static void watch_value(Watcher *watcher, LLVMValueRef access, unsigned pointer, LLVMValueRef value,
                        const char *hook) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
    watcher->follows_writes = false;
  else
    watch(watcher, access, LLVMGetOperand(access, pointer),
          LLVMStoreSizeOfType(LLVMGetModuleDataLayout(watcher->ir->module), type), hook);
}

// The program does not use all that such a load brings: it sets a bit field, or the optimizer picks
// elements from it.
static bool is_incidental(LLVMValueRef load) {
  LLVMUseRef use = LLVMGetFirstUse(load);
  LLVMValueRef user = use ? LLVMGetUser(use) : NULL;
  if (!user || LLVMIsAShuffleVectorInst(user)) return user;
  LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
  if ((opcode != LLVMAnd && opcode != LLVMOr) || !LLVMIsAConstant(LLVMGetOperand(user, 1)))
    return false;
  while (!LLVMIsAStoreInst(user) && LLVMIsABinaryOperator(user) && LLVMGetFirstUse(user))
    user = LLVMGetUser(LLVMGetFirstUse(user));
  return LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == LLVMGetOperand(load, 0);
}

static void watch_range(Watcher *watcher, LLVMValueRef call, LLVMValueRef to, LLVMValueRef from) {
  const Ir *ir = watcher->ir;
  LLVMValueRef size = LLVMGetOperand(call, 2);
  to = to && may_be_gpus(watcher, to) ? to : NULL;
  from = from && may_be_gpus(watcher, from) ? from : NULL;
  if (LLVMIsAConstantInt(size) && LLVMConstIntGetZExtValue(size) <= WIDEST_HOOKED_ACCESS) {
    if (from) watch(watcher, call, from, LLVMConstIntGetZExtValue(size), "Read");
    if (to) watch(watcher, call, to, LLVMConstIntGetZExtValue(size), "Write");
  } else if (to || from) {
    LLVMPositionBuilderBefore(ir->builder, call);
    HOOK(ir, "Move", to ? to : hook_null(ir), from ? from : hook_null(ir),
         LLVMBuildZExt(ir->builder, size, LLVMInt64TypeInContext(ir->context), ""));
  }
}

// The runtime itself sees what some of these write, and the others write nothing.
static bool writes_unseen(LLVMValueRef call) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  size_t length = 0;
  if (LLVMIsAInlineAsm(callee)) return LLVMGetInlineAsmAsmString(callee, &length) && length;
  return !LLVMIsAFunction(callee) ||
         (LLVMIsDeclaration(callee) &&
          !calls_one_of(call, "llvm.lifetime.* llvm.prefetch* llvm.stack* __cuda* cudaMem* "
                              "cudaFree* cudaLaunch* cudaHost* cudaStreamAttach* fread fwrite "
                              "printf fprintf puts strlen strcmp free _Zd[la]Pv*"));
}

static void watch_call(Watcher *watcher, LLVMValueRef call) {
  if (LLVMIsAMemIntrinsic(call)) {
    LLVMValueRef from = LLVMIsAMemSetInst(call) ? NULL : LLVMGetOperand(call, 1);
    watch_range(watcher, call, LLVMGetOperand(call, 0), from);
  } else if (calls_one_of(call, "memcmp bcmp") && LLVMGetNumArgOperands(call) == 3) {
    for (unsigned i = 0; i < 2; i++) watch_range(watcher, call, NULL, LLVMGetOperand(call, i));
  } else if (calls_one_of(call, "llvm.*scatter*")) {
    watcher->follows_writes = false;
  } else if (watcher->follows_writes && writes_unseen(call)) {
    LLVMPositionBuilderBefore(watcher->ir->builder, call);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
      LLVMValueRef argument = LLVMGetOperand(call, i);
      if (LLVMGetTypeKind(LLVMTypeOf(argument)) == LLVMPointerTypeKind &&
          may_be_gpus(watcher, argument))
        HOOK(watcher->ir, "Pass", argument);
    }
  }
}

// From the last to the first, so that splitting a long block moves each instruction once.
static void watch_function(Watcher *watcher, LLVMValueRef function) {
  VEC(LLVMValueRef) all = {0};
  FOR_EACH_INSTRUCTION (instruction, function) VEC_PUSH(&all, instruction);
  watcher->pages = NULL;
  while (all.count) {
    LLVMValueRef next = all.items[--all.count];
    if (LLVMIsALoadInst(next) && !is_incidental(next))
      watch_value(watcher, next, 0, next, "Read");
    else if (LLVMIsAStoreInst(next))
      watch_value(watcher, next, 1, LLVMGetOperand(next, 0), "Write");
    else if (LLVMIsAAtomicRMWInst(next) || LLVMIsAAtomicCmpXchgInst(next))
      watch_value(watcher, next, 0, LLVMGetOperand(next, 1), "Write");
    else if (LLVMIsACallInst(next) || LLVMIsAInvokeInst(next))
      watch_call(watcher, next);
  }
  VEC_FREE(&all);
}

// The C library links `atexit` into the program itself.
static void announce_main(const Ir *ir, LLVMValueRef main_function) {
  VEC(LLVMValueRef) others = {0};
  FOR_EACH_FUNCTION (function, ir->module)
    if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) && !LLVMGetIntrinsicID(function) &&
        !pattern_matches("atexit __cuda* cuda*", ir_name(function)))
      VEC_PUSH(&others, function);
  LLVMValueRef list = LLVMConstArray2(LLVMTypeOf(main_function), others.items, others.count);
  hook_go_to_entry(ir, main_function);
  HOOK(ir, "Main", hook_variable(ir, list), hook_number(ir, others.count));
  VEC_FREE(&others);
}

static bool has_managed_variable(const Ir *ir) {
  LLVMValueRef variable = LLVMGetFirstGlobal(ir->module);
  while (variable && !is_managed(variable)) variable = LLVMGetNextGlobal(variable);
  return variable;
}

void hooks_watch_accesses(const Ir *ir) {
  LLVMValueRef main_function = LLVMGetNamedFunction(ir->module, "main");
  bool allocates = module_calls(ir, "cudaMallocManaged cudaMallocHost cudaHostAlloc");
  Watcher watcher = {.ir = ir,
                     .registers = module_calls(ir, "cudaHostRegister"),
                     .follows_writes =
                         allocates && main_function && !LLVMIsDeclaration(main_function)};
  if (!allocates && !watcher.registers && !has_managed_variable(ir)) return;
  FOR_EACH_FUNCTION (function, ir->module) watch_function(&watcher, function);
  if (watcher.follows_writes) announce_main(ir, main_function);
}
