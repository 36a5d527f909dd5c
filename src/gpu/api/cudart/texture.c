#include "gpu/api/cudart/texture.h"

#include <math.h>

#include "gpu/api/cudart/cards.h"
#include "gpu/context/allocation.h"
#include "gpu/engine/texture/fetch.h"

enum { PITCH_ALIGNMENT = 32, MOST_LINEAR_TEXELS = 1 << 30 };
enum { MOST_PITCHED_WIDTH = 131072, MOST_PITCHED_HEIGHT = 65536, MOST_PITCH = 2097120 };

static Texture start_texture(TextureShape shape, uint64_t address, cudaChannelFormatDesc format,
                             cudaExtent size, uint64_t pitch) {
  size_t texel_bytes = format_bytes(format), rows = size.height * size.depth;
  return (Texture){.distance = {(uint32_t)address, (uint32_t)(address >> 32)},
                   .row_bytes = (uint32_t)(size.width * texel_bytes),
                   .pitch_bytes = (uint32_t)pitch,
                   .size = {(uint32_t)size.width, (uint32_t)size.height, (uint32_t)size.depth},
                   .sign = TEXTURE_SIGN,
                   .shape = (uint8_t)shape,
                   .channels = (uint8_t)format_channels(format),
                   .channel_bytes = (uint8_t)(format.x / 8),
                   .level_count = 1,
                   .levels = {{0, (uint32_t)(pitch / texel_bytes)}},
                   .span_bytes = (rows - 1) * pitch + size.width * texel_bytes};
}

Texture texture_placed(Texture texture, uint64_t handle) {
  uint64_t distance = texture_data_address(&texture, 0) - handle;
  texture.distance[0] = (uint32_t)distance;
  texture.distance[1] = (uint32_t)(distance >> 32);
  return texture;
}

static cudaError_t check_start(const void *pointer) {
  uint64_t address = (uintptr_t)pointer;
  const Region *region = memory_find(runtime.platform->memory, address);
  FailedCall failure = {.code = cudaErrorInvalidValue, .region = region};
  if (!region) {
    failure.region = allocation_freed_at(runtime.platform, address);
    failure.help = "pass a pointer that cudaMalloc or cudaMallocPitch returned";
    return fail_with(failure, "the texture's memory %s",
                     failure.region ? "was already freed" : "is not on the device");
  }
  if (address % TEXTURE_ALIGNMENT == 0) return cudaSuccess;
  failure.help =
      "start the texture at the allocation's start, and add the offset to its coordinates";
  return fail_with(failure, "the texture's memory starts %u bytes past a multiple of %d",
                   (unsigned)(address % TEXTURE_ALIGNMENT), TEXTURE_ALIGNMENT);
}

static cudaError_t describe_linear(Texture *texture, const cudaResourceDesc *resource) {
  cudaChannelFormatDesc format = resource->res.linear.desc;
  TRY(format_check(&format));
  TRY(check_start(resource->res.linear.devPtr));
  size_t texels = resource->res.linear.sizeInBytes / format_bytes(format);
  if (texels > MOST_LINEAR_TEXELS)
    return fail(cudaErrorInvalidValue, "it has %zu texels; at most %d", texels, MOST_LINEAR_TEXELS);
  *texture = start_texture(TEXTURE_BUFFER, (uintptr_t)resource->res.linear.devPtr, format,
                           (cudaExtent){texels, 1, 1}, 0);
  return cudaSuccess;
}

static cudaError_t describe_pitched(Texture *texture, const cudaResourceDesc *resource) {
  cudaChannelFormatDesc format = resource->res.pitch2D.desc;
  size_t width = resource->res.pitch2D.width, height = resource->res.pitch2D.height,
         pitch = resource->res.pitch2D.pitchInBytes;
  TRY(format_check(&format));
  TRY(check_start(resource->res.pitch2D.devPtr));
  if (pitch % PITCH_ALIGNMENT || pitch > MOST_PITCH)
    return fail_with(
        (FailedCall){.code = cudaErrorInvalidValue,
                     .help = "allocate with cudaMallocPitch, and pass the pitch that it gives"},
        "the pitch is %zu bytes; it must be a multiple of %d, up to %d", pitch, PITCH_ALIGNMENT,
        MOST_PITCH);
  if (width > MOST_PITCHED_WIDTH || height > MOST_PITCHED_HEIGHT)
    return fail(cudaErrorInvalidValue, "it is %zu by %zu texels; at most %d by %d", width, height,
                MOST_PITCHED_WIDTH, MOST_PITCHED_HEIGHT);
  *texture = start_texture(TEXTURE_FLAT, (uintptr_t)resource->res.pitch2D.devPtr, format,
                           (cudaExtent){at_least_one(width), at_least_one(height), 1}, pitch);
  return cudaSuccess;
}

static Texture of_levels(Array *const *levels, unsigned count) {
  const Array *first = levels[0], *last = levels[count - 1];
  cudaExtent size = first->extent;
  TextureShape shape = first->flags & cudaArrayCubemap                    ? TEXTURE_CUBE
                       : size.depth && !(first->flags & cudaArrayLayered) ? TEXTURE_VOLUME
                                                                          : TEXTURE_FLAT;
  Texture texture =
      start_texture(shape, first->address, first->format,
                    (cudaExtent){size.width, at_least_one(size.height), at_least_one(size.depth)},
                    first->row_pitch);
  size_t texel_bytes = format_bytes(first->format);
  for (unsigned level = 1; level < count; level++) {
    texture.levels[level].start =
        (uint32_t)((levels[level]->address - first->address) / texel_bytes);
    texture.levels[level].pitch = (uint32_t)(levels[level]->row_pitch / texel_bytes);
  }
  texture.level_count = (uint8_t)count;
  texture.has_no_y = !size.height && size.depth;
  texture.span_bytes = last->address + array_bytes(last) - first->address;
  return texture;
}

static cudaError_t describe_memory(Texture *texture, const cudaResourceDesc *resource) {
  switch (resource->resType) {
  case cudaResourceTypeLinear: return describe_linear(texture, resource);
  case cudaResourceTypePitch2D: return describe_pitched(texture, resource);
  case cudaResourceTypeArray:
    TRY(array_check(resource->res.array.array));
    *texture = of_levels(&resource->res.array.array, 1);
    return cudaSuccess;
  case cudaResourceTypeMipmappedArray:
    TRY(mipmap_check(resource->res.mipmap.mipmap));
    *texture =
        of_levels(resource->res.mipmap.mipmap->levels, resource->res.mipmap.mipmap->level_count);
    return cudaSuccess;
  default: return fail(cudaErrorInvalidValue, "%d is no type of resource", (int)resource->resType);
  }
}

cudaChannelFormatDesc resource_format(const cudaResourceDesc *resource) {
  switch (resource->resType) {
  case cudaResourceTypeLinear: return resource->res.linear.desc;
  case cudaResourceTypePitch2D: return resource->res.pitch2D.desc;
  case cudaResourceTypeArray: return resource->res.array.array->format;
  default: return resource->res.mipmap.mipmap->levels[0]->format;
  }
}

static cudaError_t check_sampling(const Texture *texture, cudaChannelFormatKind kind,
                                  const cudaTextureDesc *sampling) {
  bool is_float = kind == cudaChannelFormatKindFloat;
  bool reads_fractions = sampling->readMode == cudaReadModeNormalizedFloat;
  bool can_be_fractions = !is_float && texture->channel_bytes < sizeof(uint32_t);
  bool has_modes = (unsigned)sampling->filterMode <= cudaFilterModeLinear;
  for (size_t axis = 0; axis < COUNT_OF(sampling->addressMode); axis++)
    has_modes &= (unsigned)sampling->addressMode[axis] <= cudaAddressModeBorder;
  if (!has_modes)
    return fail_with((FailedCall){.code = cudaErrorInvalidValue,
                                  .help = "start from `cudaTextureDesc description = {};`"},
                     "a filter mode or an address mode is none of CUDA's");
  if (sampling->filterMode == cudaFilterModeLinear && !is_float &&
      !(reads_fractions && can_be_fractions))
    return fail_with((FailedCall){.code = cudaErrorInvalidFilterSetting,
                                  .help = "store floats, or read integers of 8 or 16 bits with "
                                          "cudaReadModeNormalizedFloat"},
                     "only floats can be filtered, and this texture gives integers");
  if (reads_fractions && !can_be_fractions)
    return fail_with((FailedCall){.code = cudaErrorInvalidNormSetting,
                                  .help =
                                      "use cudaReadModeElementType; coordinates from 0 to 1 are "
                                      "chosen by `normalizedCoords`"},
                     "cudaReadModeNormalizedFloat is only for integers of 8 or 16 bits");
  return cudaSuccess;
}

static ChannelKind kind_of(const Texture *texture, cudaChannelFormatKind kind,
                           const cudaTextureDesc *sampling) {
  bool is_signed = kind == cudaChannelFormatKindSigned;
  if (kind == cudaChannelFormatKindFloat) return CHANNEL_FLOAT;
  if (sampling->readMode != cudaReadModeNormalizedFloat)
    return is_signed ? CHANNEL_SIGNED : CHANNEL_UNSIGNED;
  if (is_signed) return CHANNEL_SIGNED_FRACTION;
  return sampling->sRGB && texture->channel_bytes == 1 ? CHANNEL_SRGB : CHANNEL_UNSIGNED_FRACTION;
}

// A larger texture keeps more bits of a coordinate.
static uint8_t fraction_bits(const Texture *texture) {
  uint32_t sides = (texture->size[0] - 1) | (texture->size[1] - 1) |
                   (texture->shape == TEXTURE_VOLUME ? texture->size[2] - 1 : 0);
  return sides >> 16 ? 23 : sides >> 13 ? 22 : 21;
}

static int32_t fixed_level(float level) {
  return (int32_t)(fminf(fmaxf(level, -MOST_LEVELS), MOST_LEVELS) * (1 << LEVEL_FRACTION_BITS));
}

cudaError_t texture_set_sampling(Texture *texture, cudaChannelFormatKind kind, bool is_mipmapped,
                                 const cudaTextureDesc *sampling) {
  TRY(check_sampling(texture, kind, sampling));
  texture->kind = (uint8_t)kind_of(texture, kind, sampling);
  if (texture->shape == TEXTURE_BUFFER) return cudaSuccess;
  bool is_cube = texture->shape == TEXTURE_CUBE;
  texture->is_filtered = sampling->filterMode == cudaFilterModeLinear;
  texture->fraction_bits =
      sampling->normalizedCoords || is_mipmapped || is_cube ? fraction_bits(texture) : 0;
  for (size_t axis = 0; axis < COUNT_OF(sampling->addressMode); axis++) {
    AddressMode mode = (AddressMode)sampling->addressMode[axis];
    bool applies = is_cube ? !sampling->seamlessCubemap
                           : (sampling->normalizedCoords || mode == ADDRESS_BORDER) &&
                                 !(axis && texture->has_no_y);
    texture->address_modes[axis] = (uint8_t)(applies ? mode : ADDRESS_CLAMP);
  }
  texture_set_border(texture, sampling->borderColor);
  if (is_cube && texture->is_filtered && sampling->seamlessCubemap)
    return fail_feature("filtering across the edges of a cubemap (seamlessCubemap)");
  if (texture->level_count == 1) return cudaSuccess;
  if (sampling->maxAnisotropy > 1) return fail_feature("anisotropic filtering (maxAnisotropy)");
  texture->blends_levels =
      sampling->mipmapFilterMode == cudaFilterModeLinear && texture->kind >= CHANNEL_FLOAT;
  texture->level_bias = fixed_level(sampling->mipmapLevelBias);
  texture->least_level = fixed_level(sampling->minMipmapLevelClamp);
  texture->most_level = fixed_level(sampling->maxMipmapLevelClamp);
  return cudaSuccess;
}

cudaError_t texture_describe(Texture *texture, const cudaResourceDesc *resource,
                             const cudaTextureDesc *sampling) {
  if (!sampling && resource->resType != cudaResourceTypeArray)
    return fail_with((FailedCall){.code = cudaErrorInvalidValue,
                                  .help = "a kernel can write other memory through its pointer"},
                     "only an array can be a surface");
  TRY(describe_memory(texture, resource));
  if (texture->span_bytes / texture_texel_bytes(texture) > INT32_MAX)
    return fail_feature("a texture or surface of more than 2^31 texels");
  if (!sampling) return texture->shape = TEXTURE_SURFACE, cudaSuccess;
  return texture_set_sampling(texture, resource_format(resource).f,
                              resource->resType == cudaResourceTypeMipmappedArray, sampling);
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *maxWidthInElements,
                                                 const cudaChannelFormatDesc *fmtDesc, int device) {
  API_CALL;
  if (!maxWidthInElements) return fail_null("result");
  TRY(check_device(device));
  TRY(format_check(fmtDesc));
  *maxWidthInElements = MOST_LINEAR_TEXELS;
  return cudaSuccess;
}
