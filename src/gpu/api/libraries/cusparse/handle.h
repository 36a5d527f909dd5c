// cuSPARSE's handles and descriptors: the pointers that a program passes come in, and what they
// describe goes out.
#pragma once
#include "gpu/api/libraries/cusparse/matrices.h"

struct cusparseContext {
  Handle handle;
  const Context *context;
  cudaStream_t stream;
  cusparsePointerMode_t pointer_mode;
};

cusparseStatus_t sparse_check_handle(cusparseHandle_t handle);
cusparseStatus_t sparse_submit(cusparseHandle_t handle, Task task, bool waits);
// Answers a ..._bufferSize call.
cusparseStatus_t sparse_tell_buffer(size_t *bytes);

cusparseStatus_t sparse_resolve(cusparseConstSpMatDescr_t descriptor, SparseMatrix **matrix);
cusparseStatus_t dense_resolve(const void *descriptor, bool is_vector, DenseMatrix **matrix);
// A matrix of the older calls, in CSR. It has all but its sizes and its arrays.
cusparseStatus_t sparse_resolve_older(cusparseMatDescr_t descriptor, cudaDataType type,
                                      SparseMatrix *matrix);

// What a cusparseSpSVDescr_t or a csrilu02Info_t remembers.
typedef struct {
  bool is_done;
  int zero_pivot; // its row, or -1
} SparseAnalysis;

cusparseStatus_t sparse_resolve_analysis(const void *descriptor, SparseAnalysis **analysis);

// X(the letter in an older call's name, its type, C's type)
#define SPARSE_OLDER_TYPES(X)                                                                      \
  X(S, CUDA_R_32F, float)                                                                          \
  X(D, CUDA_R_64F, double)                                                                         \
  X(C, CUDA_C_32F, cuComplex)                                                                      \
  X(Z, CUDA_C_64F, cuDoubleComplex)
