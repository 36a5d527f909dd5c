// WRONG: the GPU stands idle
// It waits for the step before it encodes, so nothing overlaps.
#include "checked.h"
#include "life.h"
#include <cuda_runtime.h>
#include <string.h>

void simulate(Cell *world, int width, int height, int steps, Encode encode) {
  size_t bytes = sizeof(Cell) * width * height;
  Cell *worlds[2], *frames[2];
  for (int i = 0; i < 2; i++) CHECK(cudaMalloc(&worlds[i], bytes));
  for (int i = 0; i < 2; i++) CHECK(cudaMallocHost(&frames[i], bytes));
  memcpy(frames[0], world, bytes);
  CHECK(cudaMemcpy(worlds[0], frames[0], bytes, cudaMemcpyHostToDevice));

  for (int t = 0; t < steps; t++) {
    int now = t % 2, next = 1 - now;
    life_step(worlds[now], worlds[next], width, height);
    CHECK(cudaMemcpyAsync(frames[next], worlds[next], bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaStreamSynchronize(0));
    encode(frames[now]);
  }
  encode(frames[steps % 2]);
  memcpy(world, frames[steps % 2], bytes);

  for (int i = 0; i < 2; i++) CHECK(cudaFree(worlds[i]));
  for (int i = 0; i < 2; i++) CHECK(cudaFreeHost(frames[i]));
}
