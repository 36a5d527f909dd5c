// What unset.c and unset_memory.c share.
//
// A value that may be unset gets a *shadow*, an integer that is 0 while it is set. Where such a
// value could be used, `check.unset` *hands it over*: if the shadow is not 0, the interpreter
// follows it from there as it does any undefined value, and compiled code abandons the block.
// So a shadow may miss an unset value, but must never be given to one that has any defined bit.
#pragma once
#include "tool/toolchain/ir/checks/checks.h"

// The low bits of a shadow. Above them is the number of its variable in the function, from 1.
enum { SHADOW_IS_COPY = 1, SHADOW_IS_MEMBER = 2, SHADOW_NUMBER_SHIFT = 2 };

typedef struct {
  const char *description;
  bool is_sum; // a loop adds to it in a register, which a card mostly starts at 0
} UnsetVariable;

typedef struct {
  const Ir *ir;
  VEC(UnsetVariable) variables;
  IrValues suspects; // the values that may be unset
  Map is_suspect, shadows;
  bool is_eager; // a value is handed over before any arithmetic, which then needs no shadows
} Unset;

// That of a plain copy of the variable.
LLVMValueRef unset_shadow(Unset *unset, const char *description);
void unset_suspect(Unset *unset, LLVMValueRef value, LLVMValueRef shadow);
// For a variable that has stayed in memory: drops its filling, and makes its loads suspects.
void unset_watch_memory(Unset *unset, LLVMValueRef variable);
