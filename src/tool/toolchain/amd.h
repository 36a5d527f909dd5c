// Which sources are HIP, and what a build for one of AMD's devices has of hipcc's.
#pragma once
#include "tool/toolchain/step.h"

// By its name, by the compiler that was called, or since it or a header of the user's includes one
// of HIP's. A condition around that is taken to hold, as it would under hipcc.
bool amd_is_hip_source(Arena *arena, const BuildPlan *plan, const char *source);
// The macros that hipcc would define, and those that warplab's own headers ask for.
void amd_add_macros(BuildStep *step, bool is_device_pass, Strings *command);
