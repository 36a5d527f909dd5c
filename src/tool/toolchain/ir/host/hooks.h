// Host code comes in, and goes out with the calls of channel/host_hooks.h, through which the checks
// learn what the runtime's API cannot tell them.
#pragma once
#include "channel/host_hooks.h"
#include "tool/toolchain/ir/rules.h"

// Before the optimizer, while the code still follows the source.
void hooks_describe_calls(const Ir *ir);
void hooks_add_stand_in(const Ir *ir, LLVMValueRef access, LLVMValueRef variable, bool writes);
// After it, so that they keep it from nothing.
void hooks_note_locals(const Ir *ir);
void hooks_watch_accesses(const Ir *ir);

// Builds a call where the builder stands.
void hook_call(const Ir *ir, const char *name, LLVMValueRef *arguments, unsigned count);
#define HOOK(ir, name, ...)                                                                        \
  hook_call(ir, name, (LLVMValueRef[]){__VA_ARGS__}, COUNT_OF(((LLVMValueRef[]){__VA_ARGS__})))

LLVMValueRef hook_number(const Ir *ir, uint64_t number);
LLVMValueRef hook_null(const Ir *ir);
// A variable of the module's own, with that first value.
LLVMValueRef hook_variable(const Ir *ir, LLVMValueRef value);
LLVMValueRef hook_string(const Ir *ir, const char *text);
// Puts the builder after a function's first allocas.
void hook_go_to_entry(const Ir *ir, LLVMValueRef function);
// Whether the module calls a function of another file whose name matches.
bool module_calls(const Ir *ir, const char *patterns);
// What an address is an offset from.
LLVMValueRef pointer_base(LLVMValueRef pointer);
bool calls_one_of(LLVMValueRef instruction, const char *patterns);
// Whether a function does more with its variable than load and store it whole.
bool is_address_taken(LLVMValueRef variable);
