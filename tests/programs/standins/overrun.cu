__global__ void fill(int *values) { values[threadIdx.x] = 1; } // BUG: 33 threads

int main() {
  int *values;
  cudaMalloc(&values, 32 * sizeof *values);
  fill<<<1, 33>>>(values);
  cudaDeviceSynchronize();
  cudaFree(values);
}
