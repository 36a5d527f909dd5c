// circle_of_life_overlap: encode frame t on the CPU while the GPU computes step t + 1.
//
// Without warplab: nvcc -I../../harness circle_of_life_overlap.cu step.cu check.cpp -o check
// For the simulation, put `main.cpp -lgif` in the place of check.cpp.
#include "checked.h"
#include "life.h"
#include <cuda_runtime.h>
#include <string.h>

// This gives the right frames, but the CPU and the GPU take turns. life.h says what it must do.
void simulate(Cell *world, int width, int height, int steps, Encode encode) {
  size_t bytes = sizeof(Cell) * width * height;
  Cell *worlds[2]; // step t is in worlds[t % 2]
  for (int i = 0; i < 2; i++) CHECK(cudaMalloc(&worlds[i], bytes));
  // TODO 1: two pinned buffers for frames: one to encode, and one for the GPU to fill.
  CHECK(cudaMemcpy(worlds[0], world, bytes, cudaMemcpyHostToDevice));

  encode(world);
  for (int t = 0; t < steps; t++) {
    // TODO 2: queue step t + 1 and its copy, then encode frame t, and only then wait.
    life_step(worlds[t % 2], worlds[(t + 1) % 2], width, height);
    CHECK(cudaMemcpy(world, worlds[(t + 1) % 2], bytes, cudaMemcpyDeviceToHost));
    encode(world);
  }

  // TODO 3: the last frame, which must also end up in `world`.
  for (int i = 0; i < 2; i++) CHECK(cudaFree(worlds[i]));
}
