// Copies and fills of any shape: their addresses come in, are checked as a card checks them, and go
// to a stream as work.
#pragma once
#include "gpu/api/cudart/runtime.h"

typedef enum {
  TRANSFER_BLOCKING,
  TRANSFER_ASYNC,
  TRANSFER_IN_GRAPH,     // the host never waits for it
  TRANSFER_ONLY_CHECKED, // for a node; it has no stream
} TransferMode;

typedef struct {
  Place to, from; // without their regions
  Extent extent;
  cudaStream_t stream;
  TransferMode mode;
} Transfer;

// What a fill repeats.
typedef struct {
  uint32_t value;
  unsigned bytes; // 1, 2 or 4
} FillPattern;

cudaError_t transfer_copy(Transfer transfer, cudaMemcpyKind kind);
cudaError_t transfer_fill(Transfer transfer, FillPattern pattern);
