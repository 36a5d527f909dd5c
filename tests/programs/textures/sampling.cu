// Fetches from textures of every shape and format, in every mode, and prints a hash of the bits.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <vector>

const int FETCHES = 1000; // so the last warp has idle lanes

enum Function { INDEXED, ROW, PLANE, VOLUME, ROWS, PLANES, CUBE, CUBES, GATHER, LEVEL, SLOPE };

__global__ void fetch(Function function, const cudaTextureObject_t *textures, const float4 *places,
                      float4 *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= FETCHES) return;
  cudaTextureObject_t t = textures[i > 900 && i % 3]; // the lanes of a warp may differ
  float4 p = places[i];
  switch (function) {
  case INDEXED: out[i] = tex1Dfetch<float4>(t, (int)p.x); break;
  case ROW: out[i] = tex1D<float4>(t, p.x); break;
  case PLANE: out[i] = tex2D<float4>(t, p.x, p.y); break;
  case VOLUME: tex3D(&out[i], t, p.x, p.y, p.z); break;
  case ROWS: out[i] = tex1DLayered<float4>(t, p.x, i % 7 - 1); break;
  case PLANES: out[i] = tex2DLayered<float4>(t, p.x, p.y, i % 7 - 1); break;
  case CUBE: out[i] = texCubemap<float4>(t, p.x, p.y, p.z); break;
  case CUBES: out[i] = texCubemapLayered<float4>(t, p.x, p.y, p.z, i % 3); break;
  case GATHER: out[i] = tex2Dgather<float4>(t, p.x, p.y, i % 4); break;
  case LEVEL: out[i] = tex2DLod<float4>(t, p.x, p.y, p.w); break;
  case SLOPE:
    out[i] = tex2DGrad<float4>(t, p.x, p.y, {(1 << i % 6) / 64.0f, 0}, {0, 0.001f});
    break;
  }
}

static unsigned next() {
  static unsigned long long state;
  return (state = state * 6364136223846793005 + 1442695040888963407) >> 32;
}

struct Format {
  const char *name;
  int bits;
  cudaChannelFormatKind kind;
  bool is_fraction;
};

// Floats have both signs and many sizes, and are all finite.
static std::vector<char> random_texels(Format format, size_t channels) {
  std::vector<char> bytes(channels * format.bits / 8);
  for (size_t i = 0; i < channels; i++) {
    unsigned bits = next();
    if (format.kind == cudaChannelFormatKindFloat)
      bits = format.bits == 16 ? bits & 0xbfff : (bits & 0x81ffffff) | 0x3e000000;
    memcpy(&bytes[i * format.bits / 8], &bits, format.bits / 8);
  }
  return bytes;
}

static void fill(cudaArray_t array, Format format, int channels) {
  cudaMemcpy3DParms copy = {};
  cudaExtent &size = copy.extent;
  cudaArrayGetInfo(NULL, &size, NULL, array);
  size.height += !size.height, size.depth += !size.depth;
  std::vector<char> texels =
      random_texels(format, size.width * size.height * size.depth * channels);
  copy.srcPtr = {texels.data(), size.width * channels * format.bits / 8, size.width, size.height};
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
}

struct Shape {
  const char *name;
  Function function;
  cudaResourceType type;
  cudaExtent size;
  unsigned flags;
};

static cudaResourceDesc make_resource(Shape shape, Format format, int channels) {
  int more = channels > 1 ? format.bits : 0, last = channels > 2 ? format.bits : 0;
  cudaChannelFormatDesc texel = cudaCreateChannelDesc(format.bits, more, last, last, format.kind);
  cudaResourceDesc resource = {shape.type};
  size_t width = shape.size.width, rows = shape.size.height,
         bytes = width * channels * format.bits / 8, pitch;
  void *memory;
  if (shape.type == cudaResourceTypeArray) {
    cudaMalloc3DArray(&resource.res.array.array, &texel, shape.size, shape.flags);
    fill(resource.res.array.array, format, channels);
  } else if (shape.type == cudaResourceTypeMipmappedArray) {
    cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &texel, shape.size, 5);
    for (unsigned level = 0; level < 5; level++) {
      cudaArray_t array;
      cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level);
      fill(array, format, channels);
    }
  } else {
    cudaMallocPitch(&memory, &pitch, bytes, rows);
    cudaMemcpy2D(memory, pitch, random_texels(format, width * rows * channels).data(), bytes, bytes,
                 rows, cudaMemcpyHostToDevice);
    if (shape.type == cudaResourceTypeLinear)
      resource.res.linear = {memory, texel, bytes};
    else
      resource.res.pitch2D = {memory, texel, width, rows, pitch};
  }
  return resource;
}

static void free_resource(cudaResourceDesc resource) {
  if (resource.resType == cudaResourceTypeArray)
    cudaFreeArray(resource.res.array.array);
  else if (resource.resType == cudaResourceTypeMipmappedArray)
    cudaFreeMipmappedArray(resource.res.mipmap.mipmap);
  else
    cudaFree(resource.res.linear.devPtr);
}

static cudaTextureObject_t *textures;
static float4 *places, *results;

// A direction's largest part is a power of two, since a card divides by it only roughly.
static void choose_places(Shape shape, bool is_normalized) {
  static const float odd[] = {0, -0.0f, 1, -1e-10f, 1e-40f, 3e9f, -1e30f, INFINITY, -INFINITY, NAN};
  float all[FETCHES][4], sizes[] = {(float)shape.size.width, (float)shape.size.height, 5, 2.5f};
  for (int i = 0; i < FETCHES; i++) {
    for (int k = 0; k < 4; k++) {
      float unit = (int)(next() >> 8) / 8388608.0f - 1;
      all[i][k] = shape.flags & cudaArrayCubemap
                      ? unit
                      : (unit * 1.5f + 0.5f) * (is_normalized && k < 3 ? 1 : sizes[k]);
      if (i % 10 == 1) all[i][k] = roundf(all[i][k] * 4) / 4;
    }
    if (shape.flags & cudaArrayCubemap)
      all[i][i % 3] = i % 2 ? 1 : -1;
    else if (i < 20 && shape.function != INDEXED)
      all[i][i / 10] = odd[i % 10];
  }
  cudaMemcpy(places, all, sizeof all, cudaMemcpyHostToDevice);
}

static unsigned hash_of_fetches(Shape shape, cudaResourceDesc resource, cudaTextureDesc how) {
  cudaTextureObject_t made[2];
  cudaCreateTextureObject(&made[0], &resource, &how, NULL);
  how.addressMode[0] = cudaAddressModeBorder;
  cudaCreateTextureObject(&made[1], &resource, &how, NULL);
  cudaMemcpy(textures, made, sizeof made, cudaMemcpyHostToDevice);
  choose_places(shape, how.normalizedCoords);
  fetch<<<8, 128>>>(shape.function, textures, places, results);
  unsigned words[FETCHES * 4], hash = 0;
  cudaMemcpy(words, results, sizeof words, cudaMemcpyDeviceToHost);
  for (cudaTextureObject_t texture : made) cudaDestroyTextureObject(texture);
  for (unsigned word : words) hash = (hash ^ hash >> 15 ^ word) * 0x9e3779b1;
  return hash >> 16;
}

// One hash for each combination of modes.
static void try_modes(Shape shape, Format format, int channels) {
  cudaResourceDesc resource = make_resource(shape, format, channels);
  bool can_filter = format.is_fraction || format.kind == cudaChannelFormatKindFloat;
  printf("%s, %d %s:", shape.name, channels, format.name);
  for (int mode = 0; mode < (can_filter ? 12 : 6); mode++) {
    cudaTextureDesc how = {};
    for (auto &address : how.addressMode)
      address = (cudaTextureAddressMode)(mode % 6 < 4 ? mode % 6 : mode % 2 * 3);
    how.normalizedCoords = mode % 6 < 4 && shape.function != INDEXED;
    how.filterMode = (cudaTextureFilterMode)(mode / 6);
    how.readMode = (cudaTextureReadMode)format.is_fraction;
    how.borderColor[0] = 0.3f, how.borderColor[1] = -0.7f, how.borderColor[2] = 1.5f;
    how.mipmapFilterMode =
        (cudaTextureFilterMode)(can_filter && shape.function == LEVEL && mode % 2);
    how.mipmapLevelBias = shape.function == LEVEL ? 0.3f : 0;
    how.maxMipmapLevelClamp = 3.6f;
    printf(" %04x", hash_of_fetches(shape, resource, how));
  }
  puts("");
  free_resource(resource);
}

int main() {
  const cudaResourceType ARRAY = cudaResourceTypeArray, LEVELS = cudaResourceTypeMipmappedArray;
  const Shape shapes[] = {{"plane", PLANE, ARRAY, {23, 11, 0}},
                          {"linear", INDEXED, cudaResourceTypeLinear, {77, 1, 0}},
                          {"pitched", PLANE, cudaResourceTypePitch2D, {23, 11, 0}},
                          {"long row", ROW, ARRAY, {10001, 0, 0}},
                          {"volume", VOLUME, ARRAY, {9, 7, 5}},
                          {"rows", ROWS, ARRAY, {23, 0, 4}, cudaArrayLayered},
                          {"planes", PLANES, ARRAY, {9, 7, 4}, cudaArrayLayered},
                          {"cube", CUBE, ARRAY, {8, 8, 6}, cudaArrayCubemap},
                          {"cubes", CUBES, ARRAY, {8, 8, 12}, cudaArrayCubemap | cudaArrayLayered},
                          {"gather", GATHER, ARRAY, {23, 11, 0}, cudaArrayTextureGather},
                          {"levels", LEVEL, LEVELS, {64, 40, 0}},
                          {"slopes", SLOPE, LEVELS, {64, 40, 0}}};
  const auto REAL = cudaChannelFormatKindFloat, SIGNED = cudaChannelFormatKindSigned,
             UNSIGNED = cudaChannelFormatKindUnsigned;
  const Format formats[] = {{"float", 32, REAL},
                            {"unsigned fraction of 8", 8, UNSIGNED, true},
                            {"half", 16, REAL},
                            {"unsigned fraction of 16", 16, UNSIGNED, true},
                            {"signed fraction of 8", 8, SIGNED, true},
                            {"signed fraction of 16", 16, SIGNED, true},
                            {"char", 8, SIGNED},
                            {"unsigned short", 16, UNSIGNED},
                            {"int", 32, SIGNED}};
  cudaMalloc(&textures, 2 * sizeof *textures);
  cudaMalloc(&places, FETCHES * sizeof *places);
  cudaMalloc(&results, FETCHES * sizeof *results);
  for (Format format : formats)
    for (int channels : {1, 2, 4}) try_modes(shapes[0], format, channels);
  for (Shape shape : shapes) {
    try_modes(shape, formats[0], 1);
    try_modes(shape, formats[1], 4);
  }
  cudaFree(textures), cudaFree(places), cudaFree(results);
  return cudaGetLastError();
}
