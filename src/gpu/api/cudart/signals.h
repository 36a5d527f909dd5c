// Ctrl-C and the time limit: the running kernel is stopped and named, output is flushed, and the
// process dies by the signal that it got.
#pragma once
#include "gpu/context/launch.h"

// Leaves alone a signal that is already handled or ignored.
void signals_install(void);
// After each launch. Does not return if a signal came during it.
void signals_check(const Launch *launch, LaunchStop stop);
