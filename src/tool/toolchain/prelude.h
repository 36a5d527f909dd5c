// Has a pass of clang start from cuda_runtime.h. That is most of what a small program compiles, so
// it is precompiled, once for all programs. A program that uses Thrust, CUB or libcu++ gets a
// precompiled header of its own, which also holds its leading lines.
#pragma once
#include "tool/toolchain/leading_lines.h"
#include "tool/toolchain/step.h"

typedef struct {
  BuildStep step;
  LeadingLines leading; // those that it holds
} Prelude;

// Adds to `command`, which is the pass's as far as its flags. `common` is the same without the
// flags that cannot change cuda_runtime.h.
void prelude_begin(Prelude *prelude, BuildStep *pass, const Strings *common, Strings *command);
// After the pass has run: gives it the prelude's dependencies and warnings, and frees the prelude.
void prelude_end(Prelude *prelude, BuildStep *pass);
