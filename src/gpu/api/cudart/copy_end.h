// The ends of a copy in which an array takes part, and how they become pitched pointers.
#pragma once
#include "gpu/api/cudart/array.h"

// A place in an array, or other memory.
typedef struct {
  bool is_array;
  const Array *array;
  cudaPos at; // x is in bytes
  cudaPitchedPtr memory;
} ArrayCopyEnd;

cudaError_t copy_ends_check(ArrayCopyEnd to, ArrayCopyEnd from, cudaMemcpyKind kind);
// `box` is in bytes. Afterwards the end is plain memory.
cudaError_t copy_end_unfold(ArrayCopyEnd *end, cudaExtent box, const char *help);
// Turns the arrays of a copy into pitched pointers, and its elements into bytes.
cudaError_t copy_box_unfold(cudaMemcpy3DParms *box);
