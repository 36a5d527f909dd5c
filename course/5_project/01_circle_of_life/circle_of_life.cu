// circle_of_life: port one step of the simulation in serial.h to the GPU.
//
// Without warplab: nvcc -I../../harness circle_of_life.cu check.cpp -o check
// The simulation:  nvcc -I../../harness circle_of_life.cu simulate.cu main.cpp -lgif -o life
#include "checked.h"
#include "life.h"
#include <cuda_runtime.h>

__global__ void step(const Cell *now, Cell *next, int width, int height) {
  // TODO 1: find this thread's column and row, and leave if they are outside the world.

  // TODO 2: look at the 8 neighbours in `now`. The world wraps round at its edges.

  // TODO 3: apply the rules, and store the cell in `next`.
}

// now and next are device pointers to `height` rows of `width` cells each.
void life_step(const Cell *now, Cell *next, int width, int height) {
  dim3 block(32, 8);
  dim3 grid(1, 1); // TODO 4: enough blocks for the whole world
  step<<<grid, block>>>(now, next, width, height);
  CHECK(cudaGetLastError());
}
