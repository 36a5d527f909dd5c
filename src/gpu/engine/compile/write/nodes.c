// A stage's nodes, for one group. A branch sends lanes on by adding them to a node's masks, and the
// code then goes to the first node that may have any.
#include "gpu/engine/compile/write/writer.h"

static uint32_t number_of(const IrWriter *w, const StageNode *node) {
  return (uint32_t)(node - w->stage->nodes.items);
}

// `part` is "" for the node's test of whether any lane came, and ".body" for what follows that.
static const char *label_of(IrWriter *w, uint32_t node, const char *part) {
  return words(w, "s%" PRIu32 ".n%" PRIu32 "%s", w->stage->start, node, part);
}

static const char *mask_variable(IrWriter *w, uint32_t node, unsigned u) {
  return ir_slot(w, vector_of(w, "i1"),
                 words(w, "m%" PRIu32 ".%" PRIu32 ".%u", w->stage->start, node, u));
}

static Masks load_masks(IrWriter *w, uint32_t node) {
  Masks masks = {0};
  FOR_EACH_CHUNK(u, w) masks.part[u] = ir_load(w, vector_of(w, "i1"), mask_variable(w, node, u));
  return masks;
}

static void clear_masks(IrWriter *w, uint32_t node) {
  FOR_EACH_CHUNK(u, w) ir_store(w, vector_of(w, "i1"), ZEROS, mask_variable(w, node, u));
}

static void send(IrWriter *w, uint32_t to, Masks masks) {
  const StageNode *target = &w->stage->nodes.items[to];
  phis_give(w, target, masks);
  Masks old = target->is_waited_at && to > number_of(w, w->node) ? load_masks(w, to) : (Masks){0};
  FOR_EACH_CHUNK(u, w) {
    if (old.part[u])
      masks.part[u] = ir(w, "or %s %s, %s", vector_of(w, "i1"), old.part[u], masks.part[u]);
    ir_store(w, vector_of(w, "i1"), masks.part[u], mask_variable(w, to, u));
  }
}

static uint32_t earlier(uint32_t a, uint32_t b) { return a < b ? a : b; }

// To that node, or to one before it at which lanes may be waiting.
static void go_toward(IrWriter *w, uint32_t to) {
  ir_do(w, "br label %%%s", label_of(w, earlier(to, w->node->first_waiting), ""));
}

static void take_way(IrWriter *w, uint32_t to, Masks masks) {
  send(w, to, masks);
  if (to > number_of(w, w->node)) return go_toward(w, to);
  write_pause(w, run_last_step(graph_run(w->graph, w->run)));
  ir_do(w, "br label %%%s", label_of(w, to, ".body"));
}

static void branch_alike(IrWriter *w, const char *condition) {
  const char *ways[] = {ir_new_label(w), ir_new_label(w)};
  ir_do(w, "br i1 %s, label %%%s, label %%%s", condition, ways[1], ways[0]);
  for (unsigned k = 0; k < 2; k++) {
    ir_begin(w, ways[k]);
    take_way(w, w->node->successors[k], w->masks);
  }
}

static void branch_apart(IrWriter *w, const ValueBundle *condition) {
  const uint32_t *to = w->node->successors;
  Masks masks[2] = {0};
  FOR_EACH_CHUNK(u, w) {
    const char *holds = bundle_vector(w, condition, u);
    masks[1].part[u] = mask_and(w, w->masks.part[u], holds);
    masks[0].part[u] =
        mask_and(w, w->masks.part[u], ir(w, "xor %s %s, " ALL_TRUE, vector_of(w, "i1"), holds));
  }
  unsigned first = to[1] < to[0];
  send(w, to[1 - first], masks[1 - first]);
  if (to[first] > number_of(w, w->node)) return take_way(w, to[first], masks[first]);
  const char *again = ir_new_label(w), *done = ir_new_label(w);
  ir_do(w, "br i1 %s, label %%%s, label %%%s", masks_any(w, masks[first]), again, done);
  ir_begin(w, again);
  take_way(w, to[first], masks[first]);
  ir_begin(w, done);
  go_toward(w, to[1 - first]);
}

// In a called function, nothing is known of the lanes that did not call it.
static Masks live_lanes(IrWriter *w) {
  uint32_t end = (uint32_t)w->stage->nodes.count - 1;
  Masks live = w->alive;
  if (w->function) FOR_EACH_CHUNK(u, w) live.part[u] = ALL_TRUE;
  if (w->function || !w->stage->nodes.items[end].is_waited_at) return live;
  Masks ended = load_masks(w, end);
  FOR_EACH_CHUNK(u, w)
  live.part[u] = ir(w, "xor %s %s, %s", vector_of(w, "i1"), live.part[u], ended.part[u]);
  return live;
}

static void write_step(IrWriter *w, const Step *step) {
  if (op_is_lanewise(step->op)) return write_lanewise(w, step);
  if (op_is_access(step->op)) return write_access(w, step);
  switch (step->op) {
  case OP_CHECK:
    if (!w->plan->is_proved[step->number]) write_guard(w, step->in[CHECK_FAILS], true);
    return;
  case OP_UNSET:
    write_guard(w, step->in[CHECK_FAILS], true);
    return value_set(w, step->out[0], value_get_bits(w, step->in[CHECK_A]));
  case OP_FENCE: return ir_do(w, "fence seq_cst");
  case OP_MATH: return write_math(w, step);
  case OP_CALL: return write_call(w, step);
  case OP_COPY_START:
  case OP_COPY_COMMIT:
  case OP_COPY_WAIT: return write_copy(w, step);
  case OP_COLLECT: return write_collect(w, step);
  case OP_COLLECTIVE:
  case OP_ACTIVE_MASK:
  case OP_MATRIX:
  case OP_MATRIX_ORDER:
  case OP_MATRIX_TILE:
  case OP_MATRIX_ROWS: return write_warp_step(w, step, live_lanes(w));
  default: return; // the rest only lead elsewhere
  }
}

static void write_run(IrWriter *w, uint32_t r) {
  const Run *run = graph_run(w->graph, r);
  if (r != w->node->first) {
    const StageNode part = {.first = r};
    phis_give(w, &part, w->masks);
    w->run = r;
    phis_take(w, &part);
  }
  VEC_FOR_EACH (step, &run->steps) write_step(w, step);
  const Step *last = run_last_step(run);
  if (last->op == OP_BRANCH &&
      w->plan->runs[run->next].is_live != w->plan->runs[run->taken].is_live)
    write_guard(w, last->in[0], w->plan->runs[run->next].is_live);
  if (last->op == OP_BARRIER && last->in_count > 2) write_barrier_vote(w, last);
}

static void write_way_on(IrWriter *w) {
  const StageNode *node = w->node;
  if (node->successors[1] == NO_NODE) return take_way(w, node->successors[0], w->masks);
  ValueBundle condition = value_get(w, run_last_step(graph_run(w->graph, node->last))->in[0]);
  if (node->is_divergent)
    branch_apart(w, &condition);
  else
    branch_alike(w, condition.part[0]);
}

// A short arm of a branch is quicker run than tested, if all that it does is to feed the phis where
// the arms meet.
static bool runs_for_no_lanes(const IrWriter *w, const StageNode *node) {
  enum { MOST_STEPS = 8 };
  if (node->kind != NODE_RUNS || node->first != node->last || node->successors[1] != NO_NODE ||
      node->successors[0] <= number_of(w, node))
    return false;
  const Run *run = graph_run(w->graph, node->first);
  const StageNode *next = &w->stage->nodes.items[node->successors[0]];
  bool is_harmless = next->kind == NODE_RUNS && w->plan->runs[next->first].mixes_lanes &&
                     run_last_step(run)->op == OP_JUMP && !run->phis.count &&
                     run->steps.count <= MOST_STEPS;
  for (const Step *step = run->steps.items; is_harmless && step < run_last_step(run); step++)
    is_harmless = op_is_lanewise(step->op) && step->site.unit != UNIT_SPECIAL &&
                  step->site.unit != UNIT_LIBRARY && !w->plan->values[step->out[0]].leaves_stage;
  return is_harmless;
}

// Where nobody waits, all the lanes are here.
static void enter_node(IrWriter *w, uint32_t n) {
  const StageNode *node = w->node;
  bool is_alone = node->first_waiting == NO_NODE;
  if (node->may_be_empty && !is_alone && !runs_for_no_lanes(w, node)) {
    ir_do(w, "br i1 %s, label %%%s, label %%%s", masks_any(w, load_masks(w, n)),
          label_of(w, n, ".body"), label_of(w, node->first_waiting, ""));
    ir_begin(w, label_of(w, n, ".body"));
  } else {
    ir_go_on(w, label_of(w, n, ".body"));
  }
  w->masks = is_alone ? w->alive : load_masks(w, n);
  if (node->is_waited_at) clear_masks(w, n);
  w->run = node->first;
  w->batched.count = 0;
  phis_take(w, node);
}

void write_nodes(IrWriter *w) {
  const Stage *stage = w->stage;
  VEC_FOR_EACH (node, &stage->nodes)
    if (node->is_waited_at) clear_masks(w, number_of(w, node));
  FOR_EACH_CHUNK(u, w) ir_store(w, vector_of(w, "i1"), w->alive.part[u], mask_variable(w, 0, u));
  ir_do(w, "br label %%%s", label_of(w, 0, ""));
  VEC_FOR_EACH (node, &stage->nodes) {
    w->node = node;
    ir_begin(w, label_of(w, number_of(w, node), ""));
    if (node->kind == NODE_END) return;
    enter_node(w, number_of(w, node));
    FOR_EACH_RUN_OF(run, w->plan, node) write_run(w, run);
    hash_end_node(w);
    write_metering(w);
    if (node->kind == NODE_RUNS) {
      write_way_on(w);
    } else {
      write_arrival(w, node);
      go_toward(w, (uint32_t)stage->nodes.count - 1);
    }
  }
}
