// The checks on the host's side of a program: the events of work.h come in, and findings go to the
// channel. Each check is a file in host/.
#pragma once
#include "gpu/observe/work.h"

extern AddressSpace *checked_memory;
// Ending in NULL.
extern const WorkObserver *const host_checks[];
