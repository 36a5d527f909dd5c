// cuFFT: Fourier transforms of one to three dimensions. Valid C.
#ifndef _CUFFT_H_ // sample helpers test for this spelling
#define _CUFFT_H_

#include "cuComplex.h"
#include "cuda_runtime_api.h"
#include "library_types.h"

#define CUFFT_VER_MAJOR 12
#define CUFFT_VER_MINOR 0
#define CUFFT_VER_PATCH 0
#define CUFFT_VERSION 12000

#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

typedef enum cufftResult_t {
  CUFFT_SUCCESS,
  CUFFT_INVALID_PLAN,
  CUFFT_ALLOC_FAILED,
  CUFFT_INVALID_TYPE,
  CUFFT_INVALID_VALUE,
  CUFFT_INTERNAL_ERROR,
  CUFFT_EXEC_FAILED,
  CUFFT_SETUP_FAILED,
  CUFFT_INVALID_SIZE,
  CUFFT_UNALIGNED_DATA,
  CUFFT_INCOMPLETE_PARAMETER_LIST,
  CUFFT_INVALID_DEVICE,
  CUFFT_PARSE_ERROR,
  CUFFT_NO_WORKSPACE,
  CUFFT_NOT_IMPLEMENTED,
  CUFFT_LICENSE_ERROR,
  CUFFT_NOT_SUPPORTED,
  CUFFT_MISSING_DEPENDENCY,
  CUFFT_NVRTC_FAILURE,
  CUFFT_NVJITLINK_FAILURE,
  CUFFT_NVSHMEM_FAILURE,
} cufftResult_t;
typedef cufftResult_t cufftResult;

typedef enum cufftType_t {
  CUFFT_C2C = 0x29,
  CUFFT_R2C = 0x2a,
  CUFFT_C2R = 0x2c,
  CUFFT_Z2Z = 0x69,
  CUFFT_D2Z = 0x6a,
  CUFFT_Z2D = 0x6c,
} cufftType_t;
typedef cufftType_t cufftType;

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

#ifdef __cplusplus
extern "C" {
#endif

// Each shape of transform has four calls. Its parameters follow the plan, where there is one.
#define __WARPLAB_FFT_SHAPE(shape, ...)                                                            \
  WARPLAB_API cufftResult cufftPlan##shape(cufftHandle *, __VA_ARGS__);                            \
  WARPLAB_API cufftResult cufftMakePlan##shape(cufftHandle, __VA_ARGS__, size_t *);                \
  WARPLAB_API cufftResult cufftEstimate##shape(__VA_ARGS__, size_t *);                             \
  WARPLAB_API cufftResult cufftGetSize##shape(cufftHandle, __VA_ARGS__, size_t *);
__WARPLAB_FFT_SHAPE(1d, int, cufftType, int)
__WARPLAB_FFT_SHAPE(2d, int, int, cufftType)
__WARPLAB_FFT_SHAPE(3d, int, int, int, cufftType)
__WARPLAB_FFT_SHAPE(Many, int, int *, int *, int, int, int *, int, int, cufftType, int)
__WARPLAB_FFT_SHAPE(Many64, int, long long *, long long *, long long, long long, long long *,
                    long long, long long, cufftType, long long)
#undef __WARPLAB_FFT_SHAPE

WARPLAB_API cufftResult cufftCreate(cufftHandle *plan);
WARPLAB_API cufftResult cufftDestroy(cufftHandle plan);
WARPLAB_API cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream);
WARPLAB_API cufftResult cufftGetSize(cufftHandle plan, size_t *workSize);
WARPLAB_API cufftResult cufftSetAutoAllocation(cufftHandle plan, int autoAllocate);
WARPLAB_API cufftResult cufftSetWorkArea(cufftHandle plan, void *workArea);
WARPLAB_API cufftResult cufftGetVersion(int *version);

WARPLAB_API cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *idata, cufftComplex *odata,
                                     int direction);
WARPLAB_API cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *idata,
                                     cufftDoubleComplex *odata, int direction);
WARPLAB_API cufftResult cufftExecR2C(cufftHandle plan, cufftReal *idata, cufftComplex *odata);
WARPLAB_API cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal *idata,
                                     cufftDoubleComplex *odata);
WARPLAB_API cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *idata, cufftReal *odata);
WARPLAB_API cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *idata,
                                     cufftDoubleReal *odata);

#ifdef __cplusplus
}
#endif

#endif
