// Sums in a thread's own arrays that were never zeroed: one stays on the stack, and the other
// becomes registers. The exit status has a bit for each that comes out as if it had been.
__global__ void add_up(float *out, int n) {
  float on_stack[4], in_registers[2]; // BUG: no check sees this
  for (int k = 0; k < n; k++) {
    on_stack[k * k % 4] += 1;
    for (int j = 0; j < 2; j++) in_registers[j] += k * j;
  }
  out[0] = on_stack[1];
  out[1] = in_registers[1];
}

int main() {
  float *out;
  cudaMallocManaged(&out, 2 * sizeof *out);
  add_up<<<1, 1>>>(out, 100);
  cudaDeviceSynchronize();
  int status = (out[0] == 50) + 2 * (out[1] == 4950);
  cudaFree(out);
  return status;
}
