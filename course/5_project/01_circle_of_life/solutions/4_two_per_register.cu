// Two cells in each register, so that every instruction does the work of two.
//
// The kernel is limited by its integer instructions, and no number in it needs more than 15 bits.
// So a register holds a pair, one in each half. Sums need nothing new, as no carry crosses the
// middle. A comparison is a subtraction that leaves its answer in the top bit of each half, and
// the rules become ANDs and ORs of those bits. A thread now takes 8 columns, in one 16-byte load.
#include "checked.h"
#include "life.h"
#include <cuda_runtime.h>

#define THREADS 128
#define ROWS 8  // of one walk, which is unrolled: a longer one is slower
#define PAIRS 4 // across it
#define SPAN (2 * PAIRS)

using Pair = unsigned;
constexpr Pair BOTH = 0x00010001; // n * BOTH has n in each half

// An H100 has one instruction for each of these. AMD's compiler has no such names.
#ifdef __HIP__
__device__ Pair max2(Pair a, Pair b) {
  return max(a >> 16, b >> 16) << 16 | max(a & 0xffff, b & 0xffff);
}
__device__ Pair min2(Pair a, Pair b) { return a ^ b ^ max2(a, b); }
#else
__device__ Pair max2(Pair a, Pair b) { return __vmaxu2(a, b); }
__device__ Pair min2(Pair a, Pair b) { return __vminu2(a, b); }
#endif

// A truth is the top bit of a half. The bits below it mean nothing.
__device__ Pair greater(Pair a, Pair b) { return a + 0x7fff * BOTH - b; }
__device__ Pair as_number(Pair truth) { return truth >> 15 & BOTH; }
__device__ Pair choose(Pair truth, Pair yes, Pair no) {
  Pair mask = as_number(truth) * 0xffff;
  return (yes & mask) | (no & ~mask);
}

// The high half of `left`, then the low half of `right`: the pair that lies between two others.
__device__ Pair between(Pair left, Pair right) { return __byte_perm(left, right, 0x5432); }

struct Tally {
  Pair counts; // predators in bits 0 to 3, prey in bits 4 to 7
  Pair predator_levels, highest;
  Pair highest_prey, lowest_prey; // with the state above the level, so that any prey wins
};

__device__ Tally tally(Pair cells) {
  Pair levels = __byte_perm(cells, 0, 0x4341), ranks = __byte_perm(cells, 0, 0x2301);
  Pair predators = cells & PREDATOR * BOTH, prey = cells & PREY * BOTH;
  return {predators + 8 * prey, levels & predators * 255, levels, ranks,
          ranks ^ (PREY << 8) * BOTH};
}

__device__ Tally merge(Tally a, Tally b) {
  return {a.counts + b.counts, a.predator_levels + b.predator_levels, max2(a.highest, b.highest),
          max2(a.highest_prey, b.highest_prey), min2(a.lowest_prey, b.lowest_prey)};
}

__device__ Tally between(Tally a, Tally b) {
  return {between(a.counts, b.counts), between(a.predator_levels, b.predator_levels),
          between(a.highest, b.highest), between(a.highest_prey, b.highest_prey),
          between(a.lowest_prey, b.lowest_prey)};
}

__device__ Pair fate(Pair cells, Tally around) {
  Pair level = tally(cells).highest, is_predator = cells << 15, is_prey = cells << 14;
  Pair predators = around.counts & 15 * BOTH, prey = around.counts >> 4 & 15 * BOTH;
  Pair levels = around.predator_levels, pack = greater(predators, BOTH);
  Pair caught = ~pack & greater(levels, 0) & greater(levels + 10 * BOTH, level);
  Pair spared = is_prey & ~caught & ~greater(prey, 2 * BOTH);
  Pair turns = spared & pack & greater(levels, level);
  Pair stays = spared & ~turns & ~greater(prey + predators, 7 * BOTH);
  Pair born = ~is_predator & ~is_prey & greater(prey, BOTH);
  Pair fed = is_predator & ~greater(around.lowest_prey, level);

  level = choose(born, around.highest_prey & 255 * BOTH, choose(turns, around.highest, level));
  Pair alive = as_number(turns | fed | born | stays);
  return (min2(level + BOTH, 255 * BOTH) << 8 & alive * 0xff00) + alive + as_number(born | stays);
}

// The last pair holds the cell to the right of the span, then the one to its left. So the five
// form a ring, in which each has its neighbours on both sides.
struct Row {
  Pair pairs[PAIRS + 1];
};

template <bool ALIGNED> __device__ Row read_row(const Cell *row, int x, int width) {
  auto at = [&](int i) -> Pair { return ((const unsigned short *)row)[i < width ? i : 0]; };
  Pair sides = at(x + SPAN) | at(x > 0 ? x - 1 : width - 1) << 16;
  auto pair = [&](int i) { return at(x + 2 * i) | at(x + 2 * i + 1) << 16; };
  if (!ALIGNED) return {{pair(0), pair(1), pair(2), pair(3), sides}};
  uint4 span = *(const uint4 *)(row + x);
  return {{span.x, span.y, span.z, span.w, sides}};
}

template <bool ALIGNED> __device__ void write_row(Cell *row, int x, int width, const Pair *pairs) {
  if (ALIGNED) *(uint4 *)(row + x) = make_uint4(pairs[0], pairs[1], pairs[2], pairs[3]);
  for (int i = 0; !ALIGNED && i < SPAN; i++)
    if (x + i < width) ((unsigned short *)row)[x + i] = pairs[i / 2] >> i % 2 * 16;
}

template <bool ALIGNED>
__global__ void step(const Cell *__restrict__ now, Cell *__restrict__ next, int width, int height) {
  int x = (blockIdx.x * THREADS + threadIdx.x) * SPAN, top = blockIdx.y * ROWS;
  if (x >= width) return;
  auto read = [&](int y) {
    return read_row<ALIGNED>(now + (y < height ? y : 0) * width, x, width);
  };
  Row above = read(top > 0 ? top - 1 : height - 1), here = read(top), below = read(top + 1);
  // Unrolled, the compiler keeps a row's tallies for the two rows after it.
#pragma unroll
  for (int i = 0; i < ROWS; i++) {
    if (top + i >= height) break;
    Row ahead = read(top + i + 2); // on its way while this row is worked out
    Tally ends[PAIRS + 1], columns[PAIRS + 1];
    for (int p = 0; p <= PAIRS; p++) {
      ends[p] = merge(tally(above.pairs[p]), tally(below.pairs[p]));
      columns[p] = merge(ends[p], tally(here.pairs[p]));
    }
    Pair results[PAIRS];
    Tally left = between(columns[PAIRS], columns[0]);
    for (int p = 0; p < PAIRS; p++) {
      Tally right = between(columns[p], columns[p + 1]);
      results[p] = fate(here.pairs[p], merge(ends[p], merge(left, right)));
      left = right;
    }
    write_row<ALIGNED>(next + (top + i) * width, x, width, results);
    above = here;
    here = below;
    below = ahead;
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
