// A thread walks down four columns at once, so neighbours share their work sideways too.
//
// One load of 8 bytes brings four cells, and one store takes them away. A row of the walk tallies
// 6 cells for 4 results, where the last step tallied 12. That needs rows that start on a multiple
// of 8 bytes; for other widths the same kernel is compiled to move single cells.
#include "checked.h"
#include "life.h"
#include <cuda_runtime.h>

#define THREADS 128
#define ROWS 24 // of one walk
#define SPAN 4  // its columns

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

struct alignas(SPAN * sizeof(Cell)) Span {
  Cell cells[SPAN];
};

struct Row {
  Span span;
  Tally tallies[SPAN + 2]; // with the cell on each side
};

template <bool ALIGNED> __device__ Row read_row(const Cell *cells, int x, int width) {
  Row row;
  if (ALIGNED) row.span = *(const Span *)(cells + x);
  for (int i = 0; i < SPAN; i++) {
    if (!ALIGNED) row.span.cells[i] = cells[x + i < width ? x + i : 0];
    row.tallies[i + 1] = tally(row.span.cells[i]);
  }
  row.tallies[0] = tally(cells[x > 0 ? x - 1 : width - 1]);
  row.tallies[SPAN + 1] = tally(cells[x + SPAN < width ? x + SPAN : 0]);
  return row;
}

__device__ Span fates(const Row &above, const Row &here, const Row &below) {
  Tally ends[SPAN + 2], columns[SPAN + 2];
  for (int i = 0; i < SPAN + 2; i++) {
    ends[i] = merge(above.tallies[i], below.tallies[i]);
    columns[i] = merge(ends[i], here.tallies[i]);
  }
  Span span;
  for (int i = 0; i < SPAN; i++)
    span.cells[i] = fate(here.span.cells[i], merge(ends[i + 1], merge(columns[i], columns[i + 2])));
  return span;
}

template <bool ALIGNED>
__global__ void step(const Cell *__restrict__ now, Cell *__restrict__ next, int width, int height) {
  int x = (blockIdx.x * THREADS + threadIdx.x) * SPAN, top = blockIdx.y * ROWS;
  if (x >= width) return;
  Row above = read_row<ALIGNED>(now + (top > 0 ? top - 1 : height - 1) * width, x, width);
  Row here = read_row<ALIGNED>(now + top * width, x, width);
  // After three turns each row is back in its own registers, so unrolling by 3 saves the moves.
#pragma unroll 3
  for (int y = top; y < min(top + ROWS, height); y++) {
    Row below = read_row<ALIGNED>(now + (y + 1 < height ? y + 1 : 0) * width, x, width);
    Span span = fates(above, here, below);
    if (ALIGNED) *(Span *)(next + y * width + x) = span;
    for (int i = 0; !ALIGNED && i < SPAN; i++)
      if (x + i < width) next[y * width + x + i] = span.cells[i];
    above = here;
    here = below;
  }
}

void life_step(const Cell *now, Cell *next, int width, int height) {
  dim3 grid((width + THREADS * SPAN - 1) / (THREADS * SPAN), (height + ROWS - 1) / ROWS);
  if (width % SPAN == 0)
    step<true><<<grid, THREADS>>>(now, next, width, height);
  else
    step<false><<<grid, THREADS>>>(now, next, width, height);
  CHECK(cudaGetLastError());
}
