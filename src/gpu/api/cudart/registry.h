// The device code that the program's constructors register, found again by host address. PTX is
// parsed when something in it is first needed.
#pragma once
#include "gpu/api/cudart/runtime.h"

typedef struct Binary Binary;

// A __global__ function.
typedef struct {
  Binary *binary;
  const char *symbol;
  const Kernel *kernel;
  uint32_t max_dynamic_shared_bytes;
  int carveout;
} Function;

// The function behind a host stub, decoded. A kernel that is not supported ends the process.
cudaError_t registry_function(const void *stub, Function **function);
// What it was compiled for, as 80 for sm_80.
int registry_architecture(const Function *function);
// The memory of a __device__, __constant__ or __managed__ variable.
cudaError_t registry_variable(const void *symbol, Region **region);
bool registry_has_variable(const void *symbol);

// Returns kernels' attributes and variables to their first values.
void registry_reset(void);
