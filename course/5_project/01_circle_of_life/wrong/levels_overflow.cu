// WRONG: levels stop at 255
// Level 255 is followed by level 0.
#include "checked.h"
#include "life.h"
#include <cuda_runtime.h>

__device__ Cell grown(int state, int level) {
  return {(unsigned char)state, (unsigned char)(level + 1)};
}

__global__ void step(const Cell *now, Cell *next, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  int prey = 0, predators = 0, predator_levels = 0;
  int highest = 0, highest_prey = 0, lowest_prey = 256;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++) {
      if (dx == 0 && dy == 0) continue;
      // In C, -1 % width is -1. Adding the width first keeps it from going negative.
      Cell other = now[(y + dy + height) % height * width + (x + dx + width) % width];
      int level = other.level;
      highest = max(highest, level);
      if (other.state == PREY) {
        prey++;
        highest_prey = max(highest_prey, level);
        lowest_prey = min(lowest_prey, level);
      } else if (other.state == PREDATOR) {
        predators++;
        predator_levels += level;
      }
    }

  Cell cell = now[y * width + x], result = {EMPTY, 0};
  if (cell.state == EMPTY) {
    if (prey >= 2) result = grown(PREY, highest_prey);
  } else if (cell.state == PREDATOR) {
    if (lowest_prey <= cell.level) result = grown(PREDATOR, cell.level);
  } else {
    bool dies = (predators == 1 && predator_levels > max(cell.level - 10, 0)) || prey > 2;
    bool turns = predators >= 2 && predator_levels > cell.level;
    if (!dies && turns) result = grown(PREDATOR, highest);
    if (!dies && !turns && prey + predators < 8) result = grown(PREY, cell.level);
  }
  next[y * width + x] = result;
}

void life_step(const Cell *now, Cell *next, int width, int height) {
  dim3 block(32, 8);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  step<<<grid, block>>>(now, next, width, height);
  CHECK(cudaGetLastError());
}
