// Barriers, shuffles, votes and the other instructions in which threads meet. Lanes may have to
// wait there, so each ends a run, and a step at the start of the next one collects the result.
//
// In a wavefront of 64 lanes, PTX's own instructions take each half for a warp. `.wave` is ours, in
// the place of `.sync`: all lanes meet, and masks have 64 bits whatever the width.
#include "gpu/ir/lower/lower.h"

Step *meet(Lowering *l, Op op, int mode, const Value *inputs, size_t count) {
  Step *step = add_step(l, op);
  step->site.unit = op == OP_BARRIER ? UNIT_BARRIER : UNIT_WARP;
  step->detail.control.mode = (uint8_t)mode;
  step->detail.control.is_wide =
      op == OP_COLLECTIVE && graph_value(l->graph, inputs[0])->width == WIDTH_64;
  for (size_t k = 0; k < count; k++) add_input(step, inputs[k]);
  continue_in_new_run(l);
  return step;
}

static Step *collect_as(Lowering *l, Width width) {
  Step *step = add_step(l, OP_COLLECT);
  add_output(l, step, width);
  add_output(l, step, WIDTH_PREDICATE);
  return step;
}

Step *collect_results(Lowering *l) { return collect_as(l, WIDTH_32); }

// Writes d or d|p; a lone predicate gets the predicate.
static void collect(Lowering *l, PtxType type, Width width) {
  const Step *step = collect_as(l, width);
  Value value = step->out[0], predicate = step->out[1];
  const PtxOperand *to = &l->insn->operands[0];
  if (to->kind == OPERAND_PAIR) {
    write_operand(l, &to->items[1], predicate, PTX_PRED);
    to = &to->items[0];
  }
  write_operand(l, to, type == PTX_PRED ? predicate : value, width == WIDTH_64 ? PTX_B64 : PTX_B32);
}

static Width mask_width(const Lowering *l, bool is_of_wave) {
  return is_of_wave && l->graph->warp_size > PTX_WARP_SIZE ? WIDTH_64 : WIDTH_32;
}

static Value active_mask(Lowering *l, bool is_of_wave) {
  return add_output(l, add_step(l, OP_ACTIVE_MASK), mask_width(l, is_of_wave));
}

// It follows the `others`. A form without one takes whichever lanes are there.
static Value member_mask(Lowering *l, size_t others) {
  bool is_of_wave = take(l, "wave");
  if (is_of_wave ? l->insn->operand_count <= others : !take(l, "sync"))
    return active_mask(l, is_of_wave);
  Width width = mask_width(l, is_of_wave);
  return resize(l, source(l, l->insn->operand_count - 1, width == WIDTH_64 ? PTX_B64 : PTX_B32),
                width);
}

static int take_mode(Lowering *l, const char *choices, CollectiveMode first) {
  int choice = take_one(l, choices);
  if (choice < 0) refuse_instruction(l);
  return (int)first + choice;
}

// shfl{.sync}.mode.b32 d{|p}, a, lane, clamp{, mask}
static void lower_shuffle(Lowering *l) {
  Value inputs[] = {member_mask(l, 4), source(l, 1, PTX_B32), source(l, 2, PTX_B32),
                    source(l, 3, PTX_B32)};
  meet(l, OP_COLLECTIVE, take_mode(l, "up down bfly idx", SHUFFLE_UP), inputs, 4);
  collect(l, PTX_B32, WIDTH_32);
}

// vote{.sync}.mode.type d, p{, mask}
static void lower_vote(Lowering *l) {
  Value inputs[] = {member_mask(l, 2), source(l, 1, PTX_PRED)};
  meet(l, OP_COLLECTIVE, take_mode(l, "all any uni ballot", VOTE_ALL), inputs, 2);
  collect(l, l->insn->types[0], graph_value(l->graph, inputs[0])->width);
}

// match.mode.sync.type d{|p}, a, mask and redux.sync.op.type d, a, mask
static void lower_match_or_reduce(Lowering *l) {
  PtxType type = l->insn->types[0];
  Value inputs[] = {member_mask(l, 2), source(l, 1, type)};
  bool matches = is_opcode(l, "match");
  int mode = matches ? take_mode(l, "any all", MATCH_ANY)
                     : take_mode(l, "add min max and or xor", REDUCE_ADD);
  if (ptx_type_class(type) == 'f') refuse_instruction(l);
  meet(l, OP_COLLECTIVE, mode, inputs, 2)->detail.control.is_signed = type == PTX_S32;
  collect(l, PTX_B32, matches ? graph_value(l->graph, inputs[0])->width : WIDTH_32);
}

// elect.sync d|p, mask: a card chooses the lowest of the lanes that meet.
static void lower_elect(Lowering *l) {
  const PtxOperand *to = &l->insn->operands[0];
  if (to->kind != OPERAND_PAIR) {
    refuse_instruction(l);
    return;
  }
  Value inputs[] = {member_mask(l, 1), graph_constant(l->graph, WIDTH_PREDICATE, true)};
  meet(l, OP_COLLECTIVE, VOTE_BALLOT, inputs, 2);
  Value members = collect_results(l)->out[0];
  Value leader = COMPUTE(l, OP_clz_u32, COMPUTE(l, OP_brev_u32, members));
  write_operand(l, &to->items[0], leader, PTX_B32);
  write_operand(l, &to->items[1], COMPUTE(l, OP_eq_u32, special_register(l, "%laneid"), leader),
                PTX_PRED);
}

static void lower_active_mask(Lowering *l) { result(l, active_mask(l, take(l, "wave"))); }

// bar.warp.sync mask
// bar{.cta}.sync a{, b} and bar{.cta}.arrive a, b
// bar{.cta}.red.op.type d, a{, b}, p
// and the same with barrier, where only .aligned promises that all threads are in one place.
// .group is our own, for the barriers of cooperative groups.
static void lower_barrier(Lowering *l) {
  if (take(l, "warp")) {
    Value mask = member_mask(l, 0);
    meet(l, OP_COLLECTIVE, WARP_SYNC, &mask, 1);
    return;
  }
  take(l, "cta");
  bool is_of_group = take(l, "group");
  bool reduces = take(l, "red"), is_aligned = take(l, "aligned") || is_opcode(l, "bar");
  int mode = take_one(l, "sync arrive popc and or");
  if (mode < 0 || reduces != (mode >= BARRIER_POPC)) refuse_instruction(l);
  size_t first = reduces, count = l->insn->operand_count;
  bool counts_threads = count > (reduces ? 3 : 1);
  Value inputs[] = {source(l, first, PTX_U32),
                    counts_threads ? source(l, first + 1, PTX_U32) : constant32(l, 0),
                    reduces ? source(l, count - 1, PTX_PRED) : NO_VALUE};
  Value zero = constant32(l, 0);
  ControlDetail *control = &meet(l, OP_BARRIER, mode, inputs, reduces ? 3 : 2)->detail.control;
  control->may_diverge = !is_aligned || counts_threads;
  control->is_of_group = is_of_group;
  control->is_plain =
      mode == BARRIER_SYNC && !is_of_group && inputs[0] == zero && inputs[1] == zero;
  if (reduces) collect(l, l->insn->types[0], WIDTH_32);
}

const LoweringRule WARP_RULES[] = {
    {"shfl", lower_shuffle, 4},
    {"vote", lower_vote, 2},
    {"match", lower_match_or_reduce, 2},
    {"redux", lower_match_or_reduce, 3},
    {"activemask", lower_active_mask, 1},
    {"bar", lower_barrier, 1},
    {"barrier", lower_barrier, 1},
    {"elect", lower_elect, 2},
    {0},
};
