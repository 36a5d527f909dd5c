// Makes a copy of a vector one access each way, as nvcc does.
//
// Clang copies a struct with memcpy, which ends up as loads and stores of at most 8 bytes. The PTX
// no longer shows the alignment, and the optimizer splits a copy of which one field is changed, so
// the copies are rewritten before it runs.
#include <llvm-c/DebugInfo.h>

#include "base/alloc.h"
#include "base/pattern.h"
#include "tool/toolchain/ir/rules.h"

enum { WIDEST_BYTES = 16, LARGEST_COPY_BYTES = 512 };

// What one access moves.
typedef struct {
  const char *names; // of CUDA's vector types
  LLVMTypeRef (*element)(LLVMContextRef context);
  unsigned elements, bytes;
} VectorShape;

// When a pointer into a declared array is cast, as in `*(float4 *)&tile[i]`, clang states the
// array's alignment, and nvcc assumes the type's. So these types are known by name.
static const VectorShape shapes[] = {
    {"float4", LLVMFloatTypeInContext, 4, 16},
    {"int4 uint4", LLVMInt32TypeInContext, 4, 16},
    {"double[24]", LLVMDoubleTypeInContext, 2, 16},
    {"long[24] ulong[24] longlong[24] ulonglong[24]", LLVMInt64TypeInContext, 2, 16},
    {"float2", LLVMFloatTypeInContext, 2, 8},
    {"int2 uint2", LLVMInt32TypeInContext, 2, 8},
    {"short4 ushort4", LLVMInt16TypeInContext, 4, 8},
    {"short2 ushort2 char4 uchar4", LLVMInt32TypeInContext, 1, 4}};
static const VectorShape any_aligned_struct = {"", LLVMInt32TypeInContext, 4, WIDEST_BYTES};

typedef struct {
  LLVMValueRef value;
  unsigned alignment;
} Pointer;

typedef struct {
  Pointer to, from; // `from.value` is NULL when zeros are stored
  uint64_t bytes;
  const VectorShape *shape;
} WidenedCopy;

static Pointer pointer_argument(LLVMValueRef call, unsigned index) {
  LLVMAttributeRef stated =
      LLVMGetCallSiteEnumAttribute(call, index + 1, ir_attribute_kind("align"));
  return (Pointer){LLVMGetOperand(call, index),
                   stated ? (unsigned)LLVMGetEnumAttributeValue(stated) : 1};
}

// memcpy(to, from, bytes, is_volatile), or memset(to, 0, bytes, is_volatile)
static bool read_copy(LLVMValueRef call, WidenedCopy *copy) {
  bool is_set = LLVMIsAMemSetInst(call);
  if (is_set ? !LLVMIsNull(LLVMGetOperand(call, 1)) : !LLVMIsAMemCpyInst(call)) return false;
  LLVMValueRef bytes = LLVMGetOperand(call, 2);
  if (!LLVMIsAConstantInt(bytes) || !LLVMIsNull(LLVMGetOperand(call, 3))) return false;
  copy->bytes = LLVMConstIntGetZExtValue(bytes);
  copy->to = pointer_argument(call, 0);
  if (!is_set) copy->from = pointer_argument(call, 1);
  return true;
}

// tag = {outer type, accessed type, ...}; type = {parent, size, mangled name, ...}
static const VectorShape *named_shape(const Ir *ir, LLVMValueRef call) {
  LLVMValueRef tag = LLVMGetMetadata(call, ir_metadata_kind(ir, "tbaa"));
  // The two types differ for a member, which a packed struct may misalign.
  if (!tag || LLVMGetOperand(tag, 0) != LLVMGetOperand(tag, 1)) return NULL;
  unsigned length;
  const char *name = LLVMGetMDString(LLVMGetOperand(LLVMGetOperand(tag, 0), 2), &length);
  if (!name || !text_starts_with(name = arena_string(ir->arena, name, length), "_ZTS")) return NULL;
  name += strlen("_ZTS");
  name += strspn(name, "0123456789");
  for (size_t i = 0; i < COUNT_OF(shapes); i++)
    if (pattern_matches(shapes[i].names, name)) return &shapes[i];
  return NULL;
}

static LLVMValueRef piece_address(const Ir *ir, Pointer base, const VectorShape *shape,
                                  size_t piece) {
  LLVMValueRef offset = LLVMConstInt(LLVMInt64TypeInContext(ir->context), piece * shape->bytes, 0);
  return LLVMBuildInBoundsGEP2(ir->builder, LLVMInt8TypeInContext(ir->context), base.value, &offset,
                               1, "");
}

// As `((Quad *)tile)[i]`, for which clang states the alignment of `tile`.
static bool is_cast_of_array(LLVMValueRef pointer) {
  return ir_leads_into_array(LLVMIsAGetElementPtrInst(pointer) ? LLVMGetOperand(pointer, 0)
                                                               : pointer);
}

static LLVMValueRef with_alignment(LLVMValueRef access, Pointer pointer, const VectorShape *shape) {
  bool is_trusted = shape != &any_aligned_struct || pointer.alignment > shape->bytes ||
                    is_cast_of_array(pointer.value);
  LLVMSetAlignment(access, is_trusted ? shape->bytes : pointer.alignment);
  return access;
}

static void emit_copy(const Ir *ir, const WidenedCopy *copy) {
  const VectorShape *shape = copy->shape;
  LLVMTypeRef type = shape->element(ir->context);
  if (shape->elements > 1) type = LLVMVectorType(type, shape->elements);
  size_t count = copy->bytes / shape->bytes;
  LLVMValueRef *values = ARENA_NEW(ir->arena, LLVMValueRef, count);
  for (size_t i = 0; i < count && copy->from.value; i++) {
    LLVMValueRef from = piece_address(ir, copy->from, shape, i);
    values[i] = with_alignment(LLVMBuildLoad2(ir->builder, type, from, ""), copy->from, shape);
  }
  for (size_t i = 0; i < count; i++) {
    LLVMValueRef to = piece_address(ir, copy->to, shape, i);
    LLVMValueRef value = values[i] ? values[i] : LLVMConstNull(type);
    with_alignment(LLVMBuildStore(ir->builder, value, to), copy->to, shape);
  }
}

void ir_widen_copy(const Ir *ir, LLVMValueRef call) {
  WidenedCopy copy = {0};
  if (!read_copy(call, &copy)) return;
  copy.shape = named_shape(ir, call);
  if (!copy.shape && (copy.to.alignment >= WIDEST_BYTES || copy.from.alignment >= WIDEST_BYTES))
    copy.shape = &any_aligned_struct;
  if (!copy.shape || copy.bytes % copy.shape->bytes || copy.bytes > LARGEST_COPY_BYTES) return;
  LLVMPositionBuilderBefore(ir->builder, call);
  LLVMSetCurrentDebugLocation2(ir->builder, LLVMInstructionGetDebugLoc(call));
  emit_copy(ir, &copy);
  LLVMInstructionEraseFromParent(call);
}

// A local array that is used as vectors must really have the alignment now claimed for it.
void ir_align_array(const Ir *ir, LLVMValueRef local) {
  (void)ir;
  if (LLVMIsAAllocaInst(local) &&
      LLVMGetTypeKind(LLVMGetAllocatedType(local)) == LLVMArrayTypeKind &&
      LLVMGetAlignment(local) < WIDEST_BYTES)
    LLVMSetAlignment(local, WIDEST_BYTES);
}
