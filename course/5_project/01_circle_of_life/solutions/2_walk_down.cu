// A thread walks down a column, and reuses what it found out about the two rows behind it.
//
// All that the rules ask of the neighbours are sums, maxima and minima, and those can be taken a
// row at a time. So a cell costs 3 loads in place of 9, and the wrap at the sides is worked out
// once for the whole walk, with no remainder.
#include "checked.h"
#include "life.h"
#include <cuda_runtime.h>

#define THREADS 128
#define ROWS 16 // of one walk

// Sums and extremes of some cells. Two tallies merge without a look at the cells themselves.
struct Tally {
  int sums; // prey in bits 0 to 3, predators in bits 4 to 7, the predators' levels from bit 8
  int highest, highest_prey, lowest_prey;
};

__device__ Tally tally(Cell cell) {
  int level = cell.level;
  if (cell.state == PREY) return {1, level, level, level};
  return {cell.state * (16 + 256 * level), level, 0, 256};
}

__device__ Tally merge(Tally a, Tally b) {
  return {a.sums + b.sums, max(a.highest, b.highest), max(a.highest_prey, b.highest_prey),
          min(a.lowest_prey, b.lowest_prey)};
}

// A warp's cells take every branch between them, so & and | are cheaper than && and ||.
__device__ Cell fate(Cell cell, Tally around) {
  int prey = around.sums & 15, predators = around.sums >> 4 & 15, levels = around.sums >> 8;
  bool caught = (predators == 1) & (levels > max(cell.level - 10, 0));
  bool spared = (cell.state == PREY) & !caught & (prey <= 2);
  bool turns = spared & (predators >= 2) & (levels > cell.level);
  bool stays = spared & (prey + predators < 8);
  bool born = (cell.state == EMPTY) & (prey >= 2);
  bool fed = (cell.state == PREDATOR) & (around.lowest_prey <= cell.level);
  int state = (turns | fed) ? PREDATOR : (born | stays) ? PREY : EMPTY;
  int level = born ? around.highest_prey : turns ? around.highest : cell.level;
  return {(unsigned char)state, (unsigned char)(state == EMPTY ? 0 : min(level + 1, 255))};
}

struct Row {
  Cell middle;
  Tally sides, all;
};

__device__ Row read_row(const Cell *row, int left, int x, int right) {
  Cell middle = row[x];
  Tally sides = merge(tally(row[left]), tally(row[right]));
  return {middle, sides, merge(sides, tally(middle))};
}

__global__ void step(const Cell *__restrict__ now, Cell *__restrict__ next, int width, int height) {
  int x = blockIdx.x * THREADS + threadIdx.x, top = blockIdx.y * ROWS;
  if (x >= width) return;
  int left = x > 0 ? x - 1 : width - 1, right = x + 1 < width ? x + 1 : 0;
  Row above = read_row(now + (top > 0 ? top - 1 : height - 1) * width, left, x, right);
  Row here = read_row(now + top * width, left, x, right);
#pragma unroll 4
  for (int y = top; y < min(top + ROWS, height); y++) {
    Row below = read_row(now + (y + 1 < height ? y + 1 : 0) * width, left, x, right);
    next[y * width + x] = fate(here.middle, merge(here.sides, merge(above.all, below.all)));
    above = here;
    here = below;
  }
}

void life_step(const Cell *now, Cell *next, int width, int height) {
  dim3 grid((width + THREADS - 1) / THREADS, (height + ROWS - 1) / ROWS);
  step<<<grid, THREADS>>>(now, next, width, height);
  CHECK(cudaGetLastError());
}
