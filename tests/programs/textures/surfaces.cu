// Reads and writes surfaces of every shape, in and out of range, and prints a hash of what results.
#include <stdio.h>

const int WIDTH = 12, HEIGHT = 12, DEPTH = 6;

// Each thread has a place of its own, so only reads are clamped.
template <class T>
__global__ void scramble(cudaSurfaceObject_t from, cudaSurfaceObject_t to, int shape,
                         cudaSurfaceBoundaryMode mode) {
  int x = (threadIdx.x - 2) * sizeof(T), y = threadIdx.y - 2, z = blockIdx.x - 1;
  int other = x + 2 * sizeof(T);
  const auto ZERO = cudaBoundaryModeZero;
  T value;
  if (shape == 0 && !y && !z) surf1Dwrite(surf1Dread<T>(from, other, mode), to, x, ZERO);
  if (shape == 1 && !z)
    surf2Dread(&value, from, other, y - 3, mode), surf2Dwrite(value, to, x, y, ZERO);
  if (shape == 2) surf3Dwrite(surf3Dread<T>(from, other, y + 1, z - 1, mode), to, x, y, z, ZERO);
  if (shape == 3 && !y)
    surf1DLayeredwrite(surf1DLayeredread<T>(from, other, z - 1, mode), to, x, z, ZERO);
  if (shape == 4)
    surf2DLayeredwrite(surf2DLayeredread<T>(from, other, y, z + 1, mode), to, x, y, z, ZERO);
  if (shape == 5 && z >= 0 && z < DEPTH)
    surfCubemapwrite(surfCubemapread<T>(from, other, y + 1, 5 - z, mode), to, x, y, z, ZERO);
}

template <class T> void try_shapes(const char *name) {
  const cudaExtent sizes[] = {{WIDTH, 0, 0},     {WIDTH, HEIGHT, 0},     {WIDTH, HEIGHT, DEPTH},
                              {WIDTH, 0, DEPTH}, {WIDTH, HEIGHT, DEPTH}, {WIDTH, HEIGHT, DEPTH}};
  const unsigned flags[] = {0, 0, 0, cudaArrayLayered, cudaArrayLayered, cudaArrayCubemap};
  printf("%s:", name);
  for (int trial = 0; trial < 12; trial++) {
    int shape = trial / 2;
    cudaExtent size = sizes[shape],
               box = {WIDTH, size.height + !size.height, size.depth + !size.depth};
    unsigned char bytes[WIDTH * HEIGHT * DEPTH * sizeof(T)];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = i * 7 + i / 251;
    cudaPitchedPtr host = {bytes, WIDTH * sizeof(T), WIDTH, box.height};
    cudaChannelFormatDesc texel = cudaCreateChannelDesc<T>();
    cudaResourceDesc resources[2] = {};
    cudaSurfaceObject_t surfaces[2];
    for (int i = 0; i < 2; i++) {
      cudaMalloc3DArray(&resources[i].res.array.array, &texel, size,
                        flags[shape] | cudaArraySurfaceLoadStore);
      cudaCreateSurfaceObject(&surfaces[i], &resources[i]);
    }
    cudaMemcpy3DParms up = {NULL, {}, host, resources[0].res.array.array,
                            {},   {}, box,  cudaMemcpyDefault};
    cudaMemcpy3DParms down = {
        resources[1].res.array.array, {}, {}, NULL, {}, host, box, cudaMemcpyDefault};
    cudaMemcpy3D(&up);
    scramble<T><<<8, dim3(16, 16)>>>(surfaces[0], surfaces[1], shape,
                                     (cudaSurfaceBoundaryMode)(trial % 2));
    cudaMemcpy3D(&down);
    unsigned hash = 0;
    for (unsigned char byte : bytes) hash = (hash ^ hash >> 15 ^ byte) * 0x9e3779b1;
    printf(" %04x", hash >> 16);
    for (int i = 0; i < 2; i++) {
      cudaDestroySurfaceObject(surfaces[i]);
      cudaFreeArray(resources[i].res.array.array);
    }
  }
  puts("");
}

int main() {
  try_shapes<signed char>("char");
  try_shapes<uchar2>("uchar2");
  try_shapes<float>("float");
  try_shapes<short4>("short4");
  try_shapes<uint4>("uint4");
  return cudaGetLastError();
}
