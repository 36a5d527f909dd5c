// The errands of loads and stores whose lanes may lie anywhere.
#include "gpu/engine/compile/run/runner.h"

WIDE_LOOPS void lanes_find_addresses(const Runner *runner, const Step *step,
                                     uint64_t *restrict addresses) {
  const AccessDetail detail = step->detail.access;
  const GroupValues *index = &runner->frame.index;
  uint64_t base = runner->frame.base;
  if (runner_value_bytes(runner, step->in[ACCESS_INDEX]) == sizeof(uint64_t))
    for (unsigned lane = 0; lane < MAX_GROUP_LANES; lane++)
      addresses[lane] = access_address(&detail, base, index->u64[lane]);
  else if (detail.signed_index)
    for (unsigned lane = 0; lane < MAX_GROUP_LANES; lane++)
      addresses[lane] = access_address(&detail, base, (uint64_t)(int32_t)index->u32[lane]);
  else
    for (unsigned lane = 0; lane < MAX_GROUP_LANES; lane++)
      addresses[lane] = access_address(&detail, base, index->u32[lane]);
}

// Returns the lanes that are aligned and inside, and gives every lane its offset.
WIDE_LOOPS static GroupMask find_offsets(const Region *region, uint64_t bytes,
                                         const uint64_t *restrict addresses,
                                         uint64_t *restrict offsets) {
  uint64_t start = region->address, limit = region->size < bytes ? 0 : region->size - bytes + 1,
           inside = 0;
  for (uint64_t lane = 0; lane < MAX_GROUP_LANES; lane++) {
    offsets[lane] = addresses[lane] - start;
    inside |= (uint64_t)((offsets[lane] < limit) & !(addresses[lane] & (bytes - 1))) << lane;
  }
  return inside;
}

GroupMask lanes_admit(Runner *runner, uint32_t number, const uint64_t *addresses, uint64_t *offsets,
                      GroupMask left) {
  const Step *step = runner->code->errands.items[number].steps[0];
  if (!reach_address(runner, number, addresses[first_lane(left)])) return 0;
  Reach *reach = &runner->reaches[number];
  Sweep sweep;
  reach_sweep(runner, reach, step, &sweep);
  sweep.offsets = offsets;
  sweep.lanes = left & find_offsets(reach->region, sweep.bytes, addresses, offsets);
  return sweep.lanes && reach_admit(runner, reach, &sweep) ? sweep.lanes : 0;
}

static void move_lane(Runner *runner, const Step *step, unsigned lane, uint8_t *at) {
  unsigned bytes = step->detail.access.element_bytes;
  for (unsigned k = 0; k < step->detail.access.elements; k++, at += bytes) {
    uint64_t value = 0;
    if (step->op == OP_LOAD) {
      access_copy_element(&value, at, bytes);
      group_set_value(&runner->frame.values[k], bytes, lane, value);
    } else {
      value = group_value(&runner->frame.values[k], bytes, lane);
      access_copy_element(at, &value, bytes);
    }
  }
}

// The words of a thread's stack lie apart, so they are moved by way of a copy.
static bool access_stack(Runner *runner, const Step *step, unsigned lane, uint64_t address) {
  enum { WORD = sizeof(uint32_t) };
  const CompiledCode *code = runner->code;
  uint64_t at = address - (LOCAL_WINDOW + STACK_BASE), bytes = step->site.bytes,
           width = code->chunk_lanes;
  if (!code->stack_bytes || at % bytes || at >= runner->frame.stack_top ||
      at + bytes > runner->frame.stack_top)
    return false;
  uint8_t *first = runner->frame.stacks + lane / width * width * code->stack_bytes +
                   (at / WORD * width + lane % width) * WORD;
  uint32_t words[MAX_OUTPUTS * 2];
  for (uint64_t i = 0; i * WORD < bytes; i++) memcpy(&words[i], first + i * width * WORD, WORD);
  move_lane(runner, step, lane, (uint8_t *)words + at % WORD);
  for (uint64_t i = 0; step->op == OP_STORE && i * WORD < bytes; i++)
    memcpy(first + i * width * WORD, &words[i], WORD);
  return true;
}

bool run_access(MachineFrame *frame, uint32_t number) {
  Runner *runner = runner_of(frame);
  const Step *step = runner->code->errands.items[number].steps[0];
  uint64_t addresses[MAX_GROUP_LANES], offsets[MAX_GROUP_LANES];
  lanes_find_addresses(runner, step, addresses);
  for (GroupMask left = frame->lanes, done; left; left &= ~done) {
    unsigned first = first_lane(left);
    if (in_window(addresses[first], LOCAL_WINDOW)) {
      if (!access_stack(runner, step, first, addresses[first])) return false;
      done = lane_bit(first);
      continue;
    }
    if (!(done = lanes_admit(runner, number, addresses, offsets, left))) return false;
    uint8_t *bytes = runner->reaches[number].region->bytes;
    FOR_EACH_LANE (lane, done) move_lane(runner, step, lane, bytes + offsets[lane]);
  }
  return true;
}

WIDE_LOOPS static void widen_places(const uint32_t *restrict places, uint32_t unit_bits,
                                    uint64_t *restrict offsets) {
  for (unsigned lane = 0; lane < MAX_GROUP_LANES; lane++)
    offsets[lane] = (uint64_t)places[lane] << unit_bits;
}

bool run_watch(MachineFrame *frame, uint32_t number) {
  Runner *runner = runner_of(frame);
  const Errand *errand = &runner->code->errands.items[number];
  Reach *reach = &runner->reaches[number];
  if (reach->prefix != marks_prefix(reach->region)) reach_aim(runner, number);
  Sweep sweep;
  reach_sweep(runner, reach, errand->steps[0], &sweep);
  if (!frame->is_contiguous) {
    uint64_t offsets[MAX_GROUP_LANES];
    widen_places(frame->index.u32, errand->unit_bits, offsets);
    sweep.offsets = offsets;
    return reach_admit(runner, reach, &sweep);
  }
  sweep.stride = sweep.bytes;
  sweep.row_bits = (uint32_t)__builtin_ctz(runner->code->chunk_lanes);
  for (unsigned u = 0; u < runner->code->chunks; u++)
    sweep.starts[u] = (uint64_t)(int32_t)frame->index.u32[u << sweep.row_bits] * sweep.bytes;
  return reach_admit(runner, reach, &sweep);
}
