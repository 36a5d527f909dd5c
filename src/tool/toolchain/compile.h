// The steps of a build. Each leaves its product, status and messages in the BuildStep.
#pragma once
#include "tool/toolchain/step.h"

// `step->input` to an object: with clang for the virtual GPU, or with nvcc or hipcc for a card.
void compile_virtual(BuildStep *step);
void compile_real(BuildStep *step);
// Adds the vendor's compiler and the flags that compiling and linking share.
void compile_real_begin_command(Arena *arena, const BuildPlan *plan, Strings *command);
// Whether the messages of a build say that device code in one file uses another's.
bool compile_real_needs_relocation(const char *messages);

// The compiled sources and the other inputs, in the request's order, to an executable that is named
// after `step->input`.
void link_program(BuildStep *step, const BuildStep *inputs, size_t count);
