#include "gpu/api/libraries/cublas/batch.h"

#include <math.h>

#include "gpu/api/libraries/cublas/host_blas.h"

// Where the host finds an operand of each member: in a list, or else at even distances.
typedef struct {
  char **list, *first;
  int64_t stride_bytes;
} BatchViews;

typedef struct {
  BlasCall call;
  BatchViews views[SLOT_COUNT];
} BlasBatch;

static LibraryArray describe(const BlasCall *call, const BlasOperand *operand) {
  const BlasArray *given = &call->arrays[operand->slot];
  LibraryArray array = task_vector(blas_slot_names[operand->slot][0], given->pointer,
                                   number_type(given->type).bytes, (uint64_t)operand->rows);
  array.line_stride = (uint64_t)llabs(given->step);
  if (operand->form == FORM_VECTOR) {
    array.lines = array.length;
    array.length = 1;
  } else if (operand->form == FORM_MATRIX) {
    array.lines = (uint64_t)operand->columns;
    array.shape = ARRAY_BY_COLUMNS;
    array.band = operand->band;
  } else if (operand->form == FORM_NUMBER) {
    array.may_be_pageable = !call->has_device_scalars;
    array.help = SCALAR_MODE_HELP;
  }
  BlasUse use = operand->use;
  const LibraryScalar *factor = use == USE_READ_BY_ALPHA ? &call->alpha : &call->beta;
  array.is_written = use >= USE_WRITE && use <= USE_BLEND;
  array.is_read = use >= USE_BLEND ? scalar_value(factor) != 0 : use != USE_WRITE;
  array.steers = operand->slot == SLOT_pivots;
  return array;
}

static BatchViews find_listed(TaskRun *run, LibraryArray array, uint64_t count) {
  LibraryArray pointers = task_vector(array.name, array.pointer, sizeof(void *), count);
  pointers.steers = true;
  pointers.help = "this call takes an array of pointers, one for each member of the batch; that "
                  "array must be in device memory too, so copy it there with `cudaMemcpy`";
  const void *const *list = task_reads(run, pointers);
  if (!list) return (BatchViews){0};
  char **views = ARENA_NEW(task_arena(run), char *, count);
  for (uint64_t i = 0; i < count; i++) {
    array.pointer = list[i];
    views[i] = task_uses(run, array);
  }
  return (BatchViews){.list = views};
}

static BatchViews find_views(TaskRun *run, const BlasCall *call, const BlasOperand *operand) {
  LibraryArray array = describe(call, operand);
  uint64_t count = (uint64_t)call->batchCount;
  if ((!array.is_read && !array.is_written) || !array.length || !array.lines)
    return (BatchViews){0};
  if (call->listed_slots >> operand->slot & 1) return find_listed(run, array, count);
  int64_t stride = call->arrays[operand->slot].stride;
  array.count = count;
  array.stride = stride < 0 ? -(uint64_t)stride : (uint64_t)stride;
  uint64_t back = stride < 0 ? (count - 1) * array.stride * array.element_bytes : 0;
  array.pointer = (const void *)((uintptr_t)array.pointer - back);
  char *lowest = task_uses(run, array);
  if (!lowest) return (BatchViews){0};
  if (array.steers && array.is_read)
    task_check_indices(run, lowest, (IndexRule){.lowest = 1, .highest = call->n});
  return (BatchViews){.first = lowest + back,
                      .stride_bytes = count > 1 ? stride * array.element_bytes : 0};
}

static LibraryArithmetic arithmetic_of(const BlasCall *call) {
  enum { SMALL_SIDE = 32 };
  bool is_double = number_type(call->type).real == CUDA_R_64F;
  if (call->Atype == CUDA_R_8I) return ARITHMETIC_TENSOR_BYTE;
  if (!number_type(call->Atype).letter) return ARITHMETIC_TENSOR_HALF;
  if (call->rounds_to_tf32 && (call->m > SMALL_SIDE || call->n > SMALL_SIDE))
    return ARITHMETIC_TENSOR_TF32;
  if (is_double) return call->routine->level == 3 ? ARITHMETIC_TENSOR_DOUBLE : ARITHMETIC_DOUBLE;
  return ARITHMETIC_FLOAT;
}

// A sum takes a second kernel, and a result for the host a copy. Choosing the kernel for a product
// takes about as long as starting two.
static LibraryCost cost_of(const BlasCall *call, const BlasShape *shape) {
  double flops_of_one = number_type(call->type).is_complex ? 8 : 2;
  LibraryArithmetic arithmetic = arithmetic_of(call);
  double gain = arithmetic == ARITHMETIC_TENSOR_DOUBLE ? 1.2
                : arithmetic == ARITHMETIC_TENSOR_BYTE ? 0.8
                                                       : 1;
  bool is_product = call->routine->level == 3 && call->routine->efficiency < 1;
  return (LibraryCost){.flops = shape->multiply_adds * flops_of_one * call->batchCount,
                       .arithmetic = arithmetic,
                       .efficiency = call->routine->efficiency * gain,
                       .extra_kernels = is_product                 ? 2
                                        : !call->result            ? 0
                                        : call->has_device_scalars ? 1
                                                                   : 4};
}

static void run_members(void *context, uint64_t begin, uint64_t end) {
  const BlasBatch *batch = context;
  for (uint64_t i = begin; i < end; i++) {
    BlasCall member = batch->call;
    for (BlasSlot slot = 0; slot < SLOT_COUNT; slot++) {
      const BatchViews *views = &batch->views[slot];
      member.arrays[slot].pointer = views->list    ? views->list[i]
                                    : views->first ? views->first + (int64_t)i * views->stride_bytes
                                                   : NULL;
    }
    member.routine->compute(&member);
  }
}

void blas_run_batch(TaskRun *run, const void *arguments) {
  enum { WORK_OF_A_PIECE = 1 << 18, LARGE_MEMBER = 1 << 28 };
  static const char *const scalar_names[] = {"alpha", "beta", "c", "s"};
  BlasBatch batch = {.call = *(const BlasCall *)arguments};
  BlasCall *call = &batch.call;
  for (size_t i = 0; i < COUNT_OF(call->scalars); i++)
    scalar_fetch(run, &call->scalars[i], scalar_names[i]);
  BlasShape shape = call->routine->shape(call);
  FOR_EACH_OPERAND (operand, &shape) batch.views[operand->slot] = find_views(run, call, operand);
  if (!task_begin(run, cost_of(call, &shape))) return;

  if (call->batchCount == 1) call->run = run;

  // Threads take whole members, unless those are few or large.
  uint64_t count = (uint64_t)call->batchCount;
  double work = shape.multiply_adds + 1;
  bool splits_members =
      work > WORK_OF_A_PIECE && (count == 1 || work > LARGE_MEMBER || count < library_threads());
  int outer_threads = host_blas_enter(splits_members ? library_threads() : 1);
  library_share_out(count, splits_members ? count : (uint64_t)ceil(WORK_OF_A_PIECE / work),
                    run_members, &batch);
  host_blas_leave(outer_threads);
}
