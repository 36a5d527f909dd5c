// Random worlds for the project's checks.
#pragma once
#include "lab.h"
#include "serial.h"

// The program's own start has a single level, which hides most mistakes. Here each patch of 8 x 8
// cells has its own mix of states and its own range of levels, so that every rule is needed, and
// each comparison meets its boundary.
static void fill_world(lab::Case &c, Cell *world, int width, int height) {
  static const int eighths[8][2] = {{5, 1}, {3, 2}, {2, 4}, {0, 6}, {4, 2}, {4, 1}, {1, 5}, {6, 0}};
  static const int levels[8][4] = {// the least and the range, of predators and then of prey
                                   {0, 256, 0, 256}, {0, 3, 0, 14},    {90, 14, 98, 6},
                                   {253, 3, 253, 3}, {0, 8, 100, 156}, {10, 4, 20, 24},
                                   {100, 3, 100, 3}, {0, 2, 0, 3}};
  const int fresh_rows = 1031; // a taller world repeats them, to be made in good time
  for (int y = 0; y < height && y < fresh_rows; y++)
    for (int x = 0; x < width; x++) {
      int patch = x / 8 + y / 8 * 11, draw = (int)c.random_int(0, (1 << 30) - 1);
      int empty = eighths[patch % 8][0], predators = eighths[patch % 8][1], eighth = draw % 8;
      int state = eighth < empty ? EMPTY : eighth < empty + predators ? PREDATOR : PREY;
      const int *range = levels[patch / 8 % 8] + (state == PREY ? 2 : 0);
      int level = state == EMPTY ? 0 : range[0] + draw / 8 % range[1];
      world[y * width + x] = {(unsigned char)state, (unsigned char)level};
    }
  for (int y = fresh_rows; y < height; y++)
    memcpy(world + y * width, world + (y - fresh_rows) * width, width * sizeof(Cell));
}

static inline bool same(Cell a, Cell b) { return a.state == b.state && a.level == b.level; }
