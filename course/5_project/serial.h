// The simulation on the CPU: what there is to port, and what the port is compared with.
#pragma once
#include "life.h"

// Define this as `static __device__ inline` before the #include to get the rules for a kernel.
#ifndef RULE_FUNCTION
#define RULE_FUNCTION static inline
#endif

// What the rules need to know of a cell's 8 neighbours.
struct Neighbours {
  int prey = 0, predators = 0;
  int predator_levels = 0; // their sum
  int highest_prey = 0, lowest_prey = TOP_LEVEL, highest_predator = 0;
};

RULE_FUNCTION int larger(int a, int b) { return a > b ? a : b; }

RULE_FUNCTION void meet(Neighbours &n, Cell other) {
  if (other.state == PREY) {
    n.prey++;
    n.highest_prey = larger(n.highest_prey, other.level);
    if (other.level < n.lowest_prey) n.lowest_prey = other.level;
  } else if (other.state == PREDATOR) {
    n.predators++;
    n.predator_levels += other.level;
    n.highest_predator = larger(n.highest_predator, other.level);
  }
}

// The world is a torus. In one that is 1 or 2 cells across, a cell is met more than once.
RULE_FUNCTION Neighbours neighbours(const Cell *world, int width, int height, int x, int y) {
  const int columns[3] = {x > 0 ? x - 1 : width - 1, x, x < width - 1 ? x + 1 : 0};
  const int rows[3] = {y > 0 ? y - 1 : height - 1, y, y < height - 1 ? y + 1 : 0};
  Neighbours n;
  for (int j = 0; j < 3; j++)
    for (int i = 0; i < 3; i++)
      if (i != 1 || j != 1) meet(n, world[rows[j] * width + columns[i]]);
  return n;
}

// An animal one level above `level`.
RULE_FUNCTION Cell grown(int state, int level) {
  return {(unsigned char)state, (unsigned char)(level < TOP_LEVEL ? level + 1 : level)};
}

RULE_FUNCTION Cell fate(Cell cell, const Neighbours &n) {
  const Cell empty = {EMPTY, 0};
  if (cell.state == EMPTY) return n.prey >= 2 ? grown(PREY, n.highest_prey) : empty;
  if (cell.state == PREDATOR)
    return n.prey == 0 || n.lowest_prey > cell.level ? empty : grown(PREDATOR, cell.level);
  if (n.predators == 1 && n.predator_levels > larger(cell.level - 10, 0)) return empty;
  if (n.prey > 2) return empty;
  if (n.predators >= 2 && n.predator_levels > cell.level)
    return grown(PREDATOR, larger(n.highest_prey, n.highest_predator));
  if (n.prey + n.predators == 8) return empty;
  return grown(PREY, cell.level);
}

RULE_FUNCTION Cell next_cell(const Cell *world, int width, int height, int x, int y) {
  return fate(world[y * width + x], neighbours(world, width, height, x, y));
}

RULE_FUNCTION void serial_step(const Cell *now, Cell *next, int width, int height) {
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) next[y * width + x] = next_cell(now, width, height, x, y);
}
