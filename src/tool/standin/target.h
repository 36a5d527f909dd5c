// The architectures that nvcc's flags name come in, and the one to build for goes out.
#pragma once
#include "tool/standin/job.h"
#include "tool/toolchain/build.h"

// What nvcc 13 builds for when no flag says.
enum { DEFAULT_ARCHITECTURE = 75 };

// Refuses an architecture that no nvcc has, and warns of one that the virtual GPU treats otherwise
// than today's nvcc and a card would.
bool target_check(const Job *job, Diag *diag);
NvccCall target_choose(const Job *job);
