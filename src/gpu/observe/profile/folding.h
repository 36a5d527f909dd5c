// A kernel's graph comes in, and its sites as a card would execute them go out: an assembler leaves
// some out, and makes one instruction of others.
#pragma once
#include "gpu/engine/kernel.h"
#include "gpu/observe/profile/plan.h"

// By site. One that a card does not execute is zeroed. The caller frees them.
Site *fold_invariants(const Kernel *kernel);
// Sets `joins_later`.
void find_joins(const Kernel *kernel, PlannedSite *planned);
