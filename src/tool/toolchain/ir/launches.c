// A launch in device code becomes a call of __warplab_launch_child
// (include/warplab/device_runtime.h) with the kernel and its parameters. Clang 19 writes it as it
// would the host's: a call that configures it and, if that succeeds, a plain call of the kernel.
// Clang 22 asks for a buffer, stores the arguments there, and passes the kernel and the buffer to
// the call that would configure it.
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

#include "base/alloc.h"
#include "tool/toolchain/ir/options.h"
#include "tool/toolchain/ir/rules.h"

enum { BUFFER_ALIGNMENT = 64 };

// The last call on the way to where both sides of the configuration's test meet.
static LLVMValueRef find_kernel_call(LLVMValueRef configuration) {
  LLVMValueRef test = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(configuration));
  LLVMValueRef meeting = LLVMBasicBlockAsValue(LLVMGetSuccessor(test, 0));
  for (LLVMUseRef use = LLVMGetFirstUse(meeting); use; use = LLVMGetNextUse(use))
    for (LLVMValueRef at = LLVMGetUser(use); at && at != test; at = LLVMGetPreviousInstruction(at))
      if (LLVMIsACallInst(at) && !LLVMIsAIntrinsicInst(at)) return at;
  return NULL;
}

static LLVMValueRef add_buffer(const Ir *ir, LLVMValueRef call, uint64_t bytes) {
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(ir_function_of(call));
  LLVMPositionBuilderBefore(ir->builder, LLVMGetFirstInstruction(entry));
  LLVMValueRef buffer = LLVMBuildAlloca(
      ir->builder, LLVMArrayType2(LLVMInt8TypeInContext(ir->context), bytes + 1), "");
  LLVMSetAlignment(buffer, BUFFER_ALIGNMENT);
  LLVMPositionBuilderBefore(ir->builder, call);
  return buffer;
}

// Lays the arguments out, and stores them unless `buffer` is NULL. Returns the bytes that they
// take.
static uint64_t pack(const Ir *ir, LLVMValueRef call, LLVMValueRef buffer) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(ir->module);
  uint64_t offset = 0;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef argument = LLVMGetOperand(call, i);
    LLVMAttributeRef copied = LLVMGetCallSiteEnumAttribute(call, i + 1, ir_attribute_kind("byval")),
                     aligned =
                         LLVMGetCallSiteEnumAttribute(call, i + 1, ir_attribute_kind("align"));
    LLVMTypeRef type = copied ? LLVMGetTypeAttributeValue(copied) : LLVMTypeOf(argument);
    uint64_t bytes = LLVMABISizeOfType(layout, type);
    offset = align_up(offset, copied && aligned ? LLVMGetEnumAttributeValue(aligned)
                                                : LLVMABIAlignmentOfType(layout, type));
    LLVMTypeRef word = LLVMInt64TypeInContext(ir->context);
    LLVMValueRef index = LLVMConstInt(word, offset, false);
    offset += bytes;
    if (!buffer) continue;
    LLVMValueRef to = LLVMBuildInBoundsGEP2(ir->builder, LLVMInt8TypeInContext(ir->context), buffer,
                                            &index, 1, "");
    if (copied)
      LLVMBuildMemCpy(ir->builder, to, 1, argument, 1, LLVMConstInt(word, bytes, false));
    else
      LLVMBuildStore(ir->builder, argument, to);
  }
  return offset;
}

static void replace(LLVMValueRef call, LLVMValueRef result) {
  if (result) LLVMReplaceAllUsesWith(call, result);
  LLVMInstructionEraseFromParent(call);
}

// The toolchain's edit has moved the columns, so the new call stands for its whole line.
static void call_launch(const Ir *ir, LLVMValueRef launch, LLVMValueRef before, LLVMValueRef kernel,
                        LLVMValueRef buffer) {
  LLVMPositionBuilderBefore(ir->builder, before);
  LLVMValueRef made = LLVMBuildCall2(ir->builder, LLVMGlobalGetValueType(launch), launch,
                                     (LLVMValueRef[]){kernel, buffer}, 2, "");
  LLVMMetadataRef place = LLVMInstructionGetDebugLoc(before);
  if (place)
    LLVMInstructionSetDebugLoc(
        made, LLVMDIBuilderCreateDebugLocation(ir->context, LLVMDILocationGetLine(place), 0,
                                               LLVMDILocationGetScope(place), NULL));
}

static void lower(const Ir *ir, LLVMValueRef launch, LLVMValueRef configuration) {
  LLVMValueRef asking = LLVMGetOperand(configuration, 1);
  if (ir_callee(asking)) {
    LLVMValueRef buffer =
        add_buffer(ir, asking, LLVMConstIntGetZExtValue(LLVMGetOperand(asking, 1)));
    replace(asking, buffer);
    call_launch(ir, launch, configuration, LLVMGetOperand(configuration, 0), buffer);
  } else {
    LLVMValueRef call = find_kernel_call(configuration);
    LLVMValueRef buffer = add_buffer(ir, call, pack(ir, call, NULL));
    pack(ir, call, buffer);
    call_launch(ir, launch, call, LLVMGetCalledValue(call), buffer);
    replace(call, NULL);
  }
  replace(configuration, LLVMConstNull(LLVMTypeOf(configuration)));
}

bool ir_lower_launches(const Ir *ir) {
  LLVMValueRef push = LLVMGetNamedFunction(ir->module, "__cudaPushCallConfiguration"),
               launch = LLVMGetNamedFunction(ir->module, "__warplab_launch_child");
  if (!ir->is_device || !push || !launch || !LLVMGetFirstUse(push)) return true;
  bool is_legal = !ir_option(ir, OPTION_WHOLE_PROGRAM);
  if (!is_legal)
    ir_diagnose(ir, ir_place(ir, LLVMGetUser(LLVMGetFirstUse(push))), "error",
                "a launch from device code needs relocatable device code\n"
                "help: pass nvcc -rdc=true");
  while (LLVMGetFirstUse(push)) lower(ir, launch, LLVMGetUser(LLVMGetFirstUse(push)));
  return is_legal;
}
