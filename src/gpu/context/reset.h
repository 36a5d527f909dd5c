// A context goes back to how it began.
#pragma once
#include "gpu/context/context.h"

// Frees its allocations, destroys the streams and events that the program created, and returns
// limits, kernels' attributes and variables to their first values. The host has waited for it.
void context_reset(Context *context);
