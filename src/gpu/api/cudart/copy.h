// Copies as arrays and the nodes of graphs need them.
#pragma once
#include "gpu/api/cudart/transfer.h"

static const Transfer blocking = {.mode = TRANSFER_BLOCKING};

static inline Transfer in_stream(cudaStream_t stream) {
  return (Transfer){.stream = stream, .mode = TRANSFER_ASYNC};
}

// `how` gives the stream and the mode.
cudaError_t copy_box(Transfer how, const cudaMemcpy3DParms *box);

typedef struct {
  const void *symbol;
  size_t offset, bytes;
  cudaMemcpyKind kind;
} SymbolPart;

// `usual` is the direction in which the call copies if its other end is on the host.
cudaError_t copy_find_symbol(SymbolPart part, cudaMemcpyKind usual, void **address);
