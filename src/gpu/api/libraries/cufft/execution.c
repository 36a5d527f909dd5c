// Executing a cuFFT plan on one card. Two arrays come in, and a task goes out. A callback adds a
// kernel that loads the input into a packed array, or one that stores the output from another.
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

static cufftResult submit_transform(const FftPlan *plan, FftTransform transform) {
  FftTransform inner = between_callbacks(plan, &transform);
  bool fails = call_back(plan, &transform, false) ||
               library_submit(plan->stream, TASK(fft_run, &inner)) ||
               call_back(plan, &transform, true);
  return fails ? CUFFT_EXEC_FAILED : CUFFT_SUCCESS;
}

static cufftResult execute(cufftHandle number, cufftType type, void *input, void *output,
                           int direction) {
  const FftPlan *plan = fft_find_made_plan(number);
  if (!plan) return CUFFT_INVALID_PLAN;
  if (plan->card_count)
    return library_fail(BAD_PLAN, "call `cufftXtExecDescriptor`",
                        "the plan is for several devices");
  FFT_TRY(fft_check_execution(plan, type, direction));
  if (((uintptr_t)input | (uintptr_t)output) % (fft_is_double(plan->shape.type) ? 16 : 8))
    return library_fail(
        BAD_VALUE, "start it at an even element",
        "an array is not aligned as a complex number is, which real ones must be too");
  if (!library_check_card(plan->context, "plan", STATUS(CUFFT_INVALID_DEVICE)))
    return CUFFT_INVALID_DEVICE;
  return submit_transform(plan, (FftTransform){plan->shape, input, output, direction});
}

#define EXECUTE(name, type, From, To, direction, ...)                                              \
  cufftResult name(cufftHandle plan, From *idata, To *odata, ##__VA_ARGS__) {                      \
    LIBRARY_LAYER;                                                                                 \
    return execute(plan, type, idata, odata, direction);                                           \
  }
EXECUTE(cufftExecC2C, CUFFT_C2C, cufftComplex, cufftComplex, direction, int direction)
EXECUTE(cufftExecZ2Z, CUFFT_Z2Z, cufftDoubleComplex, cufftDoubleComplex, direction, int direction)
EXECUTE(cufftExecR2C, CUFFT_R2C, cufftReal, cufftComplex, 0)
EXECUTE(cufftExecD2Z, CUFFT_D2Z, cufftDoubleReal, cufftDoubleComplex, 0)
EXECUTE(cufftExecC2R, CUFFT_C2R, cufftComplex, cufftReal, 0)
EXECUTE(cufftExecZ2D, CUFFT_Z2D, cufftDoubleComplex, cufftDoubleReal, 0)
EXECUTE(cufftXtExec, 0, void, void, direction, int direction)
