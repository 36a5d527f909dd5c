// One call of cuBLAS, whichever routine it is. An entry point fills in the members that have the
// names of its parameters. The routine's row of routines.c says what arrays they describe, and from
// that the call is checked (submit.c) and run (batch.c).
#pragma once
#include <cublasLt.h>

#include "gpu/api/libraries/scalar.h"

// ARRAY(pointer, its leading dimension or increment)
#define BLAS_ARRAYS(ARRAY)                                                                         \
  ARRAY(A, lda)                                                                                    \
  ARRAY(B, ldb)                                                                                    \
  ARRAY(C, ldc)                                                                                    \
  ARRAY(D, ldd)                                                                                    \
  ARRAY(x, incx)                                                                                   \
  ARRAY(y, incy)                                                                                   \
  ARRAY(aux, ldaux)                                                                                \
  ARRAY(bias, incbias)                                                                             \
  ARRAY(param, incparam)                                                                           \
  ARRAY(pivots, incpivots)                                                                         \
  ARRAY(info, incinfo)                                                                             \
  ARRAY(result, incresult)

#define SLOT_OF(name, step) SLOT_##name,
typedef enum { BLAS_ARRAYS(SLOT_OF) SLOT_COUNT } BlasSlot;
#undef SLOT_OF
#define NAMES_OF(name, step) {#name, #step},
static const char blas_slot_names[SLOT_COUNT][2][12] = {BLAS_ARRAYS(NAMES_OF)};
#undef NAMES_OF

typedef struct {
  const void *pointer;
  int step;
  cudaDataType type;
  long long stride; // from one member of a batch to the next
} BlasArray;

typedef enum {
  KIND_END,
  KIND_op,
  KIND_uplo,
  KIND_side,
  KIND_diag,
  KIND_size,
  KIND_step,
  KIND_scalar,
  KIND_real,
  KIND_in,
  KIND_out,
  KIND_reals,
  KIND_ins,
  KIND_outs,
  // The host's BLAS takes none of the rest.
  KIND_stride,
  KIND_count,
  KIND_type,
  KIND_compute,
  KIND_algo,
  KIND_any_in,
  KIND_any_out,
  KIND_ints,
  KIND_int_in,
} BlasKind; // as in include/warplab/blas/parameters.h

typedef struct {
  char name[12];
  uint16_t kind, offset; // in a BlasCall
} BlasParameter;

// An entry point. It has no pointers, which every program would have to relocate as it starts.
typedef struct {
  char routine[8]; // as "gemm"
  char symbol[8];  // in the host's BLAS, as "Sgemm"
  cudaDataType type;
  BlasParameter parameters[24];
} BlasEntry;

#define MEMBERS_OF(name, step)                                                                     \
  const void *name;                                                                                \
  int step;                                                                                        \
  cudaDataType name##type;                                                                         \
  long long stride##name;

typedef struct {
  const BlasEntry *entry;
  const struct BlasRoutine *routine;
  cudaDataType type; // of the arithmetic on the host
  cublasOperation_t trans, transa, transb;
  cublasFillMode_t uplo;
  cublasSideMode_t side;
  cublasDiagType_t diag;
  int m, n, k, kl, ku, nrhs, batchCount;
  cublasComputeType_t computeType;
  cublasGemmAlgo_t algo;
  cublasMath_t math;
  cublasLtEpilogue_t epilogue;
  bool rounds_to_tf32, has_device_scalars;
  uint32_t listed_slots; // a bit for each whose pointer leads to a pointer for each of the batch
  int *host_info;
  TaskRun *run; // while it computes, unless it is one of a batch
  union {
    LibraryScalar scalars[4];
    struct {
      LibraryScalar alpha, beta, c, s;
    };
  };
  union {
    BlasArray arrays[SLOT_COUNT];
    struct {
      BLAS_ARRAYS(MEMBERS_OF)
    };
  };
} BlasCall;
#undef MEMBERS_OF

typedef enum {
  FORM_NONE,
  FORM_VECTOR, // with an increment
  FORM_MATRIX, // with a leading dimension
  FORM_PLAIN,  // with neither
  FORM_NUMBER, // plain, and where the pointer mode says
} BlasForm;

typedef enum {
  USE_READ,
  USE_WRITE,
  USE_UPDATE,
  USE_BLEND,         // written, and read unless beta is 0
  USE_READ_BY_ALPHA, // read unless alpha is 0
  USE_READ_BY_BETA,
} BlasUse;

typedef struct {
  BlasForm form;
  BlasSlot slot;
  BlasUse use;
  int64_t rows, columns;
  ArrayBand band;
} BlasOperand;

typedef struct {
  double multiply_adds;
  BlasOperand operands[6]; // up to the first of FORM_NONE
} BlasShape;

#define FOR_EACH_OPERAND(operand, shape)                                                           \
  for (const BlasOperand *operand = (shape)->operands;                                             \
       operand < (shape)->operands + COUNT_OF((shape)->operands) && operand->form; operand++)

// Does one member of a batch. Its pointers are the host's, and NULL where nothing is to be read.
typedef void BlasCompute(BlasCall *member);

typedef struct BlasRoutine {
  char names[24]; // with spaces around each
  int level;
  double efficiency; // as in a LibraryCost
  BlasShape (*shape)(const BlasCall *call);
  BlasCompute *compute;
  cublasStatus_t (*check)(BlasCall *call); // what only this one needs, or NULL
} BlasRoutine;

#define INVALID STATUS(CUBLAS_STATUS_INVALID_VALUE)
#define UNSUPPORTED STATUS(CUBLAS_STATUS_NOT_SUPPORTED)
#define BLAS_TRY(step)                                                                             \
  do {                                                                                             \
    cublasStatus_t step_status = (step);                                                           \
    if (step_status) return step_status;                                                           \
  } while (0)
