// The device code that the program's constructors register, found again by host address.
#pragma once
#include "gpu/api/cudart/runtime.h"
#include "gpu/context/code.h"

// The function behind a host stub or a handle of the driver's, loaded.
cudaError_t registry_function(const void *stub, KernelFunction **function);
// The memory of a __device__, __constant__ or __managed__ variable.
cudaError_t registry_variable(const void *symbol, Region **region);
bool registry_has_variable(const void *symbol);

// After the context's reset: returns __managed__ variables to their first values.
void registry_reset(void);
