// The messages of a failed compile come in. Where they complain of something that nvcc accepts or
// once did, copies of the sources go out, edited to mean the same to clang. The user's files stay
// as they are.
#pragma once
#include "tool/toolchain/step.h"

// Returns whether it changed anything. `step->repairs` then has clang read the copies instead.
// `warnings` gets one for each edit of something that today's nvcc does not take in silence.
bool repair_sources(BuildStep *step, Text *warnings);
