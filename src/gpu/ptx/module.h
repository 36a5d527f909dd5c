// A parsed PTX module: its variables and functions, with every name resolved. Opcodes stay words,
// since what they mean, and whether they are supported, is for the decoder to say.
#pragma once
#include <stddef.h>

#include "base/arena.h"
#include "base/diag.h"

// TYPE(enumerator, spelling, bits, class): b raw bits, u unsigned, s signed, f float, p predicate.
#define PTX_TYPES(TYPE)                                                                            \
  TYPE(PRED, pred, 1, 'p')                                                                         \
  TYPE(B8, b8, 8, 'b')                                                                             \
  TYPE(B16, b16, 16, 'b')                                                                          \
  TYPE(B32, b32, 32, 'b')                                                                          \
  TYPE(B64, b64, 64, 'b')                                                                          \
  TYPE(B128, b128, 128, 'b')                                                                       \
  TYPE(U8, u8, 8, 'u')                                                                             \
  TYPE(U16, u16, 16, 'u')                                                                          \
  TYPE(U32, u32, 32, 'u')                                                                          \
  TYPE(U64, u64, 64, 'u')                                                                          \
  TYPE(S8, s8, 8, 's')                                                                             \
  TYPE(S16, s16, 16, 's')                                                                          \
  TYPE(S32, s32, 32, 's')                                                                          \
  TYPE(S64, s64, 64, 's')                                                                          \
  TYPE(F16, f16, 16, 'f')                                                                          \
  TYPE(F16X2, f16x2, 32, 'f')                                                                      \
  TYPE(BF16, bf16, 16, 'f')                                                                        \
  TYPE(BF16X2, bf16x2, 32, 'f')                                                                    \
  TYPE(TF32, tf32, 32, 'f')                                                                        \
  TYPE(F32, f32, 32, 'f')                                                                          \
  TYPE(F64, f64, 64, 'f')

typedef enum {
  PTX_NO_TYPE,
#define TYPE(enumerator, spelling, bits, class) PTX_##enumerator,
  PTX_TYPES(TYPE)
#undef TYPE
} PtxType;

const char *ptx_type_name(PtxType type);
unsigned ptx_type_bits(PtxType type);
char ptx_type_class(PtxType type);

typedef enum { PTX_GENERIC, PTX_GLOBAL, PTX_CONST, PTX_SHARED, PTX_LOCAL, PTX_PARAM } PtxSpace;

// LINK_EXTERN is defined elsewhere: in another module, by the virtual GPU, or (for a shared array)
// by the launch. `.common` counts as LINK_WEAK.
typedef enum { LINK_PRIVATE, LINK_VISIBLE, LINK_WEAK, LINK_EXTERN } PtxLinkage;

typedef struct PtxVariable PtxVariable;
typedef struct PtxFunction PtxFunction;

// An address inside an initializer, to be filled in when the module is loaded. It stands for
// `bytes` bytes of (address + addend) >> shift: all 8, or one for the form `0xFF00(name)`.
typedef struct {
  uint64_t offset;
  const PtxVariable *variable; // one of these two
  const PtxFunction *function;
  int64_t addend;
  uint8_t bytes, shift;
  bool generic; // written as generic(name)
} PtxRelocation;

struct PtxVariable {
  const char *name;
  PtxSpace space;
  PtxLinkage linkage;
  PtxType type;             // of one element
  uint64_t bytes;           // of the whole; 0 for `name[]`
  uint32_t alignment;       // a power of two: `.align`, or else the element's size
  uint32_t index;           // its place in its owner's `variables`
  const PtxFunction *owner; // NULL at module scope
  const uint8_t *initial;   // the first `initial_bytes` bytes; the rest are zero
  uint64_t initial_bytes;
  const PtxRelocation *relocations;
  size_t relocation_count;
};

typedef enum {
  OPERAND_REGISTER, // `index` into the function's registers; `negated` for !p
  OPERAND_SPECIAL,  // `name`, any other word that starts with %, as "%tid.x"
  OPERAND_INTEGER,  // `bits`; constant expressions are folded
  OPERAND_F32,      // `bits`, from 0f3F800000
  OPERAND_F64,      // `bits`, from 0d3FF0000000000000 or 1.0
  OPERAND_VARIABLE, // `variable` + `offset`
  OPERAND_FUNCTION, // `function`
  OPERAND_LABEL,    // `index` of the instruction after the label, which may be instruction_count
  OPERAND_ADDRESS,  // [items[0] + offset], where items[0] is a register, variable or integer
  OPERAND_VECTOR,   // {items}
  OPERAND_LIST,     // (items) in a call, or the labels that a `.branchtargets` name stands for
  OPERAND_PAIR,     // items[0]|items[1]
  OPERAND_SINK,     // _
} PtxOperandKind;

typedef struct PtxOperand {
  PtxOperandKind kind;
  bool negated;
  uint32_t index;
  uint64_t bits;
  int64_t offset;
  const char *name;
  const PtxVariable *variable;
  const PtxFunction *function;
  const struct PtxOperand *items;
  size_t item_count;
} PtxOperand;

// "@!p ld.global.nc.v2.f32 {a, b}, [c+8];" has the opcode "ld", the modifiers "global", "nc" and
// "v2", and one type. A call has three operands, whichever were written: the list of results, the
// function or register, and the list of arguments. Its prototype is dropped.
typedef struct {
  const char *spelling; // "ld.global.nc.v2.f32"
  const char *opcode;
  const char *const *modifiers;
  size_t modifier_count;
  PtxType types[4];        // in the order written, then PTX_NO_TYPE
  const PtxOperand *guard; // NULL if it has none
  const PtxOperand *operands;
  size_t operand_count;
  // From `.loc`. For line 0, a lifted load has the line that uses its value, and anything else the
  // nearest line before it, or else after.
  SourceLoc where;
  bool had_no_line;
} PtxInstruction;

struct PtxFunction {
  const char *name;
  PtxLinkage linkage;
  bool is_kernel;
  bool has_body;  // a declaration and its later definition are one PtxFunction
  uint32_t index; // its place in the module's `functions`
  // Results first, then parameters, then every variable of the body's nested scopes.
  const PtxVariable *const *variables;
  size_t result_count, parameter_count, variable_count;
  const PtxType *registers; // one per register that an instruction names, in any scope
  size_t register_count;
  const PtxInstruction *instructions;
  size_t instruction_count;
  uint32_t max_threads;         // the product of `.maxntid`, or 0
  uint32_t required_threads[3]; // `.reqntid`, or zeros
  uint32_t min_blocks;          // `.minnctapersm`, or 0
  uint32_t max_registers;       // `.maxnreg`, or 0
  SourceLoc where;              // its first `.loc`
};

typedef struct PtxModule {
  const PtxVariable *const *variables;
  size_t variable_count;
  const PtxFunction *const *functions;
  size_t function_count;
  unsigned target; // 80 for sm_80
} PtxModule;

// The lanes that PTX's own masks and fragments have room for.
enum { PTX_WARP_SIZE = 32 };

// WARP_SZ stands for `warp_size`. The module lives in `arena` and keeps no pointer into `text`.
// Returns NULL on bad input.
const PtxModule *ptx_parse(Arena *arena, const char *text, size_t length, unsigned warp_size,
                           Diag *diag);
