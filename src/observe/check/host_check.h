// The checks on the host's side of a program: the events of work.h come in, and findings go to the
// channel. Each check is a file in host/.
#pragma once
#include "observe/work.h"

// Stores the checks' observers from `next` on, and returns the place after them.
const WorkObserver **host_check_start(const WorkObserver **next);
