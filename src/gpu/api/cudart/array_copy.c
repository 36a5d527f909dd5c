// Copies to and from arrays, each turned into a box between pitched pointers.
#include "gpu/api/cudart/array.h"
#include "gpu/api/cudart/copy.h"

#define BYTES_HELP "here offsets and widths are in bytes, and heights in rows"

// One end of a copy: a place in an array, or other memory.
typedef struct {
  bool is_array;
  const Array *array;
  cudaPos at; // x is in bytes
  cudaPitchedPtr memory;
} End;

static End in_array(const Array *array, size_t x, size_t y) {
  return (End){true, array, .at = {x, y, 0}};
}

static End in_memory(const void *pointer, size_t pitch) {
  return (End){.memory = {(void *)pointer, pitch, pitch, 0}};
}

static Transfer in_stream(cudaStream_t stream) {
  return (Transfer){.stream = stream, .mode = TRANSFER_ASYNC};
}

static const Transfer blocking = {.mode = TRANSFER_BLOCKING};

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

// `box` is in bytes. Afterwards the end is plain memory.
static cudaError_t unfold(End *end, cudaExtent box, const char *help) {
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

static cudaError_t take_end(End *end, const char *name, size_t *element_bytes) {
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

cudaError_t array_unfold_box(cudaMemcpy3DParms *box) {
  const char *help = runtime_thread.is_in_driver
                         ? NULL
                         : "where an array takes part, the extent's width counts elements, and "
                           "no size is less than 1";
  if (!box->dstArray && !box->srcArray) return cudaSuccess;
  End to = {box->dstArray != NULL, box->dstArray, box->dstPos, box->dstPtr};
  End from = {box->srcArray != NULL, box->srcArray, box->srcPos, box->srcPtr};
  size_t element_bytes = 0;
  TRY(take_end(&to, "dst", &element_bytes));
  TRY(take_end(&from, "src", &element_bytes));
  TRY(check_direction(to.is_array, from.is_array, box->kind));
  box->extent.width *= element_bytes;
  TRY(unfold(&to, box->extent, help));
  TRY(unfold(&from, box->extent, help));
  *box = (cudaMemcpy3DParms){NULL,  from.at,   from.memory, NULL,
                             to.at, to.memory, box->extent, box->kind};
  return cudaSuccess;
}

static cudaError_t check_ends(End to, End from, cudaMemcpyKind kind) {
  if (to.is_array) TRY(array_check(to.array));
  if (from.is_array) TRY(array_check(from.array));
  return check_direction(to.is_array, from.is_array, kind);
}

static cudaError_t copy_rows(Transfer how, End to, End from, size_t width, size_t height,
                             cudaMemcpyKind kind) {
  TRY(check_ends(to, from, kind));
  cudaExtent box = {width, height, 1};
  const End *other = to.is_array ? &from : &to;
  if (!other->is_array && other->memory.pitch && other->memory.pitch < width)
    return fail_with(
        (FailedCall){.code = height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue,
                     .help = BYTES_HELP},
        "the pitch is %zu bytes, but a row has %zu", other->memory.pitch, width);
  TRY(unfold(&to, box, BYTES_HELP));
  TRY(unfold(&from, box, BYTES_HELP));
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

static size_t left_in_row(const End *end) {
  return end->is_array ? array_row_bytes(end->array) - end->at.x : SIZE_MAX;
}

static cudaError_t check_run(const End *end, size_t count) {
  if (!end->is_array) return cudaSuccess;
  size_t bytes = array_row_bytes(end->array), rows = at_least_one(end->array->extent.height);
  if (end->at.x < bytes && end->at.y < rows && count <= (rows - end->at.y) * bytes - end->at.x)
    return cudaSuccess;
  return fail_with(
      (FailedCall){.code = cudaErrorInvalidValue, .help = BYTES_HELP},
      "it needs %zu bytes from byte %zu of row %zu on, but the array has %zu rows of %zu", count,
      end->at.x, end->at.y, rows, bytes);
}

static bool takes_rows_of(const End *end, size_t width) {
  return !end->is_array || width == array_row_bytes(end->array);
}

static void advance(End *end, size_t bytes) {
  if (!end->is_array) {
    end->memory.ptr = (char *)end->memory.ptr + bytes;
    return;
  }
  end->at.y += (end->at.x + bytes) / array_row_bytes(end->array);
  end->at.x = (end->at.x + bytes) % array_row_bytes(end->array);
}

static cudaError_t copy_run(Transfer how, End to, End from, size_t count, cudaMemcpyKind kind) {
  TRY(check_ends(to, from, kind));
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
