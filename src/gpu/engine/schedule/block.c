// A block's registers and memory: made once for a worker, and started afresh for each index.
#include "gpu/engine/schedule/block.h"

#include "gpu/engine/interpret/access.h"
#include "gpu/engine/interpret/copies.h"
#include "gpu/engine/interpret/undefined.h"
#include "gpu/engine/schedule/gang.h"
#include "gpu/memory/address.h"
#include "gpu/memory/marks.h"

// The first warps of a launch get a random schedule, so that a race shows in the results. The rest
// run in gangs.
enum { SHUFFLED_WARPS = 256 };

static uint32_t axis(Dim3 size, uint64_t which) {
  return which == 0 ? size.x : which == 1 ? size.y : size.z;
}

uint64_t block_preset(const Grid *grid, Preset preset, uint64_t index, Dim3 coordinates) {
  const Launch *launch = grid->launch;
  uint64_t bits = 0;
  switch (preset.kind) {
  // A sum that was never zeroed should not come out right. All ones are NaN.
  case PRESET_UNSET: return launch->checked ? UINT64_MAX : 0;
  case PRESET_BLOCK_INDEX: return axis(coordinates, preset.bits);
  case PRESET_MULTIPROCESSOR: return index % launch->multiprocessors;
  case PRESET_MULTIPROCESSORS: return launch->multiprocessors;
  case PRESET_IS_COOPERATIVE: return launch->is_cooperative;
  case PRESET_DYNAMIC_SHARED_BYTES: return launch->dynamic_shared_bytes;
  case PRESET_SHARED_BYTES:
    return launch->dynamic_shared_bytes + kernel_info(launch->kernel)->static_shared_bytes;
  default: launch_constant(&grid->constants, preset, &bits); return bits;
  }
}

static uint64_t preset_value(const Warp *w, const Preset *preset, unsigned lane) {
  switch (preset->kind) {
  case PRESET_THREAD_INDEX: return axis(thread_of(w, lane), preset->bits);
  case PRESET_LANE: return lane;
  case PRESET_WARP: return w->index;
  default: return block_preset(w->block->grid, *preset, w->block->index, w->block->coordinates);
  }
}

static void set_up(Warp *w, SetupLevel level) {
  const Setup *setup = &w->block->program->setup[level];
  for (size_t i = 0; i < setup->preset_count; i++) {
    const Preset *preset = &setup->presets[i].preset;
    Slot slot = setup->presets[i].slot;
    Reg *to = reg(w, slot);
    uint64_t value = preset_value(w, preset, 0);
    if (level == SETUP_WARP)
      FOR_ALL_LANES (lane) to->u32[lane] = (uint32_t)preset_value(w, preset, lane);
    else if (slot_width(slot) == WIDTH_64)
      FOR_ALL_LANES (lane) to->u64[lane] = value;
    else if (slot_width(slot) == WIDTH_32)
      FOR_ALL_LANES (lane) to->u32[lane] = (uint32_t)value;
    else
      to->mask = value ? (PackedLanes)ALL_LANES : 0;
  }
  w->idle = 0;
  for (const Insn *in = setup->code; in < setup->code + setup->code_count; in++) in->step(w, in);
}

void block_forget_targets(Block *block) {
  const Program *program = block->program;
  memset(block->memos, 0, (program->last_memo + 1) * (size_t)block->warp_count * sizeof(Place));
  for (uint32_t i = 0; i < program->access_count; i++)
    block->targets[i] = (Target){.region = &block->grid->nowhere};
}

Region *shared_variables_create(const Launch *launch) {
  const Kernel *kernel = launch->kernel;
  Region *shared = alloc_zeroed(kernel->graph.shared.count, sizeof(Region));
  for (uint32_t i = 0; i < kernel->graph.shared.count; i++) {
    uint64_t size =
        i == DYNAMIC_SHARED ? launch->dynamic_shared_bytes : kernel->graph.shared.items[i].bytes;
    shared[i] = (Region){.address = SHARED_WINDOW + shared_variable_address(i),
                         .size = size,
                         .bytes = alloc_aligned(size),
                         .marks = launch->checked ? alloc_aligned(size) : NULL,
                         .written_prefix = size,
                         .kind = REGION_SHARED,
                         .number = i,
                         .is_dynamic = i == DYNAMIC_SHARED,
                         .name = kernel->graph.shared.items[i].name};
  }
  return shared;
}

void shared_variables_destroy(Region *shared, const Launch *launch) {
  for (size_t i = 0; i < launch->kernel->graph.shared.count; i++) {
    free(shared[i].bytes);
    free(shared[i].marks);
  }
  free(shared);
}

static void create_memory(Block *block) {
  const Program *program = block->program;
  block->shared = shared_variables_create(block->grid->launch);
  block->stack_bytes = (uint32_t)align_up(program->routines[0].stack_bytes, STACK_ALIGNMENT);
  uint64_t size = (uint64_t)block->warp_count * WARP_SIZE * block->stack_bytes;
  block->local = (Region){.address = LOCAL_WINDOW + STACK_BASE,
                          .size = size,
                          .bytes = alloc_zeroed(size, 1),
                          .written_prefix = size,
                          .kind = REGION_LOCAL};
  block->memos = alloc_zeroed((program->last_memo + 1) * (size_t)block->warp_count, sizeof(Place));
  block->targets = alloc_zeroed(program->access_count, sizeof(Target));
  block_forget_targets(block);
}

// One allocation holds the block's file, and then each warp's two. All warps keep their predicates
// side by side in the first one's file, where a branch can test them at once.
static void create_registers(Block *block) {
  size_t bytes[FILE_COUNT];
  for (int file = 0; file < FILE_COUNT; file++)
    bytes[file] = align_up(block->program->file_bytes[file], CACHE_LINE_BYTES);
  // An odd number of lines spreads a register's copies over the sets of the processor's cache.
  size_t stride = (bytes[WARP_FILE] + bytes[STEADY_FILE]) | CACHE_LINE_BYTES;
  char *first[FILE_COUNT];
  block->register_bytes = bytes[BLOCK_FILE] + block->warp_count * stride;
  first[BLOCK_FILE] = alloc_aligned(block->register_bytes + sizeof(Reg));
  first[STEADY_FILE] = first[BLOCK_FILE] + bytes[BLOCK_FILE];
  first[WARP_FILE] = first[STEADY_FILE] + bytes[STEADY_FILE];
  for (Slot tag = 0; tag < SLOT_TAGS; tag++) {
    if (slot_file(tag) >= FILE_COUNT) continue;
    block->gang.strides[tag] = slot_file(tag) == BLOCK_FILE ? 0
                               : tag == slot_make(WARP_FILE, WIDTH_PREDICATE, 0)
                                   ? sizeof(PackedLanes)
                                   : stride;
    for (uint32_t i = 0; i < block->warp_count; i++)
      block->warps[i].files[tag] = first[slot_file(tag)] + i * block->gang.strides[tag];
  }
}

void spoil_stacks(uint8_t *stacks, size_t bytes, uint32_t thread_bytes) {
  enum { LARGEST_STACK_BYTES = 4096 };
  if (thread_bytes <= LARGEST_STACK_BYTES) memset(stacks, 0xff, bytes);
}

Block *block_create(Worker *worker) {
  const Launch *launch = worker->grid->launch;
  const Program *program = launch->kernel->program;
  Block *block = alloc_zeroed(1, sizeof *block);
  block->worker = worker;
  block->grid = worker->grid;
  block->kernel = launch->kernel;
  block->info = kernel_info(launch->kernel);
  block->program = program;
  block->warp_count = warps_in(launch->block);
  block->gang.fuel = FUEL;
  create_memory(block);
  block->warps = alloc_zeroed(block->warp_count, sizeof(Warp));
  create_registers(block);
  if (launch->checked) spoil_stacks(block->local.bytes, block->local.size, block->stack_bytes);
  for (uint32_t i = 0; i < block->warp_count; i++) {
    Warp *w = &block->warps[i];
    w->block = block;
    w->code = program->code;
    w->index = i;
    w->fuel = FUEL;
    FOR_ALL_LANES (lane) w->stack_top[lane] = program->routines[0].stack_bytes;
    if (i == 0) set_up(w, SETUP_LAUNCH);
    set_up(w, SETUP_WARP);
  }
  return block;
}

void block_destroy(Block *block) {
  free(block->warps[0].files[BLOCK_FILE]);
  for (uint32_t i = 0; i < block->warp_count; i++) {
    Warp *w = &block->warps[i];
    if (w->call_stacks)
      FOR_ALL_LANES (lane) VEC_FREE(&w->call_stacks[lane]);
    free(w->call_stacks);
    undefined_free(w);
    copies_free(w->copies);
  }
  shared_variables_destroy(block->shared, block->grid->launch);
  free(block->local.bytes);
  free(block->local.marks);
  free(block->targets);
  free(block->memos);
  free(block->warps);
  free(block);
}

static void start_warp(Warp *w, LaneMask lanes) {
  const Program *program = w->block->program;
  w->live = w->active = w->block->gang.active[w->index] = (PackedLanes)lanes;
  w->idle = w->depth = 0;
  w->meet_pc = UINT32_MAX;
  w->is_tainted = false;
  copies_forget(w->copies);
  w->effects++;
  if (!w->call_stacks) return;
  FOR_ALL_LANES (lane) { // a thread may have exited from inside a call
    w->call_stacks[lane].count = 0;
    w->stack_top[lane] = program->routines[0].stack_bytes;
    reg(w, program->stack_pointer)->u32[lane] = 0;
  }
}

static void forget_contents(Block *block) {
  for (size_t i = 0; i < block->kernel->graph.shared.count; i++) {
    Region *variable = &block->shared[i];
    if (!variable->marks) continue;
    memset(variable->marks, MARK_UNTOUCHED, variable->size);
    atomic_store_explicit(&variable->written_prefix, 0, memory_order_relaxed);
  }
  if (!block->local.marks) return;
  free(block->local.marks);
  block->local.marks = NULL;
  block->local.written_prefix = block->local.size;
}

static void gather_audience(Block *block) {
  const Launch *launch = block->grid->launch;
  unsigned audience = 0;
  block->run_watchers = 0;
  for (size_t i = 0; i < launch->observer_count; i++) {
    const Observer *observer = launch->observers[i];
    if (observer->wants_block && !observer->wants_block(observer->self, block->index)) continue;
    audience |= 1U << i;
    block->run_watchers |= observer->ran ? 1U << i : 0;
    block->observed[i] =
        observer->begin_block
            ? observer->begin_block(observer->self, block->worker->index, block->index)
            : observer->self;
  }
  if (audience != block->audience) block_forget_targets(block); // they remember who watches
  block->audience = audience;
}

void block_start(Block *block, uint64_t index) {
  const Launch *launch = block->grid->launch;
  if (index == block->index + 1 && block->coordinates.x + 1 < launch->grid.x)
    block->coordinates.x++;
  else
    block->coordinates = dim3_unflatten(launch->grid, index);
  block->index = index;
  block->phase = block->grid_phase = 0;
  block->live_threads = (uint32_t)dim3_volume(launch->block);
  block->live_warps = block->unstarted_warps = first_warps(block->warp_count);
  block->gang.with_idle_lanes = 0;
  block->gang.partial = block->live_threads % WARP_SIZE ? warp_bit(block->warp_count - 1) : 0;
  block->is_shuffled = index * block->warp_count < SHUFFLED_WARPS;
  if (!block->is_shuffled) gang_fall_in_step(block);
  forget_contents(block);
  set_up(&block->warps[0], SETUP_BLOCK);
  for (uint32_t i = 0; i < block->warp_count; i++)
    start_warp(&block->warps[i], first_lanes(block->live_threads - i * WARP_SIZE));
  gather_audience(block);
}

void block_finish(Block *block) { NOTIFY(block, end_block); }
