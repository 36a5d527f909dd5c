// Copies and fills of any shape: their addresses come in, are checked as a card checks them, and go
// to a stream as work.
#pragma once
#include "cudart/runtime.h"

typedef struct {
  Place to, from; // without their regions
  Extent extent;
  cudaStream_t stream;
  bool is_async;
} Transfer;

cudaError_t transfer_copy(Transfer transfer, cudaMemcpyKind kind);
cudaError_t transfer_fill(Transfer transfer, int value);
