// cuBLAS's helpers that copy a vector or a matrix between host and device. Each is one copy.
#include "gpu/api/cudart/resolve.h"
#include "gpu/api/cudart/transfer.h"
#include "gpu/api/libraries/cublas/call.h"

static cublasStatus_t copy_matrix(int rows, int columns, int element_bytes, const void *from,
                                  int from_step, void *to, int to_step, cudaMemcpyKind kind,
                                  TransferMode mode, cudaStream_t stream) {
  if (rows < 0 || columns < 0 || element_bytes <= 0 || from_step <= 0 || to_step <= 0)
    return library_fail(INVALID,
                        "the number of elements comes first, then the size of one; increments and "
                        "leading dimensions are in elements, and at least 1",
                        "a size, an increment or a leading dimension is too small");
  if (columns > 1 && (from_step < rows || to_step < rows))
    return library_fail(STATUS(CUBLAS_STATUS_MAPPING_ERROR),
                        "cuBLAS stores matrices column by column, so a leading dimension is at "
                        "least the number of rows",
                        "the leading dimensions are %d and %d, but there are %d rows", from_step,
                        to_step, rows);
  uint64_t bytes = (uint64_t)element_bytes;
  Extent extent = {(uint64_t)rows * bytes, (uint64_t)columns, 1};
  if (from_step == rows && to_step == rows) extent = (Extent){extent_bytes(extent), 1, 1};
  Transfer copy = {.to = {(uintptr_t)to,
                          extent.rows > 1 ? (uint64_t)to_step * bytes : extent.row_bytes,
                          .extent = extent},
                   .from = {.address = (uintptr_t)from,
                            extent.rows > 1 ? (uint64_t)from_step * bytes : extent.row_bytes},
                   .stream = stream,
                   .mode = mode};
  if (runtime_admit() || transfer_copy(copy, kind)) return CUBLAS_STATUS_MAPPING_ERROR;
  // Only the Async forms are documented to return before the data has arrived.
  Stream *own = NULL;
  bool fails = mode == TRANSFER_BLOCKING &&
               (stream_resolve(stream, &own) || runtime_wait(WAIT_FOR_STREAM, stream_advance(own)));
  return fails ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

// A vector is a matrix of one row.
#define COPY(name, rows, kind, mode, stream, ...)                                                  \
  cublasStatus_t name(__VA_ARGS__) {                                                               \
    API_QUERY;                                                                                     \
    return copy_matrix(rows, n, bytes, from, from_step, to, to_step, kind, mode, stream);          \
  }
#define BOTH_FORMS(name, rows, kind, ...)                                                          \
  COPY(name, rows, kind, TRANSFER_BLOCKING, NULL, __VA_ARGS__)                                     \
  COPY(name##Async, rows, kind, TRANSFER_ASYNC, stream, __VA_ARGS__, cudaStream_t stream)
#define ENDS int n, int bytes, const void *from, int from_step, void *to, int to_step
BOTH_FORMS(cublasSetVector, 1, cudaMemcpyHostToDevice, ENDS)
BOTH_FORMS(cublasGetVector, 1, cudaMemcpyDeviceToHost, ENDS)
BOTH_FORMS(cublasSetMatrix, m, cudaMemcpyHostToDevice, int m, ENDS)
BOTH_FORMS(cublasGetMatrix, m, cudaMemcpyDeviceToHost, int m, ENDS)
