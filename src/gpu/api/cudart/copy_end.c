#include "gpu/api/cudart/copy_end.h"

static cudaError_t check_direction(bool to_array, bool from_array, cudaMemcpyKind kind) {
  cudaMemcpyKind usual = to_array == from_array ? cudaMemcpyDeviceToDevice
                         : to_array             ? cudaMemcpyHostToDevice
                                                : cudaMemcpyDeviceToHost;
  if (kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault)
    return cudaSuccess;
  return fail(cudaErrorInvalidMemcpyDirection,
              "an array is on the device, but the direction says that the %s is on the host",
              to_array && kind != cudaMemcpyHostToDevice ? "destination" : "source");
}

static bool holds(size_t size, size_t start, size_t count) {
  return start <= size && count <= size - start;
}

cudaError_t copy_end_unfold(ArrayCopyEnd *end, cudaExtent box, const char *help) {
  if (!end->is_array) return cudaSuccess;
  const Array *array = end->array;
  size_t bytes = array_row_bytes(array), rows = at_least_one(array->extent.height),
         slices = at_least_one(array->extent.depth);
  end->memory = (cudaPitchedPtr){(void *)(uintptr_t)array->address, array->row_pitch, bytes, rows};
  if (holds(bytes, end->at.x, box.width) && holds(rows, end->at.y, box.height) &&
      holds(slices, end->at.z, box.depth))
    return cudaSuccess;
  return fail_with(
      (FailedCall){.code = cudaErrorInvalidValue,
                   .help = help,
                   .region = memory_find(runtime.platform->memory, array->address)},
      "it needs %zu bytes by %zu rows by %zu slices, but the array has %zu by %zu by %zu",
      end->at.x + box.width, end->at.y + box.height, end->at.z + box.depth, bytes, rows, slices);
}

static cudaError_t take_end(ArrayCopyEnd *end, const char *name, size_t *element_bytes) {
  if (!end->is_array) return cudaSuccess;
  if (!array_is_known(end->array))
    return fail_with((FailedCall){.code = cudaErrorInvalidValue,
                                  .help = "start from `cudaMemcpy3DParms p = {};`"},
                     "%sArray is set, but is no array", name);
  TRY(array_check(end->array));
  if (end->memory.ptr)
    return fail(cudaErrorInvalidValue, "both %sArray and %sPtr are set", name, name);
  size_t own = format_bytes(end->array->format);
  if (*element_bytes && *element_bytes != own)
    return fail(cudaErrorInvalidValue, "the arrays' elements have %zu and %zu bytes",
                *element_bytes, own);
  end->at.x *= *element_bytes = own;
  return cudaSuccess;
}

cudaError_t copy_box_unfold(cudaMemcpy3DParms *box) {
  const char *help = runtime_thread.is_in_driver
                         ? NULL
                         : "where an array takes part, the extent's width counts elements, and "
                           "no size is less than 1";
  if (!box->dstArray && !box->srcArray) return cudaSuccess;
  ArrayCopyEnd to = {box->dstArray != NULL, box->dstArray, box->dstPos, box->dstPtr};
  ArrayCopyEnd from = {box->srcArray != NULL, box->srcArray, box->srcPos, box->srcPtr};
  size_t element_bytes = 0;
  TRY(take_end(&to, "dst", &element_bytes));
  TRY(take_end(&from, "src", &element_bytes));
  TRY(check_direction(to.is_array, from.is_array, box->kind));
  box->extent.width *= element_bytes;
  TRY(copy_end_unfold(&to, box->extent, help));
  TRY(copy_end_unfold(&from, box->extent, help));
  *box = (cudaMemcpy3DParms){NULL,  from.at,   from.memory, NULL,
                             to.at, to.memory, box->extent, box->kind};
  return cudaSuccess;
}

cudaError_t copy_ends_check(ArrayCopyEnd to, ArrayCopyEnd from, cudaMemcpyKind kind) {
  if (to.is_array) TRY(array_check(to.array));
  if (from.is_array) TRY(array_check(from.array));
  return check_direction(to.is_array, from.is_array, kind);
}
