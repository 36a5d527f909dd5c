// The steps of a build. Each leaves its product, status and messages in the Step.
#pragma once
#include "toolchain/step.h"

// `step->input` to an object: with clang for the virtual GPU, or with nvcc or hipcc for a card.
void compile_virtual(Step *step);
void compile_real(Step *step);
// The flag that picks the card's architecture, for both compiling and linking.
const char *compile_real_target(Arena *arena, const Card *card);

// The compiled sources and the other inputs, in the request's order, to an executable that is named
// after `step->input`.
void link_program(Step *step, const Step *inputs, size_t count);
