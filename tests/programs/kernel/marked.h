// For a program whose kernels all run, one after the other. Each has a finding at its marked line,
// or none. `in` holds 0, 1, 2 and so on, and `n` is the block's 64 threads.
#include <cstdio>
#include <vector>

typedef void Case(int *out, const int *in, int n);

static std::vector<Case *> cases;

#define T threadIdx.x
#define CASE(name)                                                                                 \
  __global__ void name(int *out, const int *in, int n);                                            \
  static bool name##_is_listed = (cases.push_back(name), true);                                    \
  __global__ void name(int *out, const int *in, int n)

int main() {
  const int n = 64, length = 16 * n;
  int *out, *in, numbers[length];
  for (int i = 0; i < length; i++) numbers[i] = i;
  cudaMalloc(&out, sizeof numbers), cudaMalloc(&in, sizeof numbers);
  cudaMemset(out, 0, sizeof numbers);
  cudaMemcpy(in, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  for (Case *kernel : cases) kernel<<<1, n, sizeof numbers>>>(out, in, n);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  cudaFree(out), cudaFree(in);
}
