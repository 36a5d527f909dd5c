// Calls of device functions. Each function has registers of its own, so lanes at one address can
// run together whatever called them; only a function that may recurse saves its registers.
#include <string.h>

#include "gpu/engine/interpret/access.h"
#include "gpu/engine/interpret/undefined.h"
#include "gpu/memory/address.h"
#include "gpu/memory/marks.h"
#include "gpu/memory/room.h"

// The interpreter's frames are larger than a card's, and it has them where a card has a loop.
enum { MAX_STACK_BYTES = 1 << 20, BYTES_PER_CARD_BYTE = 16 };
// A larger stack also overflows when the host runs out of memory.
enum { SMALL_STACK_BYTES = 2 << 10 };
enum { LINK_WORDS = 3 };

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

// What the thread's calls would take of a card's stack, which is the last of each call's words.
static CardFrame card_stack(const Warp *w, unsigned lane) {
  const CallStack *stack = &w->call_stacks[lane];
  if (!stack->count) return w->block->kernel->resources.frames[0];
  return (CardFrame){(uint32_t)VEC_LAST(stack), (uint32_t)(VEC_LAST(stack) >> 32)};
}

// A card's driver enlarges the stack for a kernel that cannot recurse. So an overflow is sure only
// once more calls are open than there are functions.
static bool fits_on_card(Warp *w, const Insn *in, unsigned lane, CardFrame frame, CardFrame total) {
  const Kernel *kernel = w->block->kernel;
  uint64_t limit = w->block->grid->launch->stack_bytes;
  if (total.likely <= limit || kernel->resources.stack_bytes != UNBOUNDED_STACK) return true;
  bool is_sure = total.least > limit && w->depth >= kernel->graph.functions.count - 1;
  if (is_sure || !w->depth || total.likely - frame.likely <= limit)
    access_report(w, in, lane,
                  (Fault){.kind = FAULT_STACK_OVERFLOW,
                          .bytes = frame.likely ? frame.likely : 1,
                          .ends_kernel = is_sure});
  return !is_sure;
}

// False if the kernel ends.
static bool enter(Warp *w, const Insn *in, const Routine *callee, unsigned lane) {
  const Program *program = w->block->program;
  CallStack *stack = &w->call_stacks[lane];
  uint32_t *pointer = &reg(w, program->stack_pointer)->u32[lane];
  uint32_t top = *pointer + in->detail.control.frame_bytes + callee->stack_bytes;
  uint64_t used = top + (stack->count + callee->saved_count + LINK_WORDS) * sizeof(uint64_t);
  const Resources *resources = &w->block->kernel->resources;
  CardFrame frame =
      resources->is_tail_call[in->site] ? (CardFrame){0} : resources->frames[callee->function];
  CardFrame total = card_stack(w, lane);
  total = (CardFrame){total.likely + frame.likely, total.least + frame.least};
  if (!fits_on_card(w, in, lane, frame, total)) return false;
  const Launch *launch = w->block->grid->launch;
  if (used > MAX_STACK_BYTES + BYTES_PER_CARD_BYTE * launch->stack_bytes ||
      (used > SMALL_STACK_BYTES &&
       !room_to_grow(launch->memory,
                     growth_bytes(w->block, stack, callee->saved_count + LINK_WORDS, top)))) {
    access_report(w, in, lane, (Fault){.kind = FAULT_STACK_OVERFLOW, .ends_kernel = true});
    return false;
  }
  if (top > w->block->stack_bytes) grow_stacks(w->block, top);
  for (size_t k = 0; k < callee->saved_count; k++)
    VEC_PUSH(stack, lane_get(w, callee->saved[k], lane));
  VEC_PUSH(stack, (uint64_t)(callee - program->routines) << 32 | in->pc);
  VEC_PUSH(stack, w->stack_top[lane]);
  VEC_PUSH(stack, (uint64_t)total.least << 32 | total.likely);
  *pointer += in->detail.control.frame_bytes;
  if (top > w->stack_top[lane]) w->stack_top[lane] = top;
  return true;
}

// Returns the index of the call.
static uint32_t leave(Warp *w, unsigned lane) {
  const Program *program = w->block->program;
  CallStack *stack = &w->call_stacks[lane];
  stack->count--;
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
    if (!callees[lane])
      access_report(w, in, lane,
                    (Fault){.kind = FAULT_BAD_CALL, .address = address, .ends_kernel = true});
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
