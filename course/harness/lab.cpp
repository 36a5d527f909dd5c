// The harness as one translation unit, so that it takes one compile and no build system.
#define LAB_HARNESS_LINKED
#include "lab.h"

#include <errno.h>
#include <spawn.h>
#include <stdarg.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// clang-format off
// NOLINTBEGIN(bugprone-suspicious-include)
#include "parts/state.cpp"
#include "parts/record.cpp"
#include "parts/buffers.cpp"
#include "parts/expect.cpp"
#include "parts/trace.cpp"
#include "parts/child.cpp"
#include "parts/audit.cpp"
#include "parts/run.cpp"
#include "parts/plan.cpp"
// NOLINTEND(bugprone-suspicious-include)
// clang-format on
