// Follows undefined values, bit by bit, from the load or shuffle that made them to their first
// use. A warp pays for this only once it holds one: it is then tainted, until its block ends.
#pragma once
#include "gpu/engine/schedule/warp.h"

// Executes one instruction of a tainted warp.
const Insn *undefined_step(Warp *w, const Insn *in);
void undefined_clear(Warp *w, Slot slot, LaneMask lanes);
void undefined_free(Warp *w);

// For an access in a fast handler that moves undefined bytes, which all have one origin. Notes that
// of a load, and marks the bytes of a store. False, with nothing done, if the access is not such.
bool undefined_admit(const Warp *w, const Insn *in, const Access *access);
// Whether the store that the tainted warp is executing has undefined data.
bool undefined_is_storing(const Warp *w);

// Output `k` of a load got bytes of which not all are written.
void undefined_load(Warp *w, const Insn *in, unsigned k, unsigned lane, const Region *region,
                    uint64_t offset);
// Marks the bytes that input `k` was stored to. False, with nothing done, if they count as written.
bool undefined_store(Warp *w, const Insn *in, unsigned k, unsigned lane, Region *region,
                     uint64_t offset);
// An atomic is about to change bytes of which not all are written.
void undefined_atomic(Warp *w, const Insn *in, unsigned lane, Region *region, uint64_t offset);
void undefined_use_memory(Warp *w, const Insn *in, unsigned lane, const Region *region,
                          uint64_t offset, uint32_t bytes, UseKind use);

// Shades the result of an OP_UNSET, whose variable is unset in these lanes.
void undefined_variable(Warp *w, const Insn *in, LaneMask unset);

// The lanes of `group` completed a shuffle, in which each read the lane that `sources` gives.
void undefined_shuffle(Warp *w, LaneMask group, const uint8_t *sources);
// They completed a vote, match or reduction. In a ballot each lane decides only its own bit.
void undefined_combine(Warp *w, LaneMask group, const ControlDetail *how);
