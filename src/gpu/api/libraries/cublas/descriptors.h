// cuBLASLt's descriptors: plain structs, in which attributes are stored and from which they are
// read.
#pragma once
#include "gpu/api/libraries/cublas/call.h"

// Each starts with a number that says what it is, until it is destroyed.
typedef enum { LT_LAYOUT = 0x4c61796f, LT_OPERATION, LT_PREFERENCE } LtKind;

typedef struct {
  LtKind kind;
  cudaDataType type;
  cublasLtOrder_t order;
  int32_t batch_count;
  uint64_t rows, columns;
  int64_t step, stride;
} LtLayout;

typedef struct {
  LtKind kind;
  cublasComputeType_t compute;
  cudaDataType scale_type;
  cublasLtPointerMode_t pointer_mode;
  cublasOperation_t transa, transb;
  cublasLtEpilogue_t epilogue;
  int32_t bias_type, aux_type; // -1 for that of D
  int32_t multiprocessors;
  const void *bias, *aux;
  int64_t bias_stride, aux_step, aux_stride;
} LtOperation;

// `name` is the parameter's.
cublasStatus_t lt_check(const void *descriptor, LtKind kind, const char *name);
