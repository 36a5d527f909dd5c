// Shuffles, votes, matches, reductions and __syncwarp. Lanes hand their operands in and wait until
// every live lane of their mask has come to the same kind of instruction with the same mask.
#include "gpu/engine/interpret/collective.h"

#include <string.h>

#include "gpu/engine/interpret/undefined.h"

static LaneMask shuffle(Exchange *x, const ControlDetail *how, LaneMask group, uint8_t *sources) {
  LaneMask read = 0;
  FOR_EACH_LANE (lane, group) {
    ShuffleSource from =
        shuffle_source(how->mode, mask_span(how->is_wide), lane, x->lane[lane], x->clamp[lane]);
    unsigned source = sources[lane] = (uint8_t)from.lane;
    read |= lane_bit(source);
    x->predicate |= (LaneMask)from.is_in_range << lane;
    x->result[lane] = has_lane(group, source) ? (uint32_t)x->value[source] : 0;
  }
  return read;
}

static LaneMask lanes_holding(const Exchange *x, LaneMask group, uint64_t value) {
  LaneMask lanes = 0;
  FOR_EACH_LANE (lane, group) lanes |= (LaneMask)(x->value[lane] == value) << lane;
  return lanes;
}

static uint32_t reduce(const Exchange *x, const ControlDetail *how, LaneMask group) {
  uint32_t bias = how->is_signed ? UINT32_C(1) << 31 : 0;
  uint32_t total = (uint32_t)x->value[first_lane(group)];
  FOR_EACH_LANE (lane, group & (group - 1)) {
    uint32_t value = (uint32_t)x->value[lane];
    switch (how->mode) {
    case REDUCE_ADD: total += value; break;
    case REDUCE_MIN: total = (value ^ bias) < (total ^ bias) ? value : total; break;
    case REDUCE_MAX: total = (value ^ bias) > (total ^ bias) ? value : total; break;
    case REDUCE_AND: total &= value; break;
    case REDUCE_OR: total |= value; break;
    default: total ^= value; break;
    }
  }
  return total;
}

// Sets the results of an operation that gives every lane the same, and returns its predicate.
static bool agree(Exchange *x, const ControlDetail *how, LaneMask group) {
  LaneMask result;
  bool holds = false;
  if (how->mode >= REDUCE_ADD) {
    uint32_t total = reduce(x, how, group);
    FOR_EACH_LANE (lane, group) x->result[lane] = total;
    return false;
  }
  if (how->mode == MATCH_ALL) {
    holds = lanes_holding(x, group, x->value[first_lane(group)]) == group;
    result = holds ? group : 0;
  } else {
    result = lanes_holding(x, group, 1);
    holds = vote_holds(how->mode, result, group);
  }
  FOR_EACH_LANE (lane, group) give_lanes(x, how->is_wide, lane, result);
  return holds;
}

LaneMask collective_compute(Exchange *x, const ControlDetail *how, LaneMask group,
                            uint8_t *sources) {
  x->predicate &= ~group;
  if (how->mode == WARP_SYNC || how->mode == MATRIX_MEET) return 0;
  if (how->mode <= SHUFFLE_IDX) return shuffle(x, how, group, sources);
  if (how->mode == MATCH_ANY)
    FOR_EACH_LANE (lane, group)
      give_lanes(x, how->is_wide, lane, lanes_holding(x, group, x->value[lane]));
  else if (agree(x, how, group))
    x->predicate |= group;
  return 0;
}

static void complete(Warp *w, const ControlDetail *how, LaneMask group) {
  Exchange *x = &w->exchange;
  uint8_t sources[WARP_SIZE];
  LaneMask read = collective_compute(x, how, group, sources);
  if (how->mode == WARP_SYNC) {
    NOTIFY(w->block, warp_barrier, w->index, x->mask[first_lane(group)]);
  } else if (how->mode <= SHUFFLE_IDX) {
    if (w->is_tainted || (read & ~group && w->block->grid->launch->checked))
      undefined_shuffle(w, group, sources);
  } else if (how->mode != MATRIX_MEET && w->is_tainted) {
    undefined_combine(w, group, how);
  }
  x->waiting &= ~group;
}

// The waiting lanes that would meet with `lead`.
static LaneMask partners(const Warp *w, unsigned lead) {
  const Exchange *x = &w->exchange;
  uint8_t mode = w->code[x->pc[lead]].detail.control.mode;
  LaneMask lanes = 0;
  FOR_EACH_LANE (lane, x->waiting & x->mask[lead]) {
    if (x->mask[lane] == x->mask[lead] &&
        (x->pc[lane] == x->pc[lead] || w->code[x->pc[lane]].detail.control.mode == mode))
      lanes |= lane_bit(lane);
  }
  return lanes;
}

void collective_settle(Warp *w) {
  Exchange *x = &w->exchange;
  for (LaneMask left = x->waiting; left;) {
    unsigned lead = first_lane(left);
    LaneMask group = partners(w, lead);
    left &= ~group;
    if (group == (x->mask[lead] & w->live))
      complete(w, &w->code[x->pc[lead]].detail.control, group);
  }
  for (uint32_t i = 0, count = w->path_count; i < count; i++) {
    Path *path = &w->paths[i];
    if (path->state != PATH_AT_COLLECTIVE || !(path->lanes & ~x->waiting)) continue;
    if (path->lanes & x->waiting) {
      w->paths[w->path_count] = *path;
      w->paths[w->path_count++].lanes &= x->waiting;
    }
    path->lanes &= ~x->waiting;
    path->state = PATH_READY;
  }
}

// Returns whether all lanes gave the same mask.
static bool hand_in(Warp *w, const Insn *in) {
  Exchange *x = &w->exchange;
  const Reg *masks = reg(w, in->in[0]);
  LaneMask first = named_lanes(&in->detail.control, masks, first_lane(w->active)), differences = 0;
  FOR_EACH_LANE (lane, w->active) {
    x->mask[lane] = named_lanes(&in->detail.control, masks, lane);
    x->pc[lane] = in->pc;
    differences |= x->mask[lane] ^ first;
    if (in->in_count > 1) x->value[lane] = lane_get(w, in->in[1], lane);
    if (in->in_count > 2) {
      x->lane[lane] = reg(w, in->in[2])->u32[lane];
      x->clamp[lane] = reg(w, in->in[3])->u32[lane];
    }
  }
  x->waiting |= w->active;
  return !differences;
}

// What such lanes get is undefined on a card. Here each goes on alone.
static void dismiss_outsiders(Warp *w, const Insn *in) {
  Exchange *x = &w->exchange;
  LaneMask outside = 0;
  FOR_EACH_LANE (lane, w->active) outside |= ~x->mask[lane] & lane_bit(lane);
  if (!outside) return;
  Actor actor = actor_of(w, in->site, outside);
  NOTIFY_MISHAP(w->block, outside_mask, &actor, x->mask[first_lane(outside)]);
  FOR_EACH_LANE (lane, outside) x->mask[lane] = lane_bit(lane);
}

const Insn *exec_collective(Warp *w, const Insn *in) {
  warp_end_run(w, in, 0);
  const ControlDetail *how = &in->detail.control;
  if (hand_in(w, in) && (w->exchange.mask[first_lane(w->active)] & w->live) == w->active) {
    complete(w, how, w->active);
    if (in->route.next > in->pc && in->route.next < w->meet_pc) return w->code + in->route.next;
    warp_push(w, in->route.next, PATH_READY);
  } else {
    dismiss_outsiders(w, in);
    warp_push(w, in->route.next, PATH_AT_COLLECTIVE)->waits_at = in->pc;
    collective_settle(w);
  }
  return warp_pick(w);
}

const Insn *exec_collect(Warp *w, const Insn *in) {
  Reg *value = reg(w, in->out[0]), *predicate = reg(w, in->out[1]);
  if (slot_width(in->out[0]) == WIDTH_64)
    FOR_EACH_LANE (lane, w->active) value->u64[lane] = w->exchange.wide_result[lane];
  else if (w->idle & in->keeps_idle)
    FOR_EACH_LANE (lane, w->active) value->u32[lane] = w->exchange.result[lane];
  else
    memcpy(value->u32, w->exchange.result, sizeof value->u32);
  reg_set_lanes(predicate, w->active, w->exchange.predicate);
  return in + 1;
}

const Insn *exec_active_mask(Warp *w, const Insn *in) {
  Reg *mask = reg(w, in->out[0]);
  LaneMask active = w->active;
  if (slot_width(in->out[0]) != WIDTH_64)
    FOR_EACH_LANE (lane, active)
      mask->u32[lane] = (uint32_t)(active >> span_start(PTX_WARP_SIZE, lane));
  else if (w->idle & in->keeps_idle)
    FOR_EACH_LANE (lane, active) mask->u64[lane] = active;
  else
    FOR_ALL_LANES (lane) mask->u64[lane] = active;
  return in + 1;
}
