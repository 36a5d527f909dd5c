// A kernel's graph comes in. Out go the instructions that a card would overlap, and the accesses
// that its compiler would merge.
#pragma once
#include "gpu/observe/profile/plan.h"

// Fills in those fields of each site's entry.
void find_overlaps(const Kernel *kernel, PlannedSite *planned);
