// Right behaviour: PASSED with no finding. A block for each SM answers each of the host's requests.
#include <cstdio>
const int BLOCKS = 132, ROUNDS = 20;
__global__ void serve(volatile int *request, int *answers) {
  for (int round = 1; round <= ROUNDS; round++) {
    if (threadIdx.x == 0) {
      while (*request < round) continue;
      atomicAdd_system(answers, 1);
    }
    __syncthreads();
  }
}
int main() {
  volatile int *box;
  cudaMallocHost(&box, 2 * sizeof(int));
  box[0] = box[1] = 0;
  serve<<<BLOCKS, 128>>>(box, (int *)box + 1);
  for (int round = 1; round <= ROUNDS; round++) {
    box[0] = round;
    while (box[1] < BLOCKS * round) continue;
  }
  puts(cudaDeviceSynchronize() == cudaSuccess ? "PASSED" : "FAILED");
  cudaFreeHost((void *)box);
}
