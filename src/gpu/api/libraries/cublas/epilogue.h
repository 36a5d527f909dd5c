// What cuBLASLt does to a product before it is stored: a bias, an activation or its derivative, and
// the sums that are the bias's gradient.
#pragma once
#include "gpu/api/libraries/cublas/call.h"

// The bits of a cublasLtEpilogue_t that have no name of their own.
enum { EPILOGUE_DRELU = 8, EPILOGUE_BGRAD = 16, EPILOGUE_DGELU = 64, EPILOGUE_AUX = 128 };
enum {
  EPILOGUE_MASKS = CUBLASLT_EPILOGUE_RELU | EPILOGUE_DRELU, // its `aux` has a bit for each element
  EPILOGUE_DERIVES = EPILOGUE_DRELU | EPILOGUE_DGELU,       // it reads `aux`
  EPILOGUE_SUMS = EPILOGUE_BGRAD | CUBLASLT_EPILOGUE_BGRADA | CUBLASLT_EPILOGUE_BGRADB,
};

typedef struct {
  int row, column, rows, columns;
} BlasBlock;

static inline bool blas_transposes(cublasOperation_t operation) {
  return operation == CUBLAS_OP_T || operation == CUBLAS_OP_C;
}

// `sums` holds that block of the product, in the call's own type.
void epilogue_apply(const BlasCall *call, BlasBlock block, BlasArray sums);
// Once all of `D` is stored.
void epilogue_sum_gradient(const BlasCall *call);
