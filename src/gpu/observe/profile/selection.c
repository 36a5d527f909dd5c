#include "gpu/observe/profile/selection.h"

typedef unsigned __int128 Wide;

// Fractions of 2^32. No multiple of an irrational number is whole, so steps of the first fall in
// with no row's length and no bit of an index. The second keeps one turn from repeating another.
#define GOLDEN_RATIO UINT32_C(0x9e3779b9)
#define ROOT_OF_TWO UINT32_C(0x6a09e667)

Selection selection_make(uint64_t blocks, uint64_t draws, uint64_t turn) {
  draws = draws < 2 ? 2 : draws + draws % 2;
  return (Selection){blocks, 2 * (draws + SURE_BLOCKS) <= blocks ? draws : 0,
                     (uint32_t)(turn + 1) * ROOT_OF_TWO};
}

Layer selection_layer(const Selection *selection, uint64_t block) {
  if (!selection->draws || block == 0 || block == selection->blocks - 1) return LAYER_SURE;
  // In these units a block is `draws` long, and a stretch `inner`.
  uint64_t inner = selection->blocks - SURE_BLOCKS, begin = (block - 1) * selection->draws;
  uint64_t end = begin + selection->draws;
  for (uint64_t stretch = begin / inner; stretch * inner < end; stretch++) {
    uint32_t fraction = selection->phase + (uint32_t)stretch * GOLDEN_RATIO;
    uint64_t drawn = stretch * inner + (uint64_t)((Wide)fraction * inner >> 32);
    if (drawn >= begin && drawn < end) return stretch % 2 ? LAYER_ODD : LAYER_EVEN;
  }
  return LAYER_NONE;
}

double selection_weight(const Selection *selection, Layer layer) {
  if (layer == LAYER_SURE || !selection->draws) return 1;
  return (double)(selection->blocks - SURE_BLOCKS) / (double)selection->draws;
}

uint64_t selection_scale(const Selection *selection, Layer layer, uint64_t count) {
  return layer == LAYER_SURE ? count
                             : (uint64_t)((double)count * selection_weight(selection, layer) + 0.5);
}
