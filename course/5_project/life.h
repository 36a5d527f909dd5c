// The Circle of Life: its cells, and the two functions that the project's labs are about.
#pragma once

enum { EMPTY, PREDATOR, PREY };
enum { TOP_LEVEL = 255 };

// A world is `height` rows of `width` cells. The alignment lets a cell be loaded in one piece.
struct alignas(2) Cell {
  unsigned char state;
  unsigned char level; // 0 in an empty cell
};

// One step. `now` and `next` are different worlds, both on the device. It need not wait.
void life_step(const Cell *now, Cell *next, int width, int height);

// Takes a world in host memory, which must stay as it is until the call returns.
using Encode = void (*)(const Cell *frame);

// Takes `world`, on the host, through `steps` steps, and leaves the result there. It calls `encode`
// steps + 1 times, in order: with the start, and with the world after each step.
void simulate(Cell *world, int width, int height, int steps, Encode encode);

// The `encode` of a run that makes no animation.
inline void skip_frame(const Cell *) {}
