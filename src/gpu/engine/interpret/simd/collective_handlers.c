// Shuffles, votes and __syncwarp, for warps in which all lanes take part at once, so that none
// has to wait. Everything else is left to engine/interpret/collective.c.
#include "gpu/engine/interpret/collective.h"
#include "gpu/engine/interpret/simd/simd.h"

ALWAYS_INLINE bool names_all_lanes(const uint32_t *masks) {
  uint32_t absent[WARP_SIZE];
  FOR_ALL_LANES (lane) absent[lane] = ~masks[lane];
  return are_all_zero(absent, sizeof absent);
}

ALWAYS_INLINE void shuffle(Warp *w, const Insn *in, CollectiveMode mode) {
  const uint32_t *values = reg(w, in->in[1])->u32, *lanes = reg(w, in->in[2])->u32;
  const uint32_t *clamps = reg(w, in->in[3])->u32;
  uint32_t sources[WARP_SIZE];
  int32_t in_range[WARP_SIZE];
  FOR_ALL_LANES (lane) {
    ShuffleSource source = shuffle_source(mode, lane, lanes[lane], clamps[lane]);
    sources[lane] = source.lane;
    in_range[lane] = -source.is_in_range;
  }
  INDEPENDENT FOR_ALL_LANES (lane) w->exchange.result[lane] = values[sources[lane]];
  w->exchange.predicate = filled_lanes(in_range);
}

ALWAYS_INLINE void vote(Warp *w, const Insn *in, CollectiveMode mode) {
  LaneMask ballot = reg(w, in->in[1])->mask;
  FOR_ALL_LANES (lane) w->exchange.result[lane] = (uint32_t)ballot;
  w->exchange.predicate = vote_holds(mode, ballot, ALL_LANES) ? ALL_LANES : 0;
}

ALWAYS_INLINE bool serve(Warp *w, const Insn *in) {
  if (!names_all_lanes(reg(w, in->in[0])->u32)) return false;
  CollectiveMode mode = in->detail.control.mode;
  switch (mode) {
  case WARP_SYNC: NOTIFY(w->block, warp_barrier, w->index, ALL_LANES); return true;
  case SHUFFLE_UP: shuffle(w, in, SHUFFLE_UP); return true;
  case SHUFFLE_DOWN: shuffle(w, in, SHUFFLE_DOWN); return true;
  case SHUFFLE_BFLY: shuffle(w, in, SHUFFLE_BFLY); return true;
  case SHUFFLE_IDX: shuffle(w, in, SHUFFLE_IDX); return true;
  case VOTE_ALL:
  case VOTE_ANY:
  case VOTE_UNI:
  case VOTE_BALLOT: vote(w, in, mode); return true;
  default: return mode == MATRIX_MEET;
  }
}

WarpMask SIMD_NAME(serve_collective)(Block *block, const Insn *in, WarpMask warps) {
  FOR_EACH_WARP (i, warps) {
    if (!serve(&block->warps[i], in)) warps &= ~warp_bit(i);
  }
  return warps;
}
