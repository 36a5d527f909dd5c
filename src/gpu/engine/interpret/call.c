// Calls of device functions. Each function has registers of its own, so lanes at one address can
// run together whatever called them; only a function that may recurse saves its registers.
#include <string.h>

#include "gpu/engine/interpret/access.h"
#include "gpu/engine/interpret/undefined.h"
#include "gpu/memory/address.h"
#include "gpu/memory/marks.h"
#include "gpu/memory/room.h"

// For what calls add to the kernel's own frame. A card's default is 1 KB.
enum { MAX_STACK_BYTES = 128 << 10 };
// A larger stack also overflows when the host runs out of memory.
enum { SMALL_STACK_BYTES = 2 << 10 };
enum { LINK_WORDS = 2 };

static const Routine *routine_at(const Program *program, uint64_t address) {
  size_t low = 1, high = program->routine_count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (program->routines[middle].address == address) return &program->routines[middle];
    if (program->routines[middle].address < address)
      low = middle + 1;
    else
      high = middle;
  }
  return NULL;
}

static uint8_t *spread(uint8_t *stacks, size_t threads, size_t from, size_t to, uint8_t fill) {
  uint8_t *wider = memset(alloc_resize(NULL, threads, to), fill, threads * to);
  for (size_t thread = 0; thread < threads; thread++)
    memcpy(wider + thread * to, stacks + thread * from, from);
  free(stacks);
  return wider;
}

static void grow_stacks(Block *block, uint32_t bytes) {
  Region *local = &block->local;
  size_t threads = (size_t)block->warp_count * WARP_SIZE;
  uint32_t wider = (uint32_t)align_up(bytes + bytes / 2, STACK_ALIGNMENT);
  local->bytes = spread(local->bytes, threads, block->stack_bytes, wider, 0);
  if (local->marks)
    local->marks = spread(local->marks, threads, block->stack_bytes, wider, MARK_WRITTEN);
  local->size = threads * wider;
  local->written_prefix = local->marks ? 0 : local->size;
  block->stack_bytes = wider;
}

// The most that one thread's call may add. Both kinds of stack grow ahead of their use.
static uint64_t growth_bytes(const Block *block, const CallStack *stack, size_t words,
                             uint32_t top) {
  uint64_t widened = top > block->stack_bytes ? (uint64_t)block->warp_count * WARP_SIZE * top : 0;
  uint64_t lengthened = stack->count + words > stack->capacity ? stack->capacity + words : 0;
  return 3 * widened + lengthened * sizeof(uint64_t);
}

static bool enter(Warp *w, const Insn *in, const Routine *callee, unsigned lane) {
  const Program *program = w->block->program;
  CallStack *stack = &w->call_stacks[lane];
  uint32_t *pointer = &reg(w, program->stack_pointer)->u32[lane];
  uint32_t top = *pointer + in->detail.control.frame_bytes + callee->stack_bytes;
  uint64_t used = top + (stack->count + callee->saved_count + LINK_WORDS) * sizeof(uint64_t);
  // A saved register takes eight bytes here, and four on a card.
  uint64_t limit = MAX_STACK_BYTES + 2 * w->block->grid->launch->stack_bytes;
  if (w->depth && used > program->routines[0].stack_bytes + limit + callee->stack_bytes)
    return false;
  if (used > SMALL_STACK_BYTES &&
      !room_to_grow(w->block->grid->launch->memory,
                    growth_bytes(w->block, stack, callee->saved_count + LINK_WORDS, top)))
    return false;
  if (top > w->block->stack_bytes) grow_stacks(w->block, top);
  for (size_t k = 0; k < callee->saved_count; k++)
    VEC_PUSH(stack, lane_get(w, callee->saved[k], lane));
  VEC_PUSH(stack, (uint64_t)(callee - program->routines) << 32 | in->pc);
  VEC_PUSH(stack, w->stack_top[lane]);
  *pointer += in->detail.control.frame_bytes;
  if (top > w->stack_top[lane]) w->stack_top[lane] = top;
  return true;
}

// Returns the index of the call.
static uint32_t leave(Warp *w, unsigned lane) {
  const Program *program = w->block->program;
  CallStack *stack = &w->call_stacks[lane];
  w->stack_top[lane] = (uint32_t)stack->items[--stack->count];
  uint64_t link = stack->items[--stack->count];
  const Routine *callee = &program->routines[link >> 32];
  for (size_t k = callee->saved_count; k-- > 0;) {
    lane_set(w, callee->saved[k], lane, stack->items[--stack->count]);
    if (w->is_tainted) undefined_clear(w, callee->saved[k], lane_bit(lane));
  }
  reg(w, program->stack_pointer)->u32[lane] -= w->code[(uint32_t)link].detail.control.frame_bytes;
  return (uint32_t)link;
}

const Insn *exec_call(Warp *w, const Insn *in) {
  warp_end_run(w, in, 0);
  if (!w->call_stacks) w->call_stacks = alloc_zeroed(WARP_SIZE, sizeof(CallStack));
  const Routine *callees[WARP_SIZE];
  LaneMask callers = w->active;
  FOR_EACH_LANE (lane, callers) {
    uint64_t address = lane_get(w, in->in[0], lane);
    callees[lane] = routine_at(w->block->program, address);
    if (callees[lane] && enter(w, in, callees[lane], lane)) continue;
    Fault fault = {.kind = callees[lane] ? FAULT_STACK_OVERFLOW : FAULT_BAD_CALL,
                   .address = address,
                   .ends_kernel = true};
    access_report(w, in, lane, fault);
    return NULL;
  }
  w->depth++;
  FOR_EACH_LANE (lane, callers) {
    w->active = lane_bit(lane);
    warp_push(w, callees[lane]->entry, PATH_READY);
  }
  return warp_pick_after_loop(w);
}

const Insn *exec_return(Warp *w, const Insn *in) {
  warp_end_run(w, in, 0);
  LaneMask callers = w->active;
  w->depth--;
  FOR_EACH_LANE (lane, callers) {
    w->active = lane_bit(lane);
    warp_push(w, w->code[leave(w, lane)].route.next, PATH_READY);
  }
  return warp_pick(w);
}
