// The kernels that call a cuFFT plan's callbacks. They are compiled into the program that sets one,
// and the library launches them before and after the transform.
#pragma once

// What such a kernel is given. Element i of `packed` belongs to that of the program's `array` whose
// coordinates, by `extents`, are the digits of i.
typedef struct {
  void *callback, *info, *array, *packed;
  size_t count, extents[4], strides[4];
} __cufftWarplabPass;

#ifdef __cplusplus
extern "C"
#endif
    WARPLAB_API cufftResult
    __cufftWarplabSetCallback(cufftHandle plan, void **callback, cufftXtCallbackType type,
                              void **info, const void *kernel);

#if defined(__CUDACC__) || defined(__CUDA__)
template <class Element, bool stores> __global__ void cufftCallbacks(__cufftWarplabPass pass) {
  size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x, rest = i, offset = 0;
  if (i >= pass.count) return;
#pragma unroll
  for (int axis = 3; axis >= 0; axis--) {
    offset += rest % pass.extents[axis] * pass.strides[axis];
    rest /= pass.extents[axis];
  }
  Element *element = (Element *)pass.packed + i;
  if (stores)
    ((void (*)(void *, size_t, Element, void *, void *))pass.callback)(pass.array, offset, *element,
                                                                       pass.info, nullptr);
  else
    *element = ((Element(*)(void *, size_t, void *, void *))pass.callback)(pass.array, offset,
                                                                           pass.info, nullptr);
}

// A template, so that only a file that calls it holds the kernels.
template <bool stores = true>
cufftResult cufftXtSetCallback(cufftHandle plan, void **callback, cufftXtCallbackType type,
                               void **info) __attribute__((always_inline, nodebug));
template <bool stores>
inline cufftResult cufftXtSetCallback(cufftHandle plan, void **callback, cufftXtCallbackType type,
                                      void **info) {
  void (*kernels[])(__cufftWarplabPass) = {
      cufftCallbacks<cufftComplex, !stores>, cufftCallbacks<cufftDoubleComplex, !stores>,
      cufftCallbacks<cufftReal, !stores>,    cufftCallbacks<cufftDoubleReal, !stores>,
      cufftCallbacks<cufftComplex, stores>,  cufftCallbacks<cufftDoubleComplex, stores>,
      cufftCallbacks<cufftReal, stores>,     cufftCallbacks<cufftDoubleReal, stores>};
  return __cufftWarplabSetCallback(plan, callback, type, info,
                                   (const void *)kernels[(unsigned)type % CUFFT_CB_UNDEFINED]);
}
#endif
