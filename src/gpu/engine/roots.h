// What a launch may do to an allocation, given the pointers that it was launched with.
#pragma once
#include "gpu/engine/launch.h"

// The kernel's roots (ir/analysis/roots.h) from which an address in `region` may be derived.
uint64_t launch_roots_into(const Launch *launch, const Region *region);
// False only if no instruction of the launch can write to `region`.
bool launch_may_write(const Launch *launch, const Region *region);
