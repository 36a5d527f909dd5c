// cuFFT's plans for several cards. An array comes in as a piece on each; it is gathered on the
// first, transformed there, and dealt out again. The host waits for each call.
#include "gpu/api/libraries/cufft/plan.h"

typedef struct {
  Handle handle;
  cudaLibXtDesc outer; // what the program knows it by
  cudaXtDesc pieces;
} SpreadArray;

static HandleTable spread_arrays = {.noun = "descriptor"};

// NULL if the call has failed with CUFFT_INVALID_VALUE.
static SpreadArray *find_spread(const cudaLibXtDesc *descriptor) {
  SpreadArray *array = (SpreadArray *)((uintptr_t)descriptor - offsetof(SpreadArray, outer));
  return library_check_handle(&spread_arrays, array, BAD_VALUE) ? array : NULL;
}

// NOLINTNEXTLINE(readability-non-const-parameter): NVIDIA's signature
cufftResult cufftXtSetGPUs(cufftHandle number, int count, int *cards) {
  API_QUERY;
  FftPlan *plan = fft_find_plan(number);
  if (!plan) return CUFFT_INVALID_PLAN;
  if (plan->shape.type)
    return library_fail(BAD_PLAN, "call it between `cufftCreate` and `cufftMakePlan1d` or its like",
                        "the plan has its sizes already");
  if (count < 2 || count > MOST_CARDS || !cards)
    return library_fail(BAD_VALUE, NULL, "it needs 2 to %d devices, and got %d", MOST_CARDS, count);
  for (int i = 0; i < count; i++)
    if (check_device(cards[i])) return CUFFT_INVALID_DEVICE;
  memcpy(plan->cards, cards, (size_t)count * sizeof *cards);
  plan->card_count = count;
  return CUFFT_SUCCESS;
}

static cufftResult find_spread_plan(cufftHandle number, const FftPlan **plan) {
  if (!(*plan = fft_find_made_plan(number))) return CUFFT_INVALID_PLAN;
  if (!(*plan)->card_count)
    return library_fail(BAD_PLAN, "call `cufftXtSetGPUs` before the plan gets its sizes",
                        "the plan is for one device");
  const FftShape *shape = &(*plan)->shape;
  if (fft_is_real(shape->type, false) || fft_is_real(shape->type, true) || shape->has_strides)
    return library_refuse(CUFFT_NOT_SUPPORTED, "real or strided transforms on several GPUs");
  return CUFFT_SUCCESS;
}

// A card's share of the whole array: `width` bytes from `start`, in each of `rows` rows.
typedef struct {
  size_t start, width, pitch, rows;
} FftShare;

static int outermost_axis(const FftShape *shape) {
  int axis = 0;
  while (axis < FFT_LAST_AXIS && shape->extents[axis] == 1) axis++;
  return axis;
}

// The cards divide the outermost axis, or the next one once a transform has shuffled the array.
static FftShare share_of(const FftPlan *plan, int card, bool is_shuffled) {
  const int64_t *extents = plan->shape.extents;
  int axis = outermost_axis(&plan->shape);
  size_t rows = 1, bytes = fft_is_double(plan->shape.type) ? 16 : 8;
  if (is_shuffled && axis && axis < FFT_LAST_AXIS) rows = (size_t)extents[axis++];
  for (int inner = axis + 1; inner < FFT_AXES; inner++) bytes *= (size_t)extents[inner];
  int64_t each = extents[axis] / plan->card_count, rest = extents[axis] % plan->card_count;
  return (FftShare){(size_t)(card * each + (card < rest ? card : rest)) * bytes,
                    (size_t)(each + (card < rest)) * bytes, (size_t)extents[axis] * bytes, rows};
}

static size_t bytes_of_share(const FftPlan *plan, int card, bool is_shuffled) {
  FftShare share = share_of(plan, card, is_shuffled);
  return share.width * share.rows;
}

static void free_spread(SpreadArray *array) {
  for (int i = 0; i < array->pieces.nGPUs; i++) cudaFree(array->pieces.data[i]);
  handle_destroy(&spread_arrays, &array->handle);
}

cufftResult cufftXtMalloc(cufftHandle number, cudaLibXtDesc **result, cufftXtSubFormat format) {
  LIBRARY_LAYER;
  const FftPlan *plan = NULL;
  FFT_TRY(find_spread_plan(number, &plan));
  if (!result || format > CUFFT_XT_FORMAT_INPLACE_SHUFFLED)
    return library_fail(BAD_VALUE, NULL, "the pointer for the result is null, or no such format");
  SpreadArray *array = handle_create(&spread_arrays, sizeof *array);
  *array = (SpreadArray){array->handle,
                         {.descriptor = &array->pieces, .subFormat = (int)format},
                         .pieces.nGPUs = plan->card_count};
  for (int i = 0; i < plan->card_count; i++) {
    size_t natural = bytes_of_share(plan, i, false), shuffled = bytes_of_share(plan, i, true);
    array->pieces.size[i] = natural > shuffled ? natural : shuffled;
    if (cudaSetDevice(array->pieces.GPUs[i] = plan->cards[i]) ||
        cudaMalloc(&array->pieces.data[i], array->pieces.size[i])) {
      free_spread(array);
      return CUFFT_ALLOC_FAILED;
    }
  }
  *result = &array->outer;
  return CUFFT_SUCCESS;
}

cufftResult cufftXtFree(cudaLibXtDesc *descriptor) {
  LIBRARY_LAYER;
  SpreadArray *array = find_spread(descriptor);
  if (array) free_spread(array);
  return array ? CUFFT_SUCCESS : CUFFT_INVALID_VALUE;
}

// Between the pieces and the whole array in its natural order, which may lie anywhere.
static cufftResult move_pieces(const FftPlan *plan, const cudaLibXtDesc *array, void *whole,
                               bool gathers) {
  if (!find_spread(array)) return CUFFT_INVALID_VALUE;
  for (int i = 0; i < plan->card_count; i++) {
    FftShare share = share_of(plan, i, array->subFormat == CUFFT_XT_FORMAT_INPLACE_SHUFFLED);
    char *place = (char *)whole + share.start, *piece = array->descriptor->data[i];
    if (cudaSetDevice(plan->cards[i]) ||
        cudaMemcpy2D(gathers ? place : piece, gathers ? share.pitch : share.width,
                     gathers ? piece : place, gathers ? share.width : share.pitch, share.width,
                     share.rows, cudaMemcpyDefault) ||
        cudaDeviceSynchronize())
      return CUFFT_INTERNAL_ERROR;
  }
  return CUFFT_SUCCESS;
}

// With a `direction` of 0 it only copies.
static cufftResult pass_through(const FftPlan *plan, void *whole, cudaLibXtDesc *to,
                                const cudaLibXtDesc *from, int direction) {
  if (!find_spread(to)) return CUFFT_INVALID_VALUE;
  FFT_TRY(move_pieces(plan, from, whole, true));
  FftTransform transform = {plan->shape, whole, whole, direction};
  if (direction && (cudaSetDevice(plan->cards[0]) || cudaDeviceSynchronize() ||
                    library_submit_and_wait(NULL, TASK(fft_run, &transform))))
    return CUFFT_EXEC_FAILED;
  if (direction && outermost_axis(&plan->shape))
    to->subFormat = from->subFormat == CUFFT_XT_FORMAT_INPLACE_SHUFFLED
                        ? CUFFT_XT_FORMAT_INPLACE
                        : CUFFT_XT_FORMAT_INPLACE_SHUFFLED;
  return move_pieces(plan, to, whole, false);
}

static cufftResult pass_by_first_card(const FftPlan *plan, cudaLibXtDesc *to,
                                      const cudaLibXtDesc *from, int direction) {
  void *whole = NULL;
  if (cudaSetDevice(plan->cards[0]) || cudaMalloc(&whole, share_of(plan, 0, false).pitch))
    return CUFFT_ALLOC_FAILED;
  cufftResult result = pass_through(plan, whole, to, from, direction);
  cudaFree(whole);
  return result;
}

cufftResult cufftXtMemcpy(cufftHandle number, void *to, void *from, cufftXtCopyType kind) {
  LIBRARY_LAYER;
  const FftPlan *plan = NULL;
  FFT_TRY(find_spread_plan(number, &plan));
  switch (kind) {
  case CUFFT_COPY_HOST_TO_DEVICE: return move_pieces(plan, to, from, false);
  case CUFFT_COPY_DEVICE_TO_HOST: return move_pieces(plan, from, to, true);
  case CUFFT_COPY_DEVICE_TO_DEVICE: return pass_by_first_card(plan, to, from, 0);
  default: return library_fail(BAD_VALUE, NULL, "there is no such kind of copy");
  }
}

#define EXECUTE_SPREAD(name, type)                                                                 \
  cufftResult name(cufftHandle number, cudaLibXtDesc *input, cudaLibXtDesc *output,                \
                   int direction) {                                                                \
    LIBRARY_LAYER;                                                                                 \
    const FftPlan *plan = NULL;                                                                    \
    FFT_TRY(find_spread_plan(number, &plan));                                                      \
    FFT_TRY(fft_check_execution(plan, type, direction));                                           \
    return pass_by_first_card(plan, output, input, direction);                                     \
  }
EXECUTE_SPREAD(cufftXtExecDescriptorC2C, CUFFT_C2C)
EXECUTE_SPREAD(cufftXtExecDescriptorZ2Z, CUFFT_Z2Z)
EXECUTE_SPREAD(cufftXtExecDescriptor, 0)
