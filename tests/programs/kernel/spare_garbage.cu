// A right kernel in which every block has unset values, in registers and in an array.
__global__ void pack(const int *in, int *out, int *count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, stack[20], top = 0, base, value;
  if (in[i] % 2) value = in[i] / n;
  if (threadIdx.x % 32 == 0) base = atomicAdd(count, 32);
  base = __shfl_sync(~0u, base, 0);
  while (top < in[i] % 20) stack[top] = top, top++;
  float4 point;
  point.x = point.y = point.z = top ? stack[top / 2] : base;
  ((float4 *)out)[i] = point;
  if (in[i] % 2 && value > 3) out[4 * i] = value;
}

int main() {
  const int n = 32 * 64;
  int *in, *out;
  cudaMallocManaged(&in, (n + 1) * sizeof *in), cudaMalloc(&out, n * sizeof(float4));
  for (int i = 0; i <= n; i++) in[i] = 7 * i;
  pack<<<32, 64>>>(in, out, in + n, 5);
  cudaFree(in), cudaFree(out);
}
