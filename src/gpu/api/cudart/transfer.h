// Copies and fills of any shape: their addresses come in, are checked as a card checks them, and go
// to a stream as work.
#pragma once
#include "gpu/api/cudart/runtime.h"
#include "gpu/context/transfer.h"

typedef enum {
  TRANSFER_BLOCKING,
  TRANSFER_ASYNC,
  TRANSFER_IN_GRAPH,     // the host never waits for it
  TRANSFER_ONLY_CHECKED, // for a node; it has no stream
} TransferMode;

typedef struct {
  WorkRange to, from; // without their regions; the extent of `to` holds for both
  cudaStream_t stream;
  TransferMode mode;
} Transfer;

cudaError_t transfer_copy(Transfer transfer, cudaMemcpyKind kind);
cudaError_t transfer_fill(Transfer transfer, FillPattern pattern);
