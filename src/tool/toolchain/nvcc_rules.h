// A step comes in, and the flags go out with which clang takes what the vendor's compiler would:
// nvcc for CUDA, and hipcc, which is clang, for HIP. The plugin's part is in ir/nvcc.
#pragma once
#include "tool/toolchain/step.h"

// What __CUDA_ARCH__ is ten times of.
int nvcc_rules_architecture(const BuildStep *step);
// By its name and flags, and by the headers that it has read so far.
bool nvcc_rules_is_hip(const BuildStep *step);
// For the parser of GPU source. They go before the user's own.
void nvcc_rules_add_flags(BuildStep *step, Strings *command);
// For the plugin. `precompiled` has those of the source's first lines that the pass will skip.
bool nvcc_rules_add_options(BuildStep *step, bool is_device_pass, const Strings *precompiled,
                            Strings *command);
// For the plugin, in any compile of host code.
void nvcc_rules_add_host_options(BuildStep *step, Strings *command);
