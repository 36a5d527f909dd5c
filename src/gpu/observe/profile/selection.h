// Which blocks of a launch are counted, and how many blocks each of them stands for.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// A sample comes in two halves: what both touch, or both crowd on, is common to the whole grid.
typedef enum {
  LAYER_SURE, // blocks that stand only for themselves
  LAYER_EVEN,
  LAYER_ODD,
  LAYER_COUNT,
  LAYER_NONE = LAYER_COUNT, // blocks that are not counted
} Layer;

// The first and the last block are often unlike the rest, so both are sure. Those between them are
// cut into equal stretches, of which one block each is drawn.
enum { SURE_BLOCKS = 2 };
typedef struct {
  uint64_t blocks;
  uint64_t draws; // an even number, or 0 if every block is sure
  uint32_t phase; // another one draws other blocks
} Selection;

// With about so many draws, but at least two. A sample of half the grid or more is all of it.
Selection selection_make(uint64_t blocks, uint64_t draws, uint64_t turn);
Layer selection_layer(const Selection *selection, uint64_t block);
// How many blocks one of that layer stands for, and the same applied to a count.
double selection_weight(const Selection *selection, Layer layer);
uint64_t selection_scale(const Selection *selection, Layer layer, uint64_t count);

static inline uint64_t selection_size(const Selection *selection) {
  return selection->draws ? selection->draws + SURE_BLOCKS : selection->blocks;
}
