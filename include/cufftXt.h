// cuFFT's plans that take their types as arguments, call back, or span several cards. Valid C.
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include "cudalibxt.h"
#include "cufft.h"

typedef enum cufftXtSubFormat_t {
  CUFFT_XT_FORMAT_INPUT,
  CUFFT_XT_FORMAT_OUTPUT,
  CUFFT_XT_FORMAT_INPLACE,
  CUFFT_XT_FORMAT_INPLACE_SHUFFLED,
} cufftXtSubFormat;

typedef enum cufftXtCopyType_t {
  CUFFT_COPY_HOST_TO_DEVICE,
  CUFFT_COPY_DEVICE_TO_HOST,
  CUFFT_COPY_DEVICE_TO_DEVICE,
} cufftXtCopyType;

typedef enum cufftXtCallbackType_t {
  CUFFT_CB_LD_COMPLEX,
  CUFFT_CB_LD_COMPLEX_DOUBLE,
  CUFFT_CB_LD_REAL,
  CUFFT_CB_LD_REAL_DOUBLE,
  CUFFT_CB_ST_COMPLEX,
  CUFFT_CB_ST_COMPLEX_DOUBLE,
  CUFFT_CB_ST_REAL,
  CUFFT_CB_ST_REAL_DOUBLE,
  CUFFT_CB_UNDEFINED,
} cufftXtCallbackType;

// They take the array, an element's offset in it, a store's value, the pointer that was set with
// the callback, and shared memory, of which there is none.
#define __WARPLAB_FFT_CALLBACKS(letter, Element)                                                   \
  typedef Element (*cufftCallbackLoad##letter)(void *, size_t, void *, void *);                    \
  typedef void (*cufftCallbackStore##letter)(void *, size_t, Element, void *, void *);
__WARPLAB_FFT_CALLBACKS(C, cufftComplex)
__WARPLAB_FFT_CALLBACKS(Z, cufftDoubleComplex)
__WARPLAB_FFT_CALLBACKS(R, cufftReal)
__WARPLAB_FFT_CALLBACKS(D, cufftDoubleReal)
#undef __WARPLAB_FFT_CALLBACKS

#include "warplab/fft_callbacks.h"

#ifdef __cplusplus
extern "C" {
#endif

WARPLAB_API cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long *sizes,
                                            long long *inembed, long long istride, long long idist,
                                            cudaDataType inputtype, long long *onembed,
                                            long long ostride, long long odist,
                                            cudaDataType outputtype, long long batch,
                                            size_t *workSize, cudaDataType executiontype);
WARPLAB_API cufftResult cufftXtExec(cufftHandle plan, void *input, void *output, int direction);
WARPLAB_API cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType type);

WARPLAB_API cufftResult cufftXtSetGPUs(cufftHandle plan, int count, int *devices);
WARPLAB_API cufftResult cufftXtMalloc(cufftHandle plan, cudaLibXtDesc **descriptor,
                                      cufftXtSubFormat format);
WARPLAB_API cufftResult cufftXtFree(cudaLibXtDesc *descriptor);
WARPLAB_API cufftResult cufftXtMemcpy(cufftHandle plan, void *to, void *from, cufftXtCopyType kind);
WARPLAB_API cufftResult cufftXtExecDescriptor(cufftHandle, cudaLibXtDesc *, cudaLibXtDesc *, int);
WARPLAB_API cufftResult cufftXtExecDescriptorC2C(cufftHandle, cudaLibXtDesc *, cudaLibXtDesc *,
                                                 int);
WARPLAB_API cufftResult cufftXtExecDescriptorZ2Z(cufftHandle, cudaLibXtDesc *, cudaLibXtDesc *,
                                                 int);

#ifdef __cplusplus
}
#endif

#endif
