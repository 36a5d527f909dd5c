// The architectures that the flags of nvcc or hipcc name come in, and the one to build for goes
// out.
#pragma once
#include "tool/standin/job.h"
#include "tool/toolchain/build.h"

// What nvcc 13 builds for when no flag says.
enum { DEFAULT_ARCHITECTURE = 75 };

// The one that `exec` chose, or else the one that the flags name, or the compiler's default.
const Device *target_device(const Job *job);
// Refuses an architecture that no card has, and warns of one that the virtual GPU treats otherwise
// than today's nvcc and a card would.
bool target_check(const Job *job, Diag *diag);
NvccCall target_choose(const Job *job);
