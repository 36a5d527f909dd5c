// A decoded kernel: its graph, what the analyses found there, and the code made from it.
#pragma once
#include "gpu/engine/launch.h"
#include "gpu/ir/analysis/resources.h"
#include "gpu/ir/analysis/roots.h"

struct Kernel {
  Graph graph;
  Variation *varies; // by value
  Roots roots;
  Resources resources;
  uint64_t *variable_addresses; // of Graph.variables, in its image's memory
  const struct Program *program;
  struct CodeStore *store; // of its image
};

static inline LaunchConstants launch_constants(const Launch *launch) {
  Dim3 grid = launch->grid, block = launch->block;
  return (LaunchConstants){{grid.x, grid.y, grid.z},
                           {block.x, block.y, block.z},
                           launch->parameters,
                           .variable_addresses = launch->kernel->variable_addresses};
}
