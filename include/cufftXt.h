// cuFFT's plans that take their types as arguments. Valid C.
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include "cufft.h"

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

#ifdef __cplusplus
}
#endif

#endif
