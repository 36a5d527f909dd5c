// Each kernel overruns its array inside a function that a header defines.
#include <algorithm>
#include <complex>

__global__ void in_std_max(float *p, int n) {
  p[0] = std::max(p[1], p[n]); // BUG: out-of-bounds
}

__global__ void in_complex(float *p, int n) {
  p[0] = norm(((std::complex<float> *)p)[n / 2]); // BUG: out-of-bounds
}

__global__ void in_ldg(float *p, int n) {
  p[0] = __ldg(p + n); // BUG: out-of-bounds
}

__global__ void in_atomic(float *p, int n) {
  atomicAdd(p + n, 1); // BUG: out-of-bounds
}

int main() {
  const int n = 16;
  for (auto kernel : {in_std_max, in_complex, in_ldg, in_atomic}) {
    float *p;
    cudaMalloc(&p, n * sizeof(float));
    cudaMemset(p, 0, n * sizeof(float));
    kernel<<<1, 1>>>(p, n);
    cudaFree(p);
  }
}
