// Where undefined values are made, and how they pass through memory and between lanes.
#include "gpu/engine/interpret/undefined.h"

#include "gpu/engine/interpret/collective.h"
#include "gpu/engine/interpret/taint.h"
#include "gpu/engine/schedule/engine_state.h"
#include "gpu/memory/marks.h"

static Origins *origins_of(const Warp *w) { return &w->block->grid->launch->engine->origins; }

static void become_tainted(Warp *w) {
  if (w->is_tainted) return;
  const uint32_t *bytes = w->block->program->file_bytes;
  if (!w->taint) {
    w->taint = alloc_zeroed(1, sizeof(Taint));
    for (int file = 0; file < FILE_COUNT; file++) {
      w->taint->bits[file] = alloc_aligned(bytes[file]);
      w->taint->origins[file] = alloc_aligned(bytes[file]);
    }
  }
  for (int file = 0; file < FILE_COUNT; file++) {
    memset(w->taint->bits[file], 0, bytes[file]);
    memset(w->taint->origins[file], COVERS_NOTHING, bytes[file]);
  }
  memset(w->taint->handed_in, 0, sizeof w->taint->handed_in);
  memset(w->taint->collected, 0, sizeof w->taint->collected);
  memset(w->taint->loads, 0, sizeof w->taint->loads);
  w->is_tainted = true;
}

void undefined_free(Warp *w) {
  for (int file = 0; w->taint && file < FILE_COUNT; file++) {
    free(w->taint->bits[file]);
    free(w->taint->origins[file]);
  }
  free(w->taint);
}

// False if the block's uses no longer count. The pass then ends, for the write-off.
static bool count_use(const Block *block) {
  Grid *grid = block->grid;
  pthread_mutex_lock(&grid->lock);
  using_blocks_add(&grid->using_blocks, block->index);
  bool counts = block->index <= using_blocks_last(&grid->using_blocks);
  if (!counts && !grid->has_written_off) grid->queue.is_closed = true;
  pthread_mutex_unlock(&grid->lock);
  return counts;
}

void taint_announce_use(const Warp *w, const Insn *in, LaneMask lanes, UseKind use,
                        uint8_t origin) {
  Origin source = origin_get(origins_of(w), origin % COMPUTED);
  if (write_off_concerns(w->block->grid->launch, &source) && !count_use(w->block)) return;
  Actor actor = actor_of(w, in->site, lanes);
  NOTIFY_MISHAP(w->block, undefined_use, &actor, use, &source);
}

static Origin origin_at(const Warp *w, uint32_t site, unsigned lane) {
  const Launch *launch = w->block->grid->launch;
  const KernelInfo *info = w->block->info;
  return (Origin){.where = info->sites[site].where,
                  .kernel = info->name,
                  .grid_size = launch->grid,
                  .block_size = launch->block,
                  .block = w->block->coordinates,
                  .thread = thread_of(w, lane)};
}

static uint8_t number_load(const Warp *w, const Insn *in, unsigned lane, const Region *region,
                           uint64_t offset, uint8_t mark) {
  struct NumberedLoad *last = &w->taint->loads[in->shortcuts.target % COUNT_OF(w->taint->loads)];
  bool in_flight = mark == MARK_IN_FLIGHT, is_blank = mark_is_blank(region, mark);
  if (is_blank && lane == first_lane(w->active)) memory_count_blank_load((Region *)region);
  if (last->origin && last->site == in->site && last->address == region->address &&
      last->in_flight == in_flight && last->lane <= lane)
    return last->origin;
  Origin origin = origin_at(w, in->site, lane);
  origin.region = region_description(region);
  origin.offset = offset;
  origin.in_flight = in_flight;
  origin.is_blank = is_blank;
  origin.element_bytes = op_is_access(in->op) ? in->detail.access.element_bytes : 1;
  origin.index_scale = site_of(w, in)->index_scale;
  *last = (struct NumberedLoad){region->address, in->site, in_flight, (uint8_t)lane,
                                origin_number(origins_of(w), &origin)};
  return last->origin;
}

// The origin of a byte that is not written.
static uint8_t origin_of_byte(const Warp *w, const Insn *in, unsigned lane, const Region *region,
                              uint64_t offset, uint8_t mark) {
  bool is_new = mark == MARK_UNTOUCHED || mark == MARK_BLANK || mark >= MARK_IN_FLIGHT;
  return is_new ? number_load(w, in, lane, region, offset, mark) : mark;
}

static Shade shade_of_memory(Warp *w, const Insn *in, unsigned lane, const Region *region,
                             uint64_t offset, uint32_t bytes) {
  become_tainted(w);
  Shade shade = {0};
  for (uint32_t i = 0; i < bytes; i++) {
    uint8_t mark = marks_get(region, offset + i);
    if (mark == MARK_WRITTEN) continue;
    shade.bits |= UINT64_C(0xff) << 8 * i;
    if (!shade.origin) shade.origin = origin_of_byte(w, in, lane, region, offset, mark);
  }
  return shade;
}

void undefined_load(Warp *w, const Insn *in, unsigned k, unsigned lane, const Region *region,
                    uint64_t offset) {
  uint32_t bytes = in->detail.access.element_bytes;
  uint64_t value = 0;
  memory_read(&value, region, offset, bytes);
  lane_set(w, in->out[k], lane, value);
  Shade shade = shade_of_memory(w, in, lane, region, offset, bytes);
  taint_set(w, in->out[k], lane, shade);
}

void undefined_use_memory(Warp *w, const Insn *in, unsigned lane, const Region *region,
                          uint64_t offset, uint32_t bytes, UseKind use) {
  Shade shade = shade_of_memory(w, in, lane, region, offset, bytes);
  if (shade.bits) taint_announce_use(w, in, lane_bit(lane), use, shade.origin);
}

void undefined_atomic(Warp *w, const Insn *in, unsigned lane, Region *region, uint64_t offset) {
  uint32_t bytes = in->detail.access.element_bytes;
  if (in->detail.access.atomic_op != ATOMIC_EXCH) {
    undefined_use_memory(w, in, lane, region, offset, bytes, USE_ATOMIC);
  } else if (in->out_count) {
    Shade shade = shade_of_memory(w, in, lane, region, offset, bytes);
    taint_set(w, in->out[0], lane, shade);
  }
  memory_read(region->bytes + offset, region, offset, bytes);
  atomic_thread_fence(memory_order_release);
  marks_set_written(region, offset, bytes);
}

// A stack gets marks only when it first receives an undefined value.
static void mark_stacks(Region *local) {
  local->marks = memset(alloc_resize(NULL, local->size, 1), MARK_WRITTEN, local->size);
  local->written_prefix = 0;
}

// The stack is where a compiler keeps registers and arguments, so a store to it is no use yet.
// Nor is one to shared memory: a scan may run over a tile's unwritten tail and never look there.
// A plain copy is none anywhere, unless it took the bytes before they had arrived, or is of a
// thread's own variable that has no members.
static bool store_is_use(const Warp *w, const Region *region, uint8_t origin) {
  if (region->kind == REGION_LOCAL) return false;
  bool is_scratch = region->kind == REGION_SHARED && region->marks;
  if (origin & COMPUTED && !is_scratch) return true;
  Origin source = origin_get(origins_of(w), origin % COMPUTED);
  return source.in_flight ||
         (source.variable && source.variable->kind != VARIABLE_STRUCT && !is_scratch);
}

bool undefined_store(Warp *w, const Insn *in, unsigned k, unsigned lane, Region *region,
                     uint64_t offset) {
  uint32_t bytes = in->detail.access.element_bytes;
  Shade shade = taint_get(w, in->in[k], lane);
  if (!(shade.bits << (64 - 8 * bytes))) return false;
  bool is_local = region->kind == REGION_LOCAL;
  if (store_is_use(w, region, shade.origin)) {
    taint_announce_use(w, in, lane_bit(lane), shade.origin & COMPUTED ? USE_STORE : USE_COPY,
                       shade.origin);
    return false;
  }
  if (is_local && !region->marks) mark_stacks(region);
  if (!region->marks) return false;
  // A byte with some bits set, as by a bit field, counts as written, unless it is a shared result.
  uint8_t fewest_bits = shade.origin & COMPUTED && !is_local ? 1 : 0xff;
  uint8_t marks[sizeof shade.bits];
  for (uint32_t i = 0; i < bytes; i++)
    marks[i] = (uint8_t)(shade.bits >> 8 * i) >= fewest_bits ? shade.origin : MARK_WRITTEN;
  marks_restore(region, offset, bytes, marks);
  return true;
}

static bool admit_load(const Warp *w, const Insn *in, const Access *access) {
  const Region *region = access->region;
  unsigned first = first_lane(access->actor.lanes);
  uint8_t mark = marks_get(region, access_offset(access, first));
  if (mark == MARK_WRITTEN || in->detail.access.element_bytes < sizeof(uint32_t)) return false;
  if (access->pattern == PATTERN_SCATTERED) {
    FOR_EACH_LANE (lane, access->actor.lanes)
      if (!marks_are_all(region, access->offsets[lane], access->bytes, mark)) return false;
  } else {
    FOR_EACH_SEGMENT (s)
      if (!marks_are_all(region, access->segment_start[s], access_segment_bytes(access), mark))
        return false;
  }
  w->taint->moves_poison = mark_reads_as_poison(region, mark);
  w->taint->moved = origin_of_byte(w, in, first, region, access_offset(access, first), mark);
  return true;
}

static bool admit_store(const Warp *w, const Access *access) {
  Region *region = access->region;
  if (!region->marks || store_is_use(w, region, w->taint->moved)) return false;
  uint8_t marks[SEGMENT_LANES * COUNT_OF(access->stored) * sizeof(uint64_t)];
  if (access->pattern == PATTERN_CONTIGUOUS && access->actor.lanes == ALL_LANES) {
    memset(marks, w->taint->moved, access_segment_bytes(access));
    FOR_EACH_SEGMENT (s)
      marks_restore(region, access->segment_start[s], access_segment_bytes(access), marks);
  } else {
    memset(marks, w->taint->moved, access->bytes);
    FOR_EACH_LANE (lane, access->actor.lanes)
      marks_restore(region, access_offset(access, lane), access->bytes, marks);
  }
  return true;
}

bool undefined_admit(const Warp *w, const Insn *in, const Access *access) {
  return in->op == OP_LOAD ? admit_load(w, in, access) : admit_store(w, access);
}

static uint8_t number_variable(const Warp *w, const Insn *in, unsigned lane, uint64_t number) {
  Origin origin = origin_at(w, in->site, lane);
  origin.variable = in->detail.variables;
  while (origin.variable->number != number && origin.variable->earlier)
    origin.variable = origin.variable->earlier;
  origin.where = origin.variable->where;
  return origin_number(origins_of(w), &origin);
}

void undefined_variable(Warp *w, const Insn *in, LaneMask unset) {
  become_tainted(w);
  uint64_t number = 0;
  uint8_t origin = 0;
  FOR_EACH_LANE (lane, w->active) {
    Shade shade = taint_get(w, in->in[CHECK_A], lane);
    if (has_lane(unset, lane)) {
      uint64_t shadow = lane_get(w, in->in[CHECK_B], lane);
      if (shadow >> SHADOW_NUMBER_SHIFT != number || !origin)
        origin = number_variable(w, in, lane, number = shadow >> SHADOW_NUMBER_SHIFT);
      shade = (Shade){UINT64_MAX, shadow & SHADOW_IS_COPY ? origin : origin | COMPUTED};
    }
    taint_set(w, in->out[0], lane, shade);
  }
}

void undefined_shuffle(Warp *w, LaneMask group, const uint8_t *sources) {
  become_tainted(w);
  uint8_t absent = 0;
  FOR_EACH_LANE (lane, group) {
    if (has_lane(group, sources[lane])) {
      w->taint->collected[lane] = w->taint->handed_in[sources[lane]];
      continue;
    }
    if (!absent) {
      Origin origin = origin_at(w, w->code[w->exchange.pc[lane]].site, lane);
      origin.from_shuffle = true;
      origin.source_lane = sources[lane];
      origin.shuffle_mask = w->exchange.mask[lane];
      absent = origin_number(origins_of(w), &origin);
    }
    w->taint->collected[lane] = (Shade){UINT32_MAX, absent};
  }
}

void undefined_combine(Warp *w, LaneMask group, const ControlDetail *how) {
  Shade combined = {0};
  FOR_EACH_LANE (lane, group) {
    Shade own = w->taint->handed_in[lane];
    if (!own.bits) continue;
    combined.bits |=
        how->mode == VOTE_BALLOT ? lane_bit(lane % mask_span(how->is_wide)) : UINT32_MAX;
    combined.origin = own.origin | COMPUTED;
  }
  FOR_EACH_LANE (lane, group) w->taint->collected[lane] = combined;
}
