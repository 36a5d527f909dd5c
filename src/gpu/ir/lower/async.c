// Asynchronous copies and mbarriers. A copy is a load and a store that happen at once, and
// engine/interpret/copies.h keeps track of what is in flight. An mbarrier is a word that atomics
// update.
#include "gpu/ir/lower/lower.h"
#include "gpu/ir/mbarrier.h"

static void branch_freely(Lowering *l, Value condition, uint32_t run) {
  uint32_t from = l->run;
  branch_to(l, condition, run);
  VEC_LAST(&l->graph->runs.items[from].steps).site.unit = UNIT_NONE;
}

static void copy_once(Lowering *l, LoweredAddress to, LoweredAddress from, unsigned bytes) {
  Value words[4];
  unsigned size = bytes < 4 ? bytes : 4;
  access_values(l, OP_LOAD, from, size, bytes / size, words);
  access_values(l, OP_STORE, to, size, bytes / size, words);
}

static void add_copy_step(Lowering *l, Op op, LoweredAddress shared, Value also) {
  Site cost = l->cost;
  l->cost = (Site){0};
  Value address = resize(l, whole_address(l, &shared), WIDTH_32);
  Step *step = add_step(l, op);
  add_input(step, address);
  if (also) add_input(step, also);
  l->cost = cost;
}

static void start_copy(Lowering *l, LoweredAddress to, unsigned bytes) {
  add_copy_step(l, OP_COPY_START, to, NO_VALUE);
  VEC_LAST(&l->graph->runs.items[l->run].steps).detail.copy.bytes = bytes;
}

// Copies `count` bytes, `step` at a time, and goes on in the run `after`.
static void copy_in_loop(Lowering *l, LoweredAddress to, LoweredAddress from, Value count,
                         unsigned step, uint32_t after) {
  Value done = graph_add_value(l->graph, WIDTH_32);
  uint32_t head = graph_add_run(l->graph, l->function_index);
  move(l, done, constant32(l, 0));
  jump_to(l, head);
  l->run = head;
  branch_freely(l, COMPUTE(l, OP_le_u32, count, done), after);
  to.start = COMPUTE(l, OP_add_u64, to.start, done);
  from.start = COMPUTE(l, OP_add_u64, from.start, done);
  copy_once(l, to, from, step);
  if (to.space == PTX_SHARED && step == MAX_COPY_BYTES) start_copy(l, to, step);
  move(l, done, COMPUTE(l, OP_add_u32, done, constant32(l, step)));
  jump_to(l, head);
  l->run = after;
}

// Reads no byte beyond the first `count`, and fills the rest with zeros.
static void copy_with_zeros(Lowering *l, LoweredAddress to, LoweredAddress from, unsigned bytes,
                            Value count) {
  uint32_t partly = graph_add_run(l->graph, l->function_index);
  uint32_t after = graph_add_run(l->graph, l->function_index);
  branch_freely(l, COMPUTE(l, OP_lt_u32, count, constant32(l, bytes)), partly);
  copy_once(l, to, from, bytes);
  jump_to(l, after);
  l->run = partly;
  Value zero = constant32(l, 0), zeros[] = {zero, zero, zero, zero};
  access_values(l, OP_STORE, to, 4, bytes / 4, zeros);
  copy_in_loop(l, to, from, count, 1, after);
}

static Value bytes_to_read(Lowering *l, unsigned bytes) {
  if (l->insn->operand_count < 4U + take(l, "L2::cache_hint")) return constant32(l, bytes);
  const PtxOperand *operand = &l->insn->operands[3];
  if (operand->kind != OPERAND_REGISTER || l->function->registers[operand->index] != PTX_PRED)
    return source(l, 3, PTX_U32);
  return COMPUTE(l, OP_selp_u32, constant32(l, 0), constant32(l, bytes), source(l, 3, PTX_PRED));
}

static uint64_t literal(Lowering *l, size_t index) {
  if (index < l->insn->operand_count && l->insn->operands[index].kind == OPERAND_INTEGER)
    return l->insn->operands[index].bits;
  refuse_instruction(l);
  return 0;
}

// cp.async.cache.shared.global{.hints} [to], [from], bytes{, bytes to read | ignore}{, policy}
static void lower_copy(Lowering *l) {
  uint64_t size = literal(l, 2);
  if (take_one(l, "ca cg") < 0 || take_one(l, "shared shared::cta") < 0 || !take(l, "global") ||
      (size != 4 && size != 8 && size != MAX_COPY_BYTES)) {
    refuse_instruction(l);
    return;
  }
  unsigned bytes = (unsigned)size;
  LoweredAddress to = read_shared_address(l, &l->insn->operands[0], PTX_SHARED);
  LoweredAddress from = read_address(l, &l->insn->operands[1], PTX_GLOBAL);
  Value count = bytes_to_read(l, bytes);
  take_all(l, "L2::");
  if (count == constant32(l, bytes))
    copy_once(l, to, from, bytes);
  else
    copy_with_zeros(l, to, from, bytes, count);
  start_copy(l, to, bytes);
}

// cp.async.begun [to], bytes: the virtual GPU's own, for a copy that plain accesses have just made.
static void lower_begun(Lowering *l) {
  uint64_t size = literal(l, 1);
  if (size > MAX_COPY_BYTES) refuse_instruction(l);
  start_copy(l, read_address(l, &l->insn->operands[0], PTX_GENERIC), (unsigned)size);
}

// The thread's copies so far are over when the mbarrier's phase is.
static void tie_copies(Lowering *l, LoweredAddress mbarrier) {
  add_copy_step(l, OP_COPY_COMMIT, mbarrier, NO_VALUE);
}

static Value update_mbarrier(Lowering *l, LoweredAddress address, Value change) {
  Step update = access_at(l, OP_ATOMIC, address, 8, 1);
  update.detail.access.atomic_op = ATOMIC_MBARRIER;
  update.detail.access.atomic_type = PTX_U64;
  update.site.order = ORDER_RELEASE;
  add_input(&update, change);
  return add_output(l, add_access(l, update), WIDTH_64);
}

// So many steps of a field, up or down.
static Value steps_of(Lowering *l, Value count, uint64_t step) {
  return COMPUTE(l, OP_mul_lo_u64, count, constant64(l, step));
}

// cp.async.bulk.shared.global.mbarrier::complete_tx::bytes [to], [from], bytes, [mbarrier]
// cp.async.bulk.global.shared.bulk_group [to], [from], bytes
static void lower_bulk_copy(Lowering *l) {
  bool is_inward = take(l, "mbarrier::complete_tx::bytes");
  const PtxOperand *operands = l->insn->operands;
  if (take_one(l, "shared::cta shared::cluster") < 0 || !take(l, "global") ||
      is_inward == take(l, "bulk_group") || l->insn->operand_count < 3U + is_inward) {
    refuse_instruction(l);
    return;
  }
  take(l, "L2::cache_hint");
  LoweredAddress to = read_address(l, &operands[0], is_inward ? PTX_SHARED : PTX_GLOBAL);
  LoweredAddress from = read_address(l, &operands[1], is_inward ? PTX_GLOBAL : PTX_SHARED);
  Value bytes = source(l, 2, PTX_U32);
  copy_in_loop(l, to, from, bytes, MAX_COPY_BYTES, graph_add_run(l->graph, l->function_index));
  if (!is_inward) return;
  LoweredAddress mbarrier = read_address(l, &operands[3], PTX_SHARED);
  tie_copies(l, mbarrier);
  update_mbarrier(l, mbarrier, steps_of(l, bytes, -MBARRIER_BYTE));
}

static void wait_for_copies(Lowering *l, uint64_t least_age) {
  add_step(l, OP_COPY_WAIT)->detail.copy.least_age = (uint32_t)least_age;
}

// cp.async.mbarrier.arrive{.noinc}{.shared}.b64 [mbarrier]
static void lower_arrive_after_copies(Lowering *l) {
  if (!take(l, "arrive") || !l->insn->operand_count) {
    refuse_instruction(l);
    return;
  }
  LoweredAddress mbarrier = read_address(l, l->insn->operands, take_space(l));
  tie_copies(l, mbarrier);
  update_mbarrier(l, mbarrier, constant64(l, take(l, "noinc") ? -MBARRIER_PENDING : 0));
}

// Bulk copies to global memory are never in flight, so their groups need no steps.
static void lower_cp(Lowering *l) {
  if (!take(l, "async")) refuse_instruction(l);
  l->cost = (Site){0};
  if (take(l, "bulk")) {
    if (take_one(l, "commit_group wait_group") < 0) lower_bulk_copy(l);
    take(l, "read");
  } else if (take(l, "commit_group")) {
    add_step(l, OP_COPY_COMMIT);
  } else if (take(l, "wait_group")) {
    wait_for_copies(l, literal(l, 0) + 1);
  } else if (take(l, "wait_all")) {
    add_step(l, OP_COPY_COMMIT);
    wait_for_copies(l, 0);
  } else if (take(l, "mbarrier")) {
    lower_arrive_after_copies(l);
  } else if (take(l, "begun")) {
    lower_begun(l);
  } else {
    lower_copy(l);
  }
}

// mbarrier.arrive{_drop}{.expect_tx|.noComplete}.b64 state, [mbarrier]{, count}
static void lower_arrive(Lowering *l, LoweredAddress address, bool drops) {
  uint64_t arrival = -(MBARRIER_PENDING + (drops ? MBARRIER_EXPECTED : 0));
  Value count = l->insn->operand_count > 2 ? source(l, 2, PTX_U32) : constant32(l, 1);
  Value change = take(l, "expect_tx") ? COMPUTE(l, OP_add_u64, steps_of(l, count, MBARRIER_BYTE),
                                                constant64(l, arrival))
                                      : steps_of(l, count, arrival);
  take(l, "noComplete");
  result(l, update_mbarrier(l, address, change));
}

// mbarrier.test_wait{.parity}.b64 p, [mbarrier], state or parity, and try_wait likewise
static void lower_test(Lowering *l, LoweredAddress address) {
  Value top = constant32(l, MBARRIER_PHASE_BIT);
  Value awaited = take(l, "parity") ? COMPUTE(l, OP_shl_u64, source(l, 2, PTX_U32), top)
                                    : source(l, 2, PTX_U64);
  Step load = access_at(l, OP_LOAD, address, 8, 1);
  load.site.order = ORDER_ACQUIRE;
  load.polls = true;
  Value difference = COMPUTE(l, OP_xor_u64, add_output(l, add_access(l, load), WIDTH_64), awaited);
  Value is_over = COMPUTE(l, OP_lt_s64, difference, constant64(l, 0));
  add_copy_step(l, OP_COPY_WAIT, address, is_over);
  result(l, is_over);
}

static void lower_mbarrier(Lowering *l) {
  enum { INIT, INVALIDATE, EXPECT, COMPLETE, ARRIVE, DROP, TEST };
  if (take(l, "pending_count")) {
    result(l, COMPUTE(l, OP_and_u32, source(l, 1, PTX_U64), constant32(l, MBARRIER_BYTE - 1)));
    return;
  }
  int action = take_one(l, "arrive arrive_drop test_wait try_wait");
  action = action < 0 ? take_one(l, "init inval expect_tx complete_tx") : ARRIVE + action;
  if (action < 0 || (action >= ARRIVE && l->insn->operand_count < 2)) {
    refuse_instruction(l);
    return;
  }
  take_one(l, "relaxed acquire release");
  take_one(l, "cta cluster");
  LoweredAddress address = read_address(l, &l->insn->operands[action >= ARRIVE], take_space(l));
  if (action >= TEST) {
    lower_test(l, address);
  } else if (action >= ARRIVE) {
    lower_arrive(l, address, action == DROP);
  } else if (action >= EXPECT) {
    uint64_t step = action == EXPECT ? MBARRIER_BYTE : -MBARRIER_BYTE;
    update_mbarrier(l, address, steps_of(l, source(l, 1, PTX_U32), step));
  } else if (action == INIT) {
    Value word = steps_of(l, source(l, 1, PTX_U32), MBARRIER_PENDING + MBARRIER_EXPECTED);
    access_values(l, OP_STORE, address, 8, 1, &word);
  }
}

const LoweringRule ASYNC_RULES[] = {{"cp", lower_cp, 0}, {"mbarrier", lower_mbarrier, 1}, {0}};
