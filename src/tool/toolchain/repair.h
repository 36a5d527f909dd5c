// The messages of a failed compile come in. Where they complain of something that nvcc accepts,
// copies of the sources go out, edited to mean the same to clang. The user's files stay as they
// are.
#pragma once
#include "tool/toolchain/step.h"

// Returns whether it edited anything. `step->repairs` then has clang read the copies instead.
bool repair_sources(Step *step);
