// Prints how far a matrix product is from the same in float64, over all its elements. On a card:
//
//   nvcc -O2 -arch=native bench/matmul_error.cu FILE -lcublas -o matmul_error && ./matmul_error
//
// FILE is a solution of matmul_tiled, or its vendor file.
#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>

#include <random>
#include <vector>

extern "C" void solve(const float *a, const float *b, float *c, int m, int n, int k);

__global__ void multiply_in_doubles(const float *a, const float *b, double *c, int n, int k) {
  size_t row = blockIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
  double sum = 0;
  for (size_t i = 0; i < (size_t)n; i++) sum += (double)a[row * n + i] * b[i * k + col];
  c[row * k + col] = sum;
}

static float *random_matrix(size_t count, float lowest, unsigned seed) {
  std::mt19937 engine(seed);
  std::uniform_real_distribution<double> uniform(lowest, 1);
  std::vector<float> values(count);
  for (float &value : values) value = (float)uniform(engine);
  float *matrix;
  cudaMalloc(&matrix, count * sizeof(float));
  cudaMemcpy(matrix, values.data(), count * sizeof(float), cudaMemcpyHostToDevice);
  return matrix;
}

template <typename T> static std::vector<T> take(T *from, size_t count) {
  std::vector<T> values(count);
  cudaMemcpy(values.data(), from, count * sizeof(T), cudaMemcpyDeviceToHost);
  cudaFree(from);
  return values;
}

// `k` is a multiple of 256.
static void measure(int m, int n, int k, float lowest) {
  size_t count = (size_t)m * k;
  float *a = random_matrix((size_t)m * n, lowest, 1), *b = random_matrix((size_t)n * k, lowest, 2);
  float *c;
  double *exact;
  cudaMalloc(&c, count * sizeof(float));
  cudaMalloc(&exact, count * sizeof(double));
  solve(a, b, c, m, n, k);
  multiply_in_doubles<<<dim3(k / 256, m), 256>>>(a, b, exact, n, k);
  std::vector<float> got = take(c, count);
  std::vector<double> wanted = take(exact, count);
  cudaFree(a);
  cudaFree(b);
  double errors = 0, values = 0, worst = 0;
  for (size_t i = 0; i < count; i++) {
    double error = got[i] - wanted[i];
    errors += error * error;
    values += wanted[i] * wanted[i];
    worst = fmax(worst, fabs(error));
  }
  printf("%d x %d x %d, uniform in [%g, 1): relative RMS error %.2e, largest error %.2e\n", m, n, k,
         lowest, sqrt(errors / values), worst);
}

int main() {
  // Errors of one sign show only where the terms have one sign too.
  for (float lowest : {-1.0f, 0.0f}) {
    measure(4096, 4096, 4096, lowest);
    measure(8192, 6144, 4096, lowest);
  }
  cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) fprintf(stderr, "matmul_error: %s\n", cudaGetErrorString(error));
  return error != cudaSuccess;
}
