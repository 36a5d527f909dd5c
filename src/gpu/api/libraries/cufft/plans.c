// Making cuFFT's plans: sizes and layouts come in, are checked, and go out as a plan.
#include "gpu/api/libraries/cufft/plan.h"

static HandleTable plans = {.noun = "plan"};

// The arguments of cufftPlanMany, of which those of the other plans are cases.
typedef struct {
  int rank;
  const void *sizes, *embeds[2]; // of `int_bytes` each
  int64_t strides[2], distances[2];
  cufftType type;
  int64_t batch;
  uint32_t int_bytes;
} FftRequest;

#define BAD_SIZE STATUS(CUFFT_INVALID_SIZE)

static cufftResult read_layout(const FftRequest *request, int side, FftShape *shape) {
  static const char *const names[] = {"input", "output"};
  if (request->strides[side] < 1 || request->distances[side] < 1)
    return library_fail(BAD_VALUE, "for packed arrays, pass NULL for `inembed` and `onembed`",
                        "the stride or the distance of the %s is too small", names[side]);
  int64_t stride = request->strides[side];
  shape->strides[side][0] = request->distances[side];
  for (int i = request->rank - 1, axis = FFT_LAST_AXIS; i >= 0; i--, axis--) {
    int64_t room = index_at(request->embeds[side], request->int_bytes, (uint64_t)i);
    shape->strides[side][axis] = stride;
    if (i && (room < 1 || __builtin_mul_overflow(stride, room, &stride)))
      return library_fail(BAD_VALUE, "`inembed` and `onembed` are the sizes of the whole arrays",
                          "dimension %d of the %s has a size of %lld", i, names[side],
                          (long long)room);
  }
  return CUFFT_SUCCESS;
}

// No sum of its extents times their strides overflows.
static bool is_addressable(const FftShape *shape) {
  double packed = 1, most = 0x1p56;
  for (int axis = 0; axis < FFT_AXES; axis++) {
    packed *= (double)shape->extents[axis];
    for (int side = 0; side < 2; side++)
      if ((double)shape->extents[axis] * (double)shape->strides[side][axis] > most) return false;
  }
  return packed < most;
}

static cufftResult read_request(FftRequest request, FftShape *shape) {
  enum { LONGEST = 1 << 29 };
  cufftType single =
      fft_is_double(request.type) ? request.type - (CUFFT_Z2Z - CUFFT_C2C) : request.type;
  if (single != CUFFT_C2C && single != CUFFT_R2C && single != CUFFT_C2R)
    return library_fail(STATUS(CUFFT_INVALID_TYPE), "check the order of the arguments",
                        "%u is no type of transform", request.type);
  if (request.rank < 1 || request.rank > 3 || !request.sizes)
    return library_fail(BAD_VALUE, NULL, "it needs 1 to 3 sizes, and the rank is %d", request.rank);
  if (request.batch < 1)
    return library_fail(BAD_SIZE, "a single transform is a batch of 1", "`batch` is %lld",
                        (long long)request.batch);
  memset(shape, 0, sizeof *shape);
  shape->extents[0] = request.batch;
  for (int axis = 1, i = request.rank - FFT_LAST_AXIS; axis < FFT_AXES; axis++, i++) {
    shape->extents[axis] = i < 0 ? 1 : index_at(request.sizes, request.int_bytes, (uint64_t)i);
    if (shape->extents[axis] < 1)
      return library_fail(BAD_SIZE, NULL, "a size is %lld", (long long)shape->extents[axis]);
    if (shape->extents[axis] > LONGEST)
      return library_refuse(CUFFT_NOT_SUPPORTED, "a transform of over 2^29 points");
  }
  shape->has_strides = request.embeds[0] && request.embeds[1];
  for (int side = 0; side < 2 && shape->has_strides; side++) {
    cufftResult result = read_layout(&request, side, shape);
    if (result) return result;
  }
  if (!is_addressable(shape)) return library_fail(BAD_SIZE, NULL, "the arrays are too large");
  shape->type = request.type;
  return CUFFT_SUCCESS;
}

FftPlan *fft_find_plan(cufftHandle number) {
  FftPlan *plan = number > 0 && (size_t)number <= plans.objects.count
                      ? (FftPlan *)plans.objects.items[number - 1]
                      : NULL;
  return library_check_handle(&plans, plan, BAD_PLAN) ? plan : NULL;
}

FftPlan *fft_find_made_plan(cufftHandle number) {
  FftPlan *plan = fft_find_plan(number);
  if (!plan || plan->shape.type) return plan;
  library_fail(BAD_PLAN, "after `cufftCreate`, call `cufftMakePlan1d` or one of its like",
               "the plan has no sizes yet");
  return NULL;
}

static cufftResult fail_null_result(void) {
  return library_fail(BAD_VALUE, NULL, "the pointer for the result is null");
}

static cufftResult create_plan(cufftHandle *number, const FftRequest *request) {
  FftShape shape = {0};
  if (!number) return fail_null_result();
  cufftResult result = request ? read_request(*request, &shape) : CUFFT_SUCCESS;
  if (result) return result;
  FftPlan *plan = handle_create(&plans, sizeof *plan);
  *plan = (FftPlan){plan->handle, runtime.context, .shape = shape};
  *number = (cufftHandle)plan->handle.id + 1;
  return CUFFT_SUCCESS;
}

// The transform needs no room on the device.
static cufftResult measure(FftRequest request, FftPlan *plan, size_t *work_bytes) {
  if (!work_bytes) return fail_null_result();
  for (int i = 0; !i || (plan && i < plan->card_count); i++) work_bytes[i] = 0;
  return read_request(request, plan ? &plan->shape : &(FftShape){0});
}

#define SHAPE(name, request, ...)                                                                  \
  cufftResult cufftPlan##name(cufftHandle *number, __VA_ARGS__) {                                  \
    API_QUERY;                                                                                     \
    return create_plan(number, &(request));                                                        \
  }                                                                                                \
  cufftResult cufftMakePlan##name(cufftHandle number, __VA_ARGS__, size_t *work_bytes) {           \
    API_QUERY;                                                                                     \
    FftPlan *plan = fft_find_plan(number);                                                         \
    return plan ? measure(request, plan, work_bytes) : CUFFT_INVALID_PLAN;                         \
  }                                                                                                \
  cufftResult cufftGetSize##name(cufftHandle number, __VA_ARGS__, size_t *work_bytes) {            \
    API_QUERY;                                                                                     \
    return fft_find_plan(number) ? measure(request, NULL, work_bytes) : CUFFT_INVALID_PLAN;        \
  }                                                                                                \
  cufftResult cufftEstimate##name(__VA_ARGS__, size_t *work_bytes) {                               \
    API_QUERY;                                                                                     \
    return measure(request, NULL, work_bytes);                                                     \
  }
#define PACKED(count, ...)                                                                         \
  ((FftRequest){COUNT_OF(((int[]){__VA_ARGS__})), (int[]){__VA_ARGS__}, .type = type,              \
                .batch = (count), .int_bytes = sizeof(int)})
#define MANY                                                                                       \
  ((FftRequest){rank,                                                                              \
                sizes,                                                                             \
                {inembed, onembed},                                                                \
                {istride, ostride},                                                                \
                {idist, odist},                                                                    \
                type,                                                                              \
                batch,                                                                             \
                sizeof *sizes})
#define MANY_PARAMETERS(Int)                                                                       \
  int rank, Int *sizes, Int *inembed, Int istride, Int idist, Int *onembed, Int ostride,           \
      Int odist, cufftType type, Int batch

SHAPE(1d, PACKED(batch, nx), int nx, cufftType type, int batch)
SHAPE(2d, PACKED(1, nx, ny), int nx, int ny, cufftType type)
SHAPE(3d, PACKED(1, nx, ny, nz), int nx, int ny, int nz, cufftType type)
SHAPE(Many, MANY, MANY_PARAMETERS(int))
SHAPE(Many64, MANY, MANY_PARAMETERS(long long))

cufftResult cufftXtMakePlanMany(cufftHandle number, int rank, long long *sizes, long long *inembed,
                                long long istride, long long idist, cudaDataType inputtype,
                                long long *onembed, long long ostride, long long odist,
                                cudaDataType outputtype, long long batch, size_t *workSize,
                                cudaDataType executiontype) {
  API_QUERY;
  bool is_double = executiontype == CUDA_C_64F;
  if (!is_double && executiontype != CUDA_C_32F)
    return library_refuse(CUFFT_NOT_SUPPORTED, "transforms in other types than float and double");
  cudaDataType real = is_double ? CUDA_R_64F : CUDA_R_32F;
  cufftType type = inputtype == real ? CUFFT_R2C : outputtype == real ? CUFFT_C2R : CUFFT_C2C;
  if (is_double) type += CUFFT_Z2Z - CUFFT_C2C;
  FftPlan *plan = fft_find_plan(number);
  return plan ? measure(MANY, plan, workSize) : CUFFT_INVALID_PLAN;
}

cufftResult cufftCreate(cufftHandle *plan) {
  API_QUERY;
  return create_plan(plan, NULL);
}

// It frees device memory, and so waits for the device.
cufftResult cufftDestroy(cufftHandle number) {
  LIBRARY_LAYER;
  FftPlan *plan = fft_find_plan(number);
  if (!plan) return CUFFT_INVALID_PLAN;
  for (int side = 0; side < 2; side++)
    if (plan->callbacks[side].packed) cudaFree(plan->callbacks[side].packed);
  handle_destroy(&plans, &plan->handle);
  runtime_wait(WAIT_FOR_DEVICE, 0);
  return CUFFT_SUCCESS;
}

cufftResult cufftSetStream(cufftHandle number, cudaStream_t stream) {
  API_QUERY;
  FftPlan *plan = fft_find_plan(number);
  if (plan) plan->stream = stream;
  return plan ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftGetSize(cufftHandle plan, size_t *workSize) {
  API_QUERY;
  if (!workSize) return fail_null_result();
  *workSize = 0;
  return fft_find_plan(plan) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int autoAllocate) {
  API_QUERY;
  (void)autoAllocate;
  return fft_find_plan(plan) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetWorkArea(cufftHandle plan, void *workArea) {
  API_QUERY;
  (void)workArea;
  return fft_find_plan(plan) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftGetVersion(int *version) {
  API_QUERY;
  if (!version) return fail_null_result();
  *version = CUFFT_VERSION;
  return CUFFT_SUCCESS;
}

static const char *type_name(cufftType type) {
  static const char *const names[2][3] = {{"C2C", "R2C", "C2R"}, {"Z2Z", "D2Z", "Z2D"}};
  return names[fft_is_double(type)][fft_is_real(type, false) + 2 * fft_is_real(type, true)];
}

cufftResult fft_check_execution(const FftPlan *plan, cufftType type, int direction) {
  cufftType planned = plan->shape.type;
  if (type && type != planned)
    return library_fail(
        STATUS(CUFFT_EXEC_FAILED),
        "each type needs its own plan, so a real transform and its inverse need two",
        "the plan was made for CUFFT_%s", type_name(planned));
  bool is_complex = !fft_is_real(planned, false) && !fft_is_real(planned, true);
  if (is_complex && direction != CUFFT_FORWARD && direction != CUFFT_INVERSE)
    return library_fail(BAD_VALUE, NULL,
                        "`direction` is %d, and must be CUFFT_FORWARD or CUFFT_INVERSE", direction);
  return CUFFT_SUCCESS;
}
