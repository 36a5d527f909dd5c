// Shuffles, votes and __syncwarp, for warps in which all lanes take part at once, so that none
// has to wait. Everything else is left to engine/interpret/collective.c.
#include "gpu/engine/interpret/collective.h"
#include "gpu/engine/interpret/simd/simd.h"

ALWAYS_INLINE bool names_all_lanes(const Reg *masks, bool is_wide) {
  uint32_t absent[WARP_SIZE];
  FOR_ALL_LANES (lane)
    absent[lane] =
        ~(is_wide ? (uint32_t)(masks->u64[lane] & masks->u64[lane] >> 32) : masks->u32[lane]);
  return are_all_zero(absent, sizeof absent);
}

ALWAYS_INLINE void shuffle(Warp *w, const Insn *in, CollectiveMode mode, unsigned span) {
  const uint32_t *values = reg(w, in->in[1])->u32, *lanes = reg(w, in->in[2])->u32;
  const uint32_t *clamps = reg(w, in->in[3])->u32;
  uint32_t sources[WARP_SIZE];
  int32_t in_range[WARP_SIZE];
  FOR_ALL_LANES (lane) {
    ShuffleSource source = shuffle_source(mode, span, lane, lanes[lane], clamps[lane]);
    sources[lane] = source.lane;
    in_range[lane] = -source.is_in_range;
  }
  INDEPENDENT FOR_ALL_LANES (lane) w->exchange.result[lane] = values[sources[lane]];
  w->exchange.predicate = filled_lanes(in_range);
}

ALWAYS_INLINE void vote(Warp *w, const Insn *in, CollectiveMode mode, bool is_wide) {
  LaneMask ballot = reg(w, in->in[1])->mask, holds = 0;
  FOR_ALL_LANES (lane) give_lanes(&w->exchange, is_wide, lane, ballot);
  for (unsigned first = 0; first < WARP_SIZE; first += mask_span(is_wide)) {
    LaneMask group = first_lanes(mask_span(is_wide)) << first;
    if (vote_holds(mode, ballot & group, group)) holds |= group;
  }
  w->exchange.predicate = holds;
}

ALWAYS_INLINE bool serve(Warp *w, const Insn *in) {
  bool is_wide = WARP_SIZE > (int)PTX_WARP_SIZE && in->detail.control.is_wide;
  if (!names_all_lanes(reg(w, in->in[0]), is_wide)) return false;
  CollectiveMode mode = in->detail.control.mode;
  unsigned span = mask_span(is_wide);
  switch (mode) {
  case WARP_SYNC:
    for (unsigned first = 0; first < WARP_SIZE; first += span)
      NOTIFY(w->block, warp_barrier, w->index, first_lanes(span) << first);
    return true;
  case SHUFFLE_UP: shuffle(w, in, SHUFFLE_UP, span); return true;
  case SHUFFLE_DOWN: shuffle(w, in, SHUFFLE_DOWN, span); return true;
  case SHUFFLE_BFLY: shuffle(w, in, SHUFFLE_BFLY, span); return true;
  case SHUFFLE_IDX: shuffle(w, in, SHUFFLE_IDX, span); return true;
  case VOTE_ALL:
  case VOTE_ANY:
  case VOTE_UNI:
  case VOTE_BALLOT: vote(w, in, mode, is_wide); return true;
  default: return mode == MATRIX_MEET;
  }
}

WarpMask SIMD_NAME(serve_collective)(Block *block, const Insn *in, WarpMask warps) {
  FOR_EACH_WARP (i, warps) {
    if (!serve(&block->warps[i], in)) warps &= ~warp_bit(i);
  }
  return warps;
}
