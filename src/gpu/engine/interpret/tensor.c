#include "gpu/engine/interpret/tensor.h"

enum { ROW_ALIGNMENT = 16, TILE_ALIGNMENT = 32 };

static void announce(const Warp *w, const Insn *in, LaneMask lanes, MatrixRule rule,
                     uint64_t value) {
  MatrixMisuse misuse = {actor_of(w, in->site, lanes), rule, value, in->detail.tile.element_bytes};
  NOTIFY_MISHAP(w->block, matrix_misuse, &misuse);
}

const Insn *tensor_fail_partial_warp(Warp *w, const Insn *in) {
  announce(w, in, w->active, MATRIX_WHOLE_WARP, 0);
  return launch_fail(w, in->site, first_lane(w->active), LAUNCH_PARTIAL_WARP);
}

// A warp's access to a matrix is one act, so it comes before or after each lane's own accesses.
const Insn *exec_matrix_order(Warp *w, const Insn *in) {
  if (w->active != ALL_LANES) return tensor_fail_partial_warp(w, in);
  NOTIFY(w->block, warp_barrier, w->index, ALL_LANES);
  return in + 1;
}

static LaneMask differing_lanes(const Warp *w, Slot slot) {
  LaneMask lanes = 0;
  FOR_ALL_LANES (lane) lanes |= (LaneMask)(lane_get(w, slot, lane) != lane_get(w, slot, 0)) << lane;
  return lanes;
}

bool tensor_misplaces_tile(const TileDetail *tile, uint64_t address, uint64_t stride,
                           MatrixMisuse *misuse) {
  if (stride * tile->element_bytes % ROW_ALIGNMENT) {
    *misuse = (MatrixMisuse){.rule = MATRIX_STRIDE, .value = stride};
    return true;
  }
  misuse->rule = address % ROW_ALIGNMENT ? MATRIX_ADDRESS : MATRIX_FULL_ALIGNMENT;
  misuse->value = address % TILE_ALIGNMENT;
  return misuse->value && (misuse->rule == MATRIX_ADDRESS || tile->row_bytes >= TILE_ALIGNMENT);
}

const Insn *exec_matrix_tile(Warp *w, const Insn *in) {
  if (!w->block->grid->launch->checked) return in + 1;
  LaneMask others = differing_lanes(w, in->in[0]) | differing_lanes(w, in->in[1]);
  MatrixMisuse misuse;
  if (others)
    announce(w, in, others, MATRIX_SAME_TILE, 0);
  else if (tensor_misplaces_tile(&in->detail.tile, lane_get(w, in->in[0], 0),
                                 lane_get(w, in->in[1], 0), &misuse))
    announce(w, in, ALL_LANES, misuse.rule, misuse.value);
  return in + 1;
}

LaneMask tensor_misaligned_rows(const TileDetail *tile, const uint32_t *addresses) {
  LaneMask lanes = 0;
  FOR_EACH_LANE (lane, first_lanes(tile->rows))
    lanes |= (LaneMask)(addresses[lane] % ROW_ALIGNMENT != 0) << lane;
  return lanes;
}

const Insn *exec_matrix_rows(Warp *w, const Insn *in) {
  const uint32_t *addresses = reg(w, in->in[0])->u32;
  LaneMask misaligned = tensor_misaligned_rows(&in->detail.tile, addresses);
  if (!misaligned) return in + 1;
  unsigned lane = first_lane(misaligned);
  announce(w, in, lane_bit(lane), MATRIX_ROW_ADDRESS, addresses[lane] % ROW_ALIGNMENT);
  return launch_fail(w, in->site, lane, LAUNCH_MISALIGNED);
}
