// Ctrl-C and the time limit: the running kernel is stopped and named, output is flushed, and the
// process dies by the signal that it got.
#pragma once
#include "base/diag.h"

// Leaves alone a signal that is already handled or ignored.
void signals_install(void);
// For a launch that a signal has interrupted.
void signals_end(const char *kernel, SourceLoc where);
