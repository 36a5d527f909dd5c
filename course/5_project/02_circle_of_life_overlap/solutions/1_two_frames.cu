// Queue the next step and its copy, encode the frame in hand, and only then wait.
//
// A launch returns at once, and so does cudaMemcpyAsync to pinned memory. One stream keeps the two
// in order. The frames take turns in two buffers, so the GPU never writes the one being encoded.
// A step then costs the longer of the CPU's share and the GPU's, and no longer their sum.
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
    encode(frames[now]);
    CHECK(cudaStreamSynchronize(0));
  }
  encode(frames[steps % 2]);
  memcpy(world, frames[steps % 2], bytes);

  for (int i = 0; i < 2; i++) CHECK(cudaFree(worlds[i]));
  for (int i = 0; i < 2; i++) CHECK(cudaFreeHost(frames[i]));
}
