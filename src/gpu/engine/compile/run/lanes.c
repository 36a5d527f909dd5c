// The errands of loads and stores whose lanes may lie anywhere.
#include "gpu/engine/compile/run/fetch.h"
#include "gpu/engine/compile/run/runner.h"

WIDE_LOOPS void lanes_find_addresses(const Runner *runner, const Errand *errand,
                                     uint64_t *restrict addresses) {
  const Step *step = errand->steps[0];
  const AccessDetail detail = step->detail.access;
  const GroupValues *index = &runner->frame.index;
  uint64_t base = runner->frame.base - errand_step_place(errand, step);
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

// Whether all active lanes have one pointer. If so, gives the address of their span.
WIDE_LOOPS static bool find_common_address(const Runner *runner, const Errand *errand,
                                           uint64_t *address) {
  const Step *step = errand->steps[0];
  const GroupValues *index = &runner->frame.index;
  GroupMask lanes = runner->frame.lanes;
  if (!lanes || runner_value_bytes(runner, step->in[ACCESS_INDEX]) != sizeof(uint64_t))
    return false;
  uint64_t first = index->u64[first_lane(lanes)], differences = 0;
  for (uint64_t lane = 0; lane < MAX_GROUP_LANES; lane++)
    differences |= (index->u64[lane] ^ first) & -(lanes >> lane & 1);
  *address = access_address(&step->detail.access,
                            runner->frame.base - errand_step_place(errand, step), first);
  return !differences;
}

static inline bool is_inside(const Errand *errand, const Region *region, uint64_t address) {
  uint64_t limit = region->size < errand->span ? 0 : region->size - errand->span + 1;
  return (address - region->address < limit) & !(address & (lane_bit(errand->unit_bits) - 1));
}

// Returns the lanes that are aligned and inside, and gives every lane its offset.
WIDE_LOOPS static GroupMask find_offsets(const Errand *restrict errand,
                                         const Region *restrict region,
                                         const uint64_t *restrict addresses,
                                         uint64_t *restrict offsets) {
  uint64_t inside = 0;
  for (uint64_t lane = 0; lane < MAX_GROUP_LANES; lane++) {
    offsets[lane] = addresses[lane] - region->address;
    inside |= (uint64_t)is_inside(errand, region, addresses[lane]) << lane;
  }
  return inside;
}

// Admits each step of the errand, given where the lanes' spans lie.
static bool admit_steps(Runner *runner, uint32_t number, const Sweep *spans) {
  const Errand *errand = &runner->code->errands.items[number];
  uint64_t offsets[MAX_GROUP_LANES];
  for (uint32_t k = 0; k < errand->step_count; k++) {
    uint64_t beyond = errand_step_place(errand, errand->steps[k]);
    Sweep sweep = *spans;
    sweep.site = errand->steps[k]->number;
    for (unsigned u = 0; !sweep.offsets && u < runner->code->chunks; u++) sweep.starts[u] += beyond;
    if (beyond && sweep.offsets) {
      for (unsigned lane = 0; lane < MAX_GROUP_LANES; lane++)
        offsets[lane] = sweep.offsets[lane] + beyond;
      sweep.offsets = offsets;
    }
    if (!reach_admit(runner, &runner->reaches[number], &sweep)) return false;
  }
  return true;
}

GroupMask lanes_admit(Runner *runner, uint32_t number, const uint64_t *addresses, uint64_t *offsets,
                      GroupMask left) {
  const Errand *errand = &runner->code->errands.items[number];
  if (!reach_address(runner, number, addresses[first_lane(left)])) return 0;
  Reach *reach = &runner->reaches[number];
  if (reach->prefix != marks_prefix(reach->region)) reach_aim(runner, number);
  GroupMask lanes = left & find_offsets(errand, reach->region, addresses, offsets);
  if (!lanes || (!runner->frame.aims[number].is_watched && reach->prefix >= reach->region->size))
    return lanes;
  Sweep sweep;
  reach_sweep(runner, reach, errand->steps[0], &sweep);
  sweep.offsets = offsets;
  sweep.lanes = lanes;
  return admit_steps(runner, number, &sweep) ? lanes : 0;
}

__attribute__((always_inline)) static inline void
move_elements(MachineFrame *frame, const Errand *errand, unsigned bytes, uint8_t *const *spans,
              GroupMask lanes) {
  for (unsigned k = 0; k < errand->element_count; k++) {
    GroupValues *values = &frame->values[k];
    uint64_t place = errand->element_places[k], value = 0;
    if (errand->steps[0]->op == OP_LOAD)
      FOR_EACH_LANE (lane, lanes) {
        access_copy_element(&value, spans[lane] + place, bytes);
        group_set_value(values, bytes, lane, value);
      }
    else
      FOR_EACH_LANE (lane, lanes) {
        value = group_value(values, bytes, lane);
        access_copy_element(spans[lane] + place, &value, bytes);
      }
  }
}

static void move_lanes(MachineFrame *frame, const Errand *errand, uint8_t *const *spans,
                       GroupMask lanes) {
  unsigned bytes = errand->steps[0]->detail.access.element_bytes;
  if (bytes == sizeof(uint32_t))
    move_elements(frame, errand, sizeof(uint32_t), spans, lanes);
  else
    move_elements(frame, errand, bytes, spans, lanes);
}

WIDE_LOOPS static void load_for_all(MachineFrame *frame, const Errand *errand,
                                    const uint8_t *span) {
  unsigned bytes = errand->steps[0]->detail.access.element_bytes;
  for (unsigned k = 0; k < errand->element_count; k++) {
    uint64_t value = 0;
    access_copy_element(&value, span + errand->element_places[k], bytes);
    if (bytes == sizeof(uint64_t))
      for (unsigned lane = 0; lane < MAX_GROUP_LANES; lane++) frame->values[k].u64[lane] = value;
    else
      for (unsigned lane = 0; lane < MAX_GROUP_LANES; lane++)
        frame->values[k].u32[lane] = (uint32_t)value;
  }
}

// Where a span lies if the errand is known to need nothing done there, or else NULL.
static inline uint8_t *find_free_span(const Runner *runner, uint32_t number, uint64_t address) {
  const Errand *errand = &runner->code->errands.items[number];
  const Haunt *haunt = haunt_find(runner, number, address);
  bool is_aligned = !(address & (lane_bit(errand->unit_bits) - 1));
  return haunt && is_aligned ? haunt->host + (address - haunt->start) : NULL;
}

// Serves the first of `left`, and those after it that are as easily had. 0 abandons the block.
static GroupMask access_some(Runner *runner, uint32_t number, const uint64_t *addresses,
                             GroupMask left) {
  const Errand *errand = &runner->code->errands.items[number];
  if (in_window(addresses[first_lane(left)], LOCAL_WINDOW))
    return stack_move(runner, errand, addresses, left);
  uint8_t *spans[MAX_GROUP_LANES];
  GroupMask done = 0;
  FOR_EACH_LANE (lane, left) {
    if (!(spans[lane] = find_free_span(runner, number, addresses[lane]))) break;
    done |= lane_bit(lane);
  }
  if (!done) {
    uint64_t offsets[MAX_GROUP_LANES];
    done = lanes_admit(runner, number, addresses, offsets, left);
    if (done) reach_remember(runner, number, addresses[first_lane(done)]);
    FOR_EACH_LANE (lane, done) spans[lane] = runner->reaches[number].region->bytes + offsets[lane];
  }
  move_lanes(&runner->frame, errand, spans, done);
  return done;
}

bool run_access(MachineFrame *frame, uint32_t number) {
  Runner *runner = runner_of(frame);
  const Errand *errand = &runner->code->errands.items[number];
  if (errand->steps[0]->detail.access.fetch.shape) return run_fetch(frame, number);
  uint64_t addresses[MAX_GROUP_LANES], address;
  if (find_common_address(runner, errand, &address)) {
    if (stack_move_alike(runner, errand, address)) return true;
    const uint8_t *span =
        errand->steps[0]->op == OP_LOAD ? find_free_span(runner, number, address) : NULL;
    if (span) return load_for_all(frame, errand, span), true;
  }
  lanes_find_addresses(runner, errand, addresses);
  for (GroupMask left = frame->lanes, done; left; left &= ~done)
    if (!(done = access_some(runner, number, addresses, left))) return false;
  return true;
}

__attribute__((always_inline)) static inline void add_to_trails(const Runner *runner,
                                                                uint32_t number) {
  const Errand *errand = &runner->code->errands.items[number];
  const uint32_t *places = runner->frame.index.u32, width = runner->code->chunk_lanes;
  GroupMask lanes = runner->frame.lanes;
  for (uint32_t k = 0; k < errand->step_count; k++) {
    const Trail trail = runner->reaches[number].trails[k];
    uint64_t beyond = errand_step_place(errand, errand->steps[k]) >> errand->unit_bits, repeats = 0;
    if (!runner->frame.is_contiguous)
      FOR_EACH_LANE (lane, lanes) repeats |= trail_add_one(trail, places[lane] + beyond);
    else
      for (unsigned first = 0; first < runner_group_lanes(runner); first += width)
        repeats |= trail_add_active(trail, (uint64_t)(int32_t)places[first] + beyond, 1,
                                    lanes >> first & (lane_bit(width) - 1));
    trail_close(trail, repeats);
  }
}

WIDE_LOOPS bool run_watch(MachineFrame *frame, uint32_t number) {
  Runner *runner = runner_of(frame);
  const Errand *errand = &runner->code->errands.items[number];
  Reach *reach = &runner->reaches[number];
  if (reach->prefix != marks_prefix(reach->region)) reach_aim(runner, number);
  if (frame->aims[number].trails && reach->prefix == reach->region->size)
    return add_to_trails(runner, number), true;
  Sweep sweep;
  uint64_t offsets[MAX_GROUP_LANES];
  reach_sweep(runner, reach, errand->steps[0], &sweep);
  if (frame->is_contiguous && runner->code->chunks <= COUNT_OF(sweep.starts)) {
    sweep.stride = sweep.bytes;
    sweep.row_bits = (uint32_t)__builtin_ctz(runner->code->chunk_lanes);
    for (unsigned u = 0; u < runner->code->chunks; u++)
      sweep.starts[u] = (uint64_t)(int32_t)frame->index.u32[u << sweep.row_bits] * sweep.bytes;
  } else {
    for (unsigned lane = 0; lane < MAX_GROUP_LANES; lane++)
      offsets[lane] = (uint64_t)frame->index.u32[lane] << errand->unit_bits;
    sweep.offsets = offsets;
  }
  return admit_steps(runner, number, &sweep);
}
