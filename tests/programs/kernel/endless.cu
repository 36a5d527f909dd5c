// A loop that never ends and has no effect, which an optimizer may not take for finished.
__global__ void forgets_to_count(int *out, int n) {
  int i = 0;
  while (i < n) continue; // BUG: timeout
  *out = 1;
}

int main() {
  int *out;
  cudaMalloc(&out, sizeof(int));
  forgets_to_count<<<4, 64>>>(out, 3);
  cudaDeviceSynchronize();
}
