// The loop around your life_step, for the program in main.cpp. The next lab improves on it.
#include "checked.h"
#include "life.h"
#include <cuda_runtime.h>

void simulate(Cell *world, int width, int height, int steps, Encode encode) {
  size_t bytes = sizeof(Cell) * width * height;
  Cell *worlds[2];
  for (Cell *&one : worlds) CHECK(cudaMalloc(&one, bytes));
  CHECK(cudaMemcpy(worlds[0], world, bytes, cudaMemcpyHostToDevice));
  encode(world);
  for (int t = 1; t <= steps; t++) {
    life_step(worlds[(t - 1) % 2], worlds[t % 2], width, height);
    if (encode == skip_frame && t < steps) continue;
    CHECK(cudaMemcpy(world, worlds[t % 2], bytes, cudaMemcpyDeviceToHost));
    encode(world);
  }
  for (Cell *one : worlds) CHECK(cudaFree(one));
}
