// BUG in each case: a bad pointer whose cause is not the usual one. The argument names the case.
#include <cstring>

struct Shape {
  __host__ __device__ virtual float area() const = 0;
};

struct Square : Shape {
  float side = 2;
  __host__ __device__ float area() const override { return side * side; }
};

__global__ void measure(const Shape *shape, float *out) { *out = shape->area(); }

__global__ void take(float **rows, int length) {
  rows[threadIdx.x] = new float[length]; // FULL
}

__global__ void fill(float **rows) { rows[threadIdx.x][1] = 1; }

int main(int, char **argv) {
  void *memory;
  cudaMalloc(&memory, 64 * sizeof(float *));
  if (!strcmp(argv[1], "virtual")) {
    Square square;
    cudaMemcpy(memory, &square, sizeof square, cudaMemcpyHostToDevice);
    measure<<<1, 1>>>((Shape *)memory, (float *)memory + 16);
  } else {
    take<<<1, 64>>>((float **)memory, 100000);
    fill<<<1, 64>>>((float **)memory);
  }
  cudaDeviceSynchronize();
}
