// The errands of accesses that reach a thread's stack through a generic pointer. The same word of a
// chunk's stacks lies side by side.
#include "gpu/engine/compile/run/runner.h"

enum { WORD = sizeof(uint32_t), PIECE_LANES = 8 };

// False if the span does not lie in the stack.
static inline bool find_offset(const Runner *runner, const Errand *errand, uint64_t address,
                               uint64_t *offset) {
  uint64_t top = runner->code->stack_bytes ? runner->frame.stack_top : 0;
  *offset = address - (LOCAL_WINDOW + STACK_BASE);
  return *offset < top && errand->span <= top - *offset &&
         !(*offset & (lane_bit(errand->unit_bits) - 1));
}

static inline uint32_t *word_at(const Runner *runner, unsigned lane, uint64_t offset) {
  uint64_t width = runner->code->chunk_lanes;
  return (uint32_t *)(runner->frame.stacks + (lane & -width) * runner->code->stack_bytes) +
         offset / WORD * width + (lane & (width - 1));
}

static inline void move_element(Runner *runner, const Step *step, unsigned lane, uint64_t offset,
                                GroupValues *values) {
  unsigned bytes = step->detail.access.element_bytes, low_bytes = bytes < WORD ? bytes : WORD;
  uint32_t *word = word_at(runner, lane, offset), *high = word + runner->code->chunk_lanes;
  uint8_t *low = (uint8_t *)word + offset % WORD;
  uint64_t value = 0;
  if (step->op == OP_LOAD) {
    access_copy_element(&value, low, low_bytes);
    group_set_value(values, bytes, lane, bytes > WORD ? value | (uint64_t)*high << 32 : value);
  } else {
    value = group_value(values, bytes, lane);
    access_copy_element(low, &value, low_bytes);
    if (bytes > WORD) *high = (uint32_t)(value >> 32);
  }
}

GroupMask stack_move(Runner *runner, const Errand *errand, const uint64_t *addresses,
                     GroupMask left) {
  GroupMask done = 0;
  FOR_EACH_LANE (lane, left) {
    uint64_t offset;
    if (!find_offset(runner, errand, addresses[lane], &offset)) continue;
    for (unsigned k = 0; k < errand->element_count; k++)
      move_element(runner, errand->steps[0], lane, offset + errand->element_places[k],
                   &runner->frame.values[k]);
    done |= lane_bit(lane);
  }
  return done;
}

#define FOR_PIECE(i) _Pragma("GCC unroll 1") for (uint32_t i = 0; (i) < PIECE_LANES; (i)++)

WIDE_LOOPS bool stack_move_alike(Runner *runner, const Errand *errand, uint64_t address) {
  unsigned bytes = errand->steps[0]->detail.access.element_bytes;
  bool loads = errand->steps[0]->op == OP_LOAD;
  uint64_t offset;
  if (bytes < WORD || !find_offset(runner, errand, address, &offset)) return false;
  for (unsigned first = 0; first < runner_group_lanes(runner); first += PIECE_LANES) {
    uint32_t lanes = (uint32_t)(runner->frame.lanes >> first) & ((1U << PIECE_LANES) - 1);
    for (unsigned k = 0; lanes && k < errand->element_count; k++) {
      uint32_t *restrict low = word_at(runner, first, offset + errand->element_places[k]),
                         *restrict high = low + runner->code->chunk_lanes,
                         *restrict narrow = runner->frame.values[k].u32 + first;
      uint64_t *restrict wide = runner->frame.values[k].u64 + first;
      if (loads && bytes == WORD) {
        memcpy(narrow, low, sizeof(uint32_t[PIECE_LANES]));
      } else if (loads) {
        FOR_PIECE(i) wide[i] = low[i] | (uint64_t)high[i] << 32;
      } else if (bytes == WORD) {
        FOR_PIECE(i) low[i] ^= (low[i] ^ narrow[i]) & -(lanes >> i & 1);
      } else {
        FOR_PIECE(i) low[i] ^= (low[i] ^ (uint32_t)wide[i]) & -(lanes >> i & 1);
        FOR_PIECE(i) high[i] ^= (high[i] ^ (uint32_t)(wide[i] >> 32)) & -(lanes >> i & 1);
      }
    }
  }
  return true;
}
