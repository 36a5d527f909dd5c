__global__ void kernel(const int *in, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}
void twice(const int *in, int *out, int n) { kernel<<<(n + 31) / 32, 32>>>(in, out, n); }
