// CHECK(call) stops the program if a call of the runtime fails, and says which and why. It is the
// macro that you wrote in error_checking, kept here so that later labs need not repeat it.
#pragma once
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                                                                \
  do {                                                                                             \
    cudaError_t checked_status = (call);                                                           \
    if (checked_status != cudaSuccess) {                                                           \
      fprintf(stderr, "%s:%d: %s: %s\n", __FILE__, __LINE__, #call,                                \
              cudaGetErrorString(checked_status));                                                 \
      exit(EXIT_FAILURE);                                                                          \
    }                                                                                              \
  } while (0)
