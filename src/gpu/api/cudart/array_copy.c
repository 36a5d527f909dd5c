// Copies to and from arrays, each turned into a box between pitched pointers.
#include "gpu/api/cudart/copy.h"
#include "gpu/api/cudart/copy_end.h"

#define BYTES_HELP "here offsets and widths are in bytes, and heights in rows"

static ArrayCopyEnd in_array(const Array *array, size_t x, size_t y) {
  return (ArrayCopyEnd){true, array, .at = {x, y, 0}};
}

static ArrayCopyEnd in_memory(const void *pointer, size_t pitch) {
  return (ArrayCopyEnd){.memory = {(void *)pointer, pitch, pitch, 0}};
}

static cudaError_t copy_rows(Transfer how, ArrayCopyEnd to, ArrayCopyEnd from, size_t width,
                             size_t height, cudaMemcpyKind kind) {
  TRY(copy_ends_check(to, from, kind));
  cudaExtent box = {width, height, 1};
  const ArrayCopyEnd *other = to.is_array ? &from : &to;
  if (!other->is_array && other->memory.pitch && other->memory.pitch < width)
    return fail_with(
        (FailedCall){.code = height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue,
                     .help = BYTES_HELP},
        "the pitch is %zu bytes, but a row has %zu", other->memory.pitch, width);
  TRY(copy_end_unfold(&to, box, BYTES_HELP));
  TRY(copy_end_unfold(&from, box, BYTES_HELP));
  return copy_box(
      how, &(cudaMemcpy3DParms){NULL, from.at, from.memory, NULL, to.at, to.memory, box, kind});
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src,
                                size_t spitch, size_t width, size_t height, cudaMemcpyKind kind) {
  API_CALL;
  return copy_rows(blocking, in_array(dst, wOffset, hOffset), in_memory(src, spitch), width, height,
                   kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset,
                                     const void *src, size_t spitch, size_t width, size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  API_CALL;
  return copy_rows(in_stream(stream), in_array(dst, wOffset, hOffset), in_memory(src, spitch),
                   width, height, kind);
}

cudaError_t cudaMemcpy2DFromArray(void *dst, size_t dpitch, cudaArray_const_t src, size_t wOffset,
                                  size_t hOffset, size_t width, size_t height,
                                  cudaMemcpyKind kind) {
  API_CALL;
  return copy_rows(blocking, in_memory(dst, dpitch), in_array(src, wOffset, hOffset), width, height,
                   kind);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *dst, size_t dpitch, cudaArray_const_t src,
                                       size_t wOffset, size_t hOffset, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
  API_CALL;
  return copy_rows(in_stream(stream), in_memory(dst, dpitch), in_array(src, wOffset, hOffset),
                   width, height, kind);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t wOffsetDst, size_t hOffsetDst,
                                     cudaArray_const_t src, size_t wOffsetSrc, size_t hOffsetSrc,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
  API_CALL;
  return copy_rows(blocking, in_array(dst, wOffsetDst, hOffsetDst),
                   in_array(src, wOffsetSrc, hOffsetSrc), width, height, kind);
}

// The older copies take an array as one run of bytes, which goes on from row to row.

static size_t left_in_row(const ArrayCopyEnd *end) {
  return end->is_array ? array_row_bytes(end->array) - end->at.x : SIZE_MAX;
}

static cudaError_t check_run(const ArrayCopyEnd *end, size_t count) {
  if (!end->is_array) return cudaSuccess;
  size_t bytes = array_row_bytes(end->array), rows = at_least_one(end->array->extent.height);
  if (end->at.x < bytes && end->at.y < rows && count <= (rows - end->at.y) * bytes - end->at.x)
    return cudaSuccess;
  return fail_with(
      (FailedCall){.code = cudaErrorInvalidValue, .help = BYTES_HELP},
      "it needs %zu bytes from byte %zu of row %zu on, but the array has %zu rows of %zu", count,
      end->at.x, end->at.y, rows, bytes);
}

static bool takes_rows_of(const ArrayCopyEnd *end, size_t width) {
  return !end->is_array || width == array_row_bytes(end->array);
}

static void advance(ArrayCopyEnd *end, size_t bytes) {
  if (!end->is_array) {
    end->memory.ptr = (char *)end->memory.ptr + bytes;
    return;
  }
  end->at.y += (end->at.x + bytes) / array_row_bytes(end->array);
  end->at.x = (end->at.x + bytes) % array_row_bytes(end->array);
}

static cudaError_t copy_run(Transfer how, ArrayCopyEnd to, ArrayCopyEnd from, size_t count,
                            cudaMemcpyKind kind) {
  TRY(copy_ends_check(to, from, kind));
  TRY(check_run(&to, count));
  TRY(check_run(&from, count));
  while (count) {
    size_t width = left_in_row(&to) < left_in_row(&from) ? left_in_row(&to) : left_in_row(&from);
    if (width > count) width = count;
    size_t rows = takes_rows_of(&to, width) && takes_rows_of(&from, width) ? count / width : 1;
    to.memory.pitch = from.memory.pitch = width;
    TRY(copy_rows(how, to, from, width, rows, kind));
    advance(&to, width * rows);
    advance(&from, width * rows);
    count -= width * rows;
  }
  return cudaSuccess;
}

cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src,
                              size_t count, cudaMemcpyKind kind) {
  API_CALL;
  return copy_run(blocking, in_array(dst, wOffset, hOffset), in_memory(src, 0), count, kind);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src,
                                   size_t count, cudaMemcpyKind kind, cudaStream_t stream) {
  API_CALL;
  return copy_run(in_stream(stream), in_array(dst, wOffset, hOffset), in_memory(src, 0), count,
                  kind);
}

cudaError_t cudaMemcpyFromArray(void *dst, cudaArray_const_t src, size_t wOffset, size_t hOffset,
                                size_t count, cudaMemcpyKind kind) {
  API_CALL;
  return copy_run(blocking, in_memory(dst, 0), in_array(src, wOffset, hOffset), count, kind);
}

cudaError_t cudaMemcpyFromArrayAsync(void *dst, cudaArray_const_t src, size_t wOffset,
                                     size_t hOffset, size_t count, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  API_CALL;
  return copy_run(in_stream(stream), in_memory(dst, 0), in_array(src, wOffset, hOffset), count,
                  kind);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t dst, size_t wOffsetDst, size_t hOffsetDst,
                                   cudaArray_const_t src, size_t wOffsetSrc, size_t hOffsetSrc,
                                   size_t count, cudaMemcpyKind kind) {
  API_CALL;
  return copy_run(blocking, in_array(dst, wOffsetDst, hOffsetDst),
                  in_array(src, wOffsetSrc, hOffsetSrc), count, kind);
}
