// cuFFT's callbacks. A transform comes in. Out go a kernel that loads its input into a packed
// array, its task, and a kernel that stores its output from another.
#include "gpu/api/libraries/cufft/plan.h"

static size_t elements_of(const FftSide *side) {
  size_t count = 1;
  for (int axis = 0; axis < FFT_AXES; axis++) count *= (size_t)side->extents[axis];
  return count;
}

// NULL if the call has failed.
static FftCallback *find_callback(FftPlan *plan, cufftXtCallbackType type) {
  bool stores = type >= CUFFT_CB_ST_COMPLEX;
  cufftXtCallbackType fitting = (stores ? CUFFT_CB_ST_COMPLEX : CUFFT_CB_LD_COMPLEX) +
                                2U * fft_is_real(plan->shape.type, stores) +
                                fft_is_double(plan->shape.type);
  if (type == fitting) return &plan->callbacks[stores];
  library_fail(STATUS(CUFFT_INVALID_TYPE),
               "a load returns an element of the plan's input, and a store takes one of its output",
               "the type of the callback does not fit that of the plan");
  return NULL;
}

cufftResult __cufftWarplabSetCallback(cufftHandle number, void **function, cufftXtCallbackType type,
                                      void **info, const void *kernel) {
  LIBRARY_LAYER;
  runtime.platform->call.name = "cufftXtSetCallback";
  FftPlan *plan = fft_find_made_plan(number);
  if (!plan) return CUFFT_INVALID_PLAN;
  if (plan->card_count)
    return library_refuse(CUFFT_NOT_SUPPORTED, "callbacks in a plan for several GPUs");
  FftCallback *callback = find_callback(plan, type);
  if (!callback) return CUFFT_INVALID_TYPE;
  if (!function || !*function) return library_fail(BAD_VALUE, NULL, "the callback is null");
  FftSide side = fft_side(&(FftTransform){.shape = plan->shape}, callback != plan->callbacks);
  void *packed = callback->packed;
  if (!packed && cudaMalloc(&packed, elements_of(&side) * fft_element_bytes(&side)))
    return CUFFT_ALLOC_FAILED;
  *callback = (FftCallback){kernel, *function, info ? *info : NULL, packed};
  return CUFFT_SUCCESS;
}

cufftResult cufftXtClearCallback(cufftHandle number, cufftXtCallbackType type) {
  LIBRARY_LAYER;
  FftPlan *plan = fft_find_made_plan(number);
  if (!plan) return CUFFT_INVALID_PLAN;
  FftCallback *callback = find_callback(plan, type);
  if (!callback) return CUFFT_INVALID_TYPE;
  cudaFree(callback->packed);
  *callback = (FftCallback){0};
  return CUFFT_SUCCESS;
}

static cudaError_t call_back(const FftPlan *plan, const FftTransform *transform, bool stores) {
  enum { THREADS = 256 };
  const FftCallback *callback = &plan->callbacks[stores];
  if (!callback->kernel) return cudaSuccess;
  FftSide side = fft_side(transform, stores);
  __cufftWarplabPass pass = {callback->function, callback->info,
                             stores ? transform->output : transform->input, callback->packed,
                             .count = elements_of(&side)};
  memcpy(pass.extents, side.extents, sizeof pass.extents);
  memcpy(pass.strides, side.strides, sizeof pass.strides);
  dim3 grid = {(unsigned)((pass.count + THREADS - 1) / THREADS), 1, 1};
  return cudaLaunchKernel(callback->kernel, grid, (dim3){THREADS, 1, 1}, (void *[]){&pass}, 0,
                          plan->stream);
}

// Its strides are spelled out, since rows in place keep their padding though one side has moved.
static FftTransform between_callbacks(const FftPlan *plan, const FftTransform *transform) {
  FftTransform inner = *transform, packed = {transform->shape, .output = &inner};
  packed.shape.has_strides = false;
  inner.shape.has_strides = true;
  for (int stores = 0; stores < 2; stores++) {
    void *array = plan->callbacks[stores].packed;
    FftSide side = fft_side(array ? &packed : transform, stores);
    memcpy(inner.shape.strides[stores], side.strides, sizeof side.strides);
    if (array) *(stores ? &inner.output : &inner.input) = array;
  }
  return inner;
}

cufftResult fft_submit(const FftPlan *plan, FftTransform transform) {
  FftTransform inner = between_callbacks(plan, &transform);
  bool fails = call_back(plan, &transform, false) ||
               library_submit(plan->stream, TASK(fft_run, &inner)) ||
               call_back(plan, &transform, true);
  return fails ? CUFFT_EXEC_FAILED : CUFFT_SUCCESS;
}
