// The checks on what a kernel does: its events come in, and findings go to the channel when the
// launch ends.
#pragma once
#include "gpu/engine/launch.h"

// Adds the checkers to a launch that is about to run. `launched_by` is the return address of the
// launch in the user's host code.
void kernel_check_attach(Launch *launch, const void *launched_by);
