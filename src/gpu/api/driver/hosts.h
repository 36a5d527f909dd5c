// Python's packages that cannot work here, told by the libraries that they have loaded, and what to
// use in their place.
#pragma once
#include "gpu/api/cudart/error.h"

// Refuses code from NVIDIA's compilers, which `what` names.
cudaError_t hosts_refuse_code(const char *what);
// Within the call that ends the process.
void hosts_exit(int status);
