// The references that CUDA 12 removed: bound in each way, bound again, and changed after binding.
#include <stdio.h>

texture<float> line;
texture<unsigned char, 2, cudaReadModeNormalizedFloat> bytes;
texture<float, cudaTextureType2D> image;
surface<void, 2> canvas;

template <class T> __device__ T between(texture<T, 2> from, float x) {
  return tex2D(from, x, 0.5f);
}

__global__ void paint() { surf2Dwrite(10.0f * threadIdx.x, canvas, 4 * threadIdx.x, 0); }

__global__ void look(float *out, int shift) {
  out[0] = tex1Dfetch(line, shift + 1);
  out[1] = tex1Dfetch(line, -1);
  out[2] = tex2D(bytes, 3, 1);
  out[3] = between(image, 2.25f);
}

static float *out;

// Equal launches may be replayed, which must not hide a change.
static void show(int shift) {
  float seen[4];
  for (int i = 0; i < 20; i++) look<<<1, 1>>>(out, shift);
  cudaMemcpy(seen, out, sizeof seen, cudaMemcpyDeviceToHost);
  printf("%g %g %g %g\n", seen[0], seen[1], seen[2], seen[3]);
}

int main() {
  float numbers[] = {1, 2, 3, 4}, *linear;
  cudaMalloc(&out, sizeof numbers);
  cudaMalloc(&linear, sizeof numbers);
  cudaMemcpy(linear, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  cudaBindTexture(NULL, line, linear);

  void *rows;
  size_t pitch, offset;
  cudaMallocPitch(&rows, &pitch, 4, 2);
  cudaMemset2D(rows, pitch, 51, 4, 2);
  cudaBindTexture2D(NULL, bytes, rows, cudaCreateChannelDesc<unsigned char>(), 4, 2, pitch);

  cudaArray *array;
  cudaMallocArray(&array, &image.channelDesc, 4, 1, cudaArraySurfaceLoadStore);
  cudaBindSurfaceToArray(canvas, array);
  cudaBindTextureToArray(image, array);
  paint<<<1, 4>>>();
  show(0);
  image.filterMode = cudaFilterModeLinear;
  show(0);
  cudaBindTexture(&offset, line, linear + 2, 2 * sizeof(float));
  show(offset / sizeof(float));

  cudaUnbindTexture(line);
  cudaFreeArray(array), cudaFree(rows), cudaFree(linear), cudaFree(out);
  return cudaGetLastError();
}
