// Allocating, freeing and asking about arrays.
#include "gpu/api/cudart/array.h"

#include "gpu/api/cudart/capture.h"
#include "gpu/context/allocation.h"

// So that the widest access to a surface is aligned in every row.
enum { ROW_ALIGNMENT = 16 };

static HandleTable arrays = {.noun = "array"}, mipmaps = {.noun = "mipmapped array"};

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind f) {
  return (cudaChannelFormatDesc){x, y, z, w, f};
}

cudaError_t format_check(const cudaChannelFormatDesc *format) {
  if (!format) return fail_null("channel format");
  int bits = format->x;
  bool is_even = format->z == format->w && (!format->y || format->y == bits) &&
                 (!format->w || (format->w == bits && format->y));
  bool has_size =
      bits == 32 || bits == 16 || (bits == 8 && format->f != cudaChannelFormatKindFloat);
  if (is_even && has_size && (unsigned)format->f <= cudaChannelFormatKindFloat) return cudaSuccess;
  return fail_with(
      (FailedCall){.code = cudaErrorInvalidChannelDescriptor,
                   .help = "a texel has 1, 2 or 4 equal channels of 8, 16 or 32 bits: use float4 "
                           "for float3, and int2 for double"},
      "no texel has channels of %d, %d, %d and %d bits of this kind", bits, format->y, format->z,
      format->w);
}

// A reset of the device takes an array's memory.
static cudaError_t check_memory(const Array *array) {
  if (memory_find(runtime.platform->memory, array->address)) return cudaSuccess;
  return fail(cudaErrorInvalidResourceHandle, "the array was freed by cudaDeviceReset");
}

cudaError_t array_check(const Array *array) {
  TRY(check_handle(&arrays, array, cudaErrorInvalidResourceHandle));
  return check_memory(array);
}

cudaError_t mipmap_check(const Mipmap *mipmap) {
  TRY(check_handle(&mipmaps, mipmap, cudaErrorInvalidResourceHandle));
  return check_memory(mipmap->levels[0]);
}

bool array_is_known(const Array *array) { return handle_find(&arrays, array); }

static const char *shape_complaint(cudaExtent size, unsigned flags) {
  bool is_layered = flags & cudaArrayLayered;
  if (!size.width) return "its width is 0";
  if (is_layered && !size.depth) return "a layered one needs the number of layers as its depth";
  if (!is_layered && size.depth && !size.height) return "it has a depth but no height";
  if (flags & cudaArrayCubemap &&
      (size.width != size.height ||
       (is_layered ? size.depth % CUBE_FACES : size.depth != CUBE_FACES)))
    return "a cubemap is square, and has a depth of 6 for each layer";
  if (flags & cudaArrayTextureGather && (!size.height || size.depth))
    return "only one of two dimensions allows gathering";
  return NULL;
}

static bool fits(cudaExtent size, cudaExtent most) {
  return size.width <= most.width && size.height <= most.height && size.depth <= most.depth;
}

static cudaError_t check_shape(cudaExtent size, unsigned flags) {
  static const cudaExtent plain = {131072, 65536, 0}, special = {32768, 32768, 2048},
                          row_surface = {32768, 0, 0}, volume = {16384, 16384, 16384},
                          deep_volume = {8192, 8192, 32768};
  TRY(check_flags(flags, cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap |
                             cudaArrayTextureGather | cudaArrayColorAttachment));
  const char *complaint = shape_complaint(size, flags);
  if (complaint) return fail(cudaErrorInvalidValue, "no such array can be made: %s", complaint);
  cudaExtent most = flags & cudaArrayCubemap
                        ? (cudaExtent){special.width, special.height, 2046 * 6UL}
                    : flags & (cudaArrayLayered | cudaArrayTextureGather) ? special
                    : size.depth ? (fits(size, deep_volume) ? deep_volume : volume)
                    : !size.height && flags & cudaArraySurfaceLoadStore ? row_surface
                                                                        : plain;
  if (fits(size, most)) return cudaSuccess;
  return fail_with((FailedCall){.code = cudaErrorInvalidValue,
                                .help = "an array's width counts elements, not bytes"},
                   "it is %zu by %zu by %zu; one of its kind can be at most %zu by %zu by %zu",
                   size.width, size.height, size.depth, most.width, most.height, most.depth);
}

static size_t halved(size_t size, unsigned times) { return size ? at_least_one(size >> times) : 0; }

static bool has_layers(unsigned flags) { return flags & (cudaArrayLayered | cudaArrayCubemap); }

// The checks need not hear of a row's padding.
static void fill_padding(const Array *array, Region *region) {
  size_t used = array_row_bytes(array);
  for (uint64_t at = 0; used < array->row_pitch && at < array_bytes(array); at += array->row_pitch)
    memory_fill(region, array->address - region->address + at + used, 0, array->row_pitch - used);
}

static cudaError_t create_levels(Array **levels, unsigned count, cudaChannelFormatDesc format,
                                 cudaExtent size, unsigned flags) {
  Array planned[MOST_LEVELS];
  uint64_t bytes = 0;
  for (unsigned level = 0; level < count; level++) {
    cudaExtent own = {halved(size.width, level), halved(size.height, level),
                      halved(size.depth, has_layers(flags) ? 0 : level)};
    planned[level] = (Array){.format = format,
                             own,
                             flags,
                             bytes,
                             align_up(own.width * format_bytes(format), ROW_ALIGNMENT)};
    bytes += array_bytes(&planned[level]);
  }
  TRY(capture_forbid_unsafe());
  Failure failure;
  DeviceRequest request = {.bytes = bytes, .pitch = size.height ? planned->row_pitch : 0};
  const Allocation *allocation = allocation_on_device(runtime.context, request, &failure);
  if (!allocation) return fail_for(&failure);
  for (unsigned level = 0; level < count; level++) {
    levels[level] = handle_create(&arrays, sizeof(Array));
    planned[level].handle = levels[level]->handle;
    planned[level].address += allocation->region->address;
    *levels[level] = planned[level];
    fill_padding(levels[level], allocation->region);
  }
  return cudaSuccess;
}

cudaError_t array_create(Array **array, const cudaChannelFormatDesc *format, cudaExtent extent,
                         unsigned flags) {
  if (!array) return fail_null("result");
  TRY(format_check(format));
  TRY(check_shape(extent, flags));
  return create_levels(array, 1, *format, extent, flags);
}

cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *desc, size_t width,
                            size_t height, unsigned flags) {
  API_CALL;
  return array_create(array, desc, (cudaExtent){width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *desc,
                              cudaExtent extent, unsigned flags) {
  API_CALL;
  return array_create(array, desc, extent, flags);
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmappedArray,
                                     const cudaChannelFormatDesc *desc, cudaExtent extent,
                                     unsigned numLevels, unsigned flags) {
  API_CALL;
  if (!mipmappedArray) return fail_null("result");
  TRY(format_check(desc));
  TRY(check_shape(extent, flags));
  size_t sides = extent.width | extent.height | (has_layers(flags) ? 0 : extent.depth);
  Mipmap made = {.level_count = 1};
  while (made.level_count < numLevels && sides >> made.level_count) made.level_count++;
  TRY(create_levels(made.levels, made.level_count, *desc, extent, flags));
  for (unsigned level = 0; level < made.level_count; level++)
    made.levels[level]->is_borrowed = true;
  *mipmappedArray = handle_create(&mipmaps, sizeof made);
  made.handle = (*mipmappedArray)->handle;
  **mipmappedArray = made;
  return cudaSuccess;
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *levelArray,
                                       cudaMipmappedArray_const_t mipmappedArray, unsigned level) {
  API_CALL;
  if (!levelArray) return fail_null("result");
  TRY(mipmap_check(mipmappedArray));
  if (level >= mipmappedArray->level_count)
    return fail(cudaErrorInvalidValue, "level %u was asked for, but the last is %u", level,
                mipmappedArray->level_count - 1);
  *levelArray = mipmappedArray->levels[level];
  return cudaSuccess;
}

void array_destroy(Array *array) {
  const Region *region = memory_find(runtime.platform->memory, array->address);
  if (region) allocation_release(allocation_of(runtime.platform, region));
  handle_destroy(&arrays, &array->handle);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  API_CALL;
  if (!array) return cudaSuccess;
  TRY(capture_forbid_unsafe());
  TRY(array_check(array));
  if (array->is_borrowed)
    return fail(
        cudaErrorInvalidValue,
        "the array is part of a mipmapped array or a graphics resource, and goes with that");
  TRY(runtime_wait(WAIT_FOR_DEVICE, 0));
  array_destroy(array);
  return cudaSuccess;
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmappedArray) {
  API_CALL;
  if (!mipmappedArray) return cudaSuccess;
  TRY(capture_forbid_unsafe());
  TRY(mipmap_check(mipmappedArray));
  TRY(runtime_wait(WAIT_FOR_DEVICE, 0));
  for (unsigned level = 0; level < mipmappedArray->level_count; level++)
    array_destroy(mipmappedArray->levels[level]);
  handle_destroy(&mipmaps, &mipmappedArray->handle);
  return cudaSuccess;
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *desc, cudaExtent *extent, unsigned *flags,
                             cudaArray_t array) {
  API_CALL;
  TRY(array_check(array));
  if (desc) *desc = array->format;
  if (extent) *extent = array->extent;
  if (flags) *flags = array->flags;
  return cudaSuccess;
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *desc, cudaArray_const_t array) {
  API_CALL;
  if (!desc) return fail_null("result");
  TRY(array_check(array));
  *desc = array->format;
  return cudaSuccess;
}
