// One mistake with a texture or a surface, by the name in its `// BUG` comment.
#include <string.h>

const int SIZE = 64;

__global__ void read_line(cudaTextureObject_t line, float *out) {
  int i = blockIdx.x * SIZE + threadIdx.x;
  out[i] = 2 * tex1Dfetch<float>(line, i + 1); // BUG destroyed freed null unwritten long race shape
}

__global__ void write_image(cudaSurfaceObject_t image, int step, int rows_apart) {
  int x = step * threadIdx.x, y = blockIdx.x * rows_apart;
  surf2Dwrite(1.0f * blockIdx.x, image, x, y); // BUG outside elements gone overlap
}

static const char *mistake;
static bool is(const char *name) { return !strcmp(mistake, name); }

int main(int, char **argv) {
  mistake = argv[1];
  const size_t bytes = SIZE * SIZE * sizeof(float);
  float *in, *out;
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  cudaMemset(in, 0, is("unwritten") ? bytes / 2 : bytes);
  cudaChannelFormatDesc texel = cudaCreateChannelDesc<float>();
  cudaResourceDesc memory = {cudaResourceTypeLinear}, array = {};
  memory.res.linear = {in, texel, is("long") ? 2 * bytes : bytes};
  cudaMallocArray(&array.res.array.array, &texel, SIZE, SIZE, cudaArraySurfaceLoadStore);
  cudaTextureDesc how = {};
  cudaTextureObject_t line;
  cudaSurfaceObject_t image;
  cudaCreateTextureObject(&line, is("shape") ? &array : &memory, &how, NULL);
  cudaCreateSurfaceObject(&image, &array);

  // The launches before the mistake may be replayed, which must not hide it.
  for (int i = 0; i < 20 && (is("destroyed") || is("freed")); i++)
    read_line<<<SIZE, SIZE>>>(line, out);
  if (is("destroyed")) cudaDestroyTextureObject(line);
  if (is("freed")) cudaFree(in);
  if (is("gone")) cudaDestroySurfaceObject(image);
  read_line<<<SIZE, SIZE>>>(is("null") ? 0 : line, is("race") ? in : out);
  write_image<<<SIZE + is("outside"), SIZE>>>(image, is("elements") ? 1 : 4, !is("overlap"));
  cudaDeviceSynchronize();
  cudaDeviceReset();
}
