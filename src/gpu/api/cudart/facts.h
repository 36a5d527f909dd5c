// What both the host and a kernel may ask. These change nothing, and report no failure.
#pragma once
#include "gpu/api/cudart/state.h"
#include "gpu/context/code.h"

// properties.c. False if there is no such attribute.
bool facts_attribute(const Device *device, unsigned ordinal, cudaDeviceAttr attribute, int *value);
// limits.c
size_t facts_limit(Context *context, cudaLimit limit);
// function.c
cudaFuncAttributes facts_of_kernel(const KernelFunction *function);
