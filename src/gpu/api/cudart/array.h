// CUDA's arrays. Each is plain device memory, row after row, whose address the program never sees.
#pragma once
#include "gpu/api/cudart/runtime.h"
#include "gpu/ir/texture.h"

typedef struct cudaArray {
  Handle handle;
  cudaChannelFormatDesc format;
  cudaExtent extent; // as it was asked for: 0 for a dimension that it lacks
  unsigned flags;
  uint64_t address, row_pitch;
  bool is_borrowed; // from a mipmapped array or a graphics resource, which frees it
} Array;

// Its levels lie in one allocation.
typedef struct cudaMipmappedArray {
  Handle handle;
  unsigned level_count;
  Array *levels[MOST_LEVELS];
} Mipmap;

static inline size_t at_least_one(size_t size) { return size ? size : 1; }
static inline unsigned format_channels(cudaChannelFormatDesc format) {
  return format.w ? 4 : format.y ? 2 : 1;
}
static inline size_t format_bytes(cudaChannelFormatDesc format) {
  return (size_t)format.x / 8 * format_channels(format);
}
static inline size_t array_row_bytes(const Array *array) {
  return array->extent.width * format_bytes(array->format);
}
static inline uint64_t array_bytes(const Array *array) {
  return array->row_pitch * at_least_one(array->extent.height) * at_least_one(array->extent.depth);
}

cudaError_t format_check(const cudaChannelFormatDesc *format);
cudaError_t array_check(const Array *array);
cudaError_t mipmap_check(const Mipmap *mipmap);
// Whether it ever was an array.
bool array_is_known(const Array *array);

cudaError_t array_create(Array **array, const cudaChannelFormatDesc *format, cudaExtent extent,
                         unsigned flags);
void array_destroy(Array *array);
