// The functions that the virtual GPU answers itself, and the instructions that ask the host.
#include <fenv.h>

#include "gpu/engine/interpret/access.h"
#include "gpu/engine/interpret/format.h"
#include "gpu/memory/heap.h"

enum { MAX_PRINTED_BYTES = 64 << 20, MAX_TEXT_BYTES = 1 << 20 };

static const Insn *go_on(Warp *w, const Insn *in) { return w->block->grid->stops ? NULL : in + 1; }

const Insn *exec_set_rounding(Warp *w, const Insn *in) {
  (void)w;
  fesetround(in->detail.rounding);
  return in + 1;
}

const Insn *exec_math(Warp *w, const Insn *in) {
  const MathFunction *math = in->detail.math;
  _Alignas(64) Reg copies[MATH_OPERANDS], result;
  const void *operands[MATH_OPERANDS];
  for (unsigned k = 0; k < MATH_OPERANDS; k++) {
    operands[k] = reg(w, in->in[k]);
    if (!math->is_serial || k >= in->in_count) continue;
    operands[k] = memset(&copies[k], 0, sizeof(Reg));
    FOR_EACH_LANE (lane, w->active)
      reg_set_lane(&copies[k], slot_width(in->in[k]), lane, lane_get(w, in->in[k], lane));
  }
  bool keeps_idle = w->idle & in->keeps_idle;
  math->call(keeps_idle ? &result : reg(w, in->out[0]), operands, WARP_SIZE);
  if (keeps_idle)
    FOR_EACH_LANE (lane, w->active)
      lane_set(w, in->out[0], lane, reg_lane(&result, slot_width(in->out[0]), lane));
  return in + 1;
}

// One lane's call, and where its next argument is.
typedef struct {
  Warp *w;
  const Insn *in;
  unsigned lane;
  uint64_t next;
} PrintCall;

static bool next_argument(void *context, uint32_t bytes, uint64_t *bits) {
  PrintCall *call = context;
  call->next = align_up(call->next, bytes) + bytes;
  return access_read(call->w, call->in, call->lane, call->next - bytes, bits, bytes);
}

static bool string_argument(void *context, uint64_t address, size_t limit, Text *out) {
  const PrintCall *call = context;
  return access_read_string(call->w, call->in, call->lane, address, limit, out);
}

static void announce_conversion(void *context, const char *conversion) {
  const PrintCall *call = context;
  Actor actor = actor_of(call->w, call->in->site, lane_bit(call->lane));
  NOTIFY_MISHAP(call->w->block, bad_conversion, &actor, conversion);
}

static void keep_print(const Warp *w, const Text *text) {
  Grid *grid = w->block->grid;
  Text *printed = &grid->result.printed;
  pthread_mutex_lock(&grid->lock);
  uint64_t total = grid->launch->printed_bytes + printed->length;
  if (total < grid->launch->printf_bytes ||
      total + grid->prints.count * sizeof(Print) < MAX_PRINTED_BYTES) {
    VEC_PUSH(&grid->prints, (Print){w->block->index, w->block->grid_phase, w->block->phase,
                                    w->index, printed->length, text->length});
    text_append(printed, text->bytes, text->length);
  } else {
    grid->result.dropped_prints++;
  }
  pthread_mutex_unlock(&grid->lock);
}

static int print_lane(Warp *w, const Insn *in, unsigned lane) {
  PrintCall call = {w, in, lane, lane_get(w, in->in[1], lane)};
  uint64_t address = lane_get(w, in->in[0], lane);
  Text format = {0}, text = {0};
  int taken = -1;
  if (address && string_argument(&call, address, MAX_TEXT_BYTES, &format))
    taken = format_print(
        &text, text_string(&format),
        &(FormatArguments){&call, next_argument, string_argument, announce_conversion});
  if (taken >= 0) keep_print(w, &text);
  text_free(&format);
  text_free(&text);
  return taken;
}

const Insn *exec_printf(Warp *w, const Insn *in) {
  FOR_EACH_LANE (lane, w->active) lane_set(w, in->out[0], lane, (uint64_t)print_lane(w, in, lane));
  w->effects++;
  return go_on(w, in);
}

// __assertfail(message, file, line, function, character size)
const Insn *exec_assert_fail(Warp *w, const Insn *in) {
  Grid *grid = w->block->grid;
  Dim3 block = w->block->coordinates;
  FOR_EACH_LANE (lane, w->active) {
    Text parts[4] = {0};
    for (unsigned k = 0; k < 4; k++)
      if (k != 2 && lane_get(w, in->in[k], lane))
        access_read_string(w, in, lane, lane_get(w, in->in[k], lane), MAX_TEXT_BYTES, &parts[k]);
    Dim3 thread = thread_of(w, lane);
    pthread_mutex_lock(&grid->lock);
    text_format(&grid->result.assertions,
                "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
                text_string(&parts[1]), (unsigned)lane_get(w, in->in[2], lane),
                text_string(&parts[3]), block.x, block.y, block.z, thread.x, thread.y, thread.z,
                text_string(&parts[0]));
    pthread_mutex_unlock(&grid->lock);
    for (unsigned k = 0; k < 4; k++) text_free(&parts[k]);
  }
  return launch_fail(w, in->site, first_lane(w->active), LAUNCH_ASSERTED);
}

const Insn *exec_malloc(Warp *w, const Insn *in) {
  FOR_EACH_LANE (lane, w->active) {
    uint64_t bytes = lane_get(w, in->in[0], lane);
    const Region *piece = heap_allocate(w->block->grid->launch->memory, bytes,
                                        w->block->grid->launch->heap_bytes, site_of(w, in)->where);
    lane_set(w, in->out[0], lane, piece ? piece->address : 0);
    Actor actor = actor_of(w, in->site, lane_bit(lane));
    if (!piece && bytes) NOTIFY_MISHAP(w->block, heap_full, &actor, bytes);
  }
  return in + 1;
}

const Insn *exec_free(Warp *w, const Insn *in) {
  FOR_EACH_LANE (lane, w->active) {
    uint64_t address = lane_get(w, in->in[0], lane);
    Region *piece = address ? memory_nearest(w->block->grid->launch->memory, address) : NULL;
    if (!address || (piece && piece->kind == REGION_HEAP && piece->address == address &&
                     heap_free(w->block->grid->launch->memory, piece, site_of(w, in)->where)))
      continue;
    access_report(w, in, lane,
                  (Fault){.kind = FAULT_BAD_FREE, .address = address, .region = piece});
  }
  w->effects++;
  return go_on(w, in);
}
