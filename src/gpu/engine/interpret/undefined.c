// Where undefined values are made, and how they pass through memory and between lanes.
#include "gpu/engine/interpret/undefined.h"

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
  for (int file = 0; file < FILE_COUNT; file++) memset(w->taint->bits[file], 0, bytes[file]);
  memset(w->taint->handed_in, 0, sizeof w->taint->handed_in);
  memset(w->taint->collected, 0, sizeof w->taint->collected);
  w->taint->last_origin = 0;
  w->is_tainted = true;
}

void undefined_free(Warp *w) {
  for (int file = 0; w->taint && file < FILE_COUNT; file++) {
    free(w->taint->bits[file]);
    free(w->taint->origins[file]);
  }
  free(w->taint);
}

void taint_announce_use(const Warp *w, const Insn *in, LaneMask lanes, UseKind use,
                        uint8_t origin) {
  Origin source = origin_get(origins_of(w), origin % COMPUTED);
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

static uint8_t number_load(Warp *w, const Insn *in, unsigned lane, const Region *region,
                           uint64_t offset) {
  Taint *taint = w->taint;
  bool in_flight = marks_get(region, offset) == MARK_IN_FLIGHT;
  if (taint->last_origin && taint->last_site == in->site &&
      taint->last_address == region->address && taint->last_in_flight == in_flight)
    return taint->last_origin;
  Origin origin = origin_at(w, in->site, lane);
  origin.region = region_description(region);
  origin.offset = offset;
  origin.in_flight = taint->last_in_flight = in_flight;
  origin.element_bytes = op_is_access(in->op) ? in->detail.access.element_bytes : 1;
  origin.index_scale = site_of(w, in)->index_scale;
  taint->last_site = in->site;
  taint->last_address = region->address;
  return taint->last_origin = origin_number(origins_of(w), &origin);
}

static Shade shade_of_memory(Warp *w, const Insn *in, unsigned lane, const Region *region,
                             uint64_t offset, uint32_t bytes) {
  become_tainted(w);
  Shade shade = {0};
  for (uint32_t i = 0; i < bytes; i++) {
    uint8_t mark = marks_get(region, offset + i);
    if (mark == MARK_WRITTEN) continue;
    shade.bits |= UINT64_C(0xff) << 8 * i;
    if (shade.origin) continue;
    bool is_new = mark == MARK_UNTOUCHED || mark >= MARK_IN_FLIGHT;
    shade.origin = is_new ? number_load(w, in, lane, region, offset) : mark;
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

bool undefined_store(Warp *w, const Insn *in, unsigned k, unsigned lane, Region *region,
                     uint64_t offset) {
  uint32_t bytes = in->detail.access.element_bytes;
  Shade shade = taint_get(w, in->in[k], lane);
  if (!(shade.bits << (64 - 8 * bytes))) return false;
  bool is_local = region->kind == REGION_LOCAL;
  // The stack is where a compiler keeps registers and arguments, so a store to it is no use yet.
  // Nor is one to shared memory: a scan may run over a tile's unwritten tail and never look there.
  // A plain copy is none anywhere, unless it took the bytes before they had arrived.
  bool is_scratch = is_local || (region->kind == REGION_SHARED && region->marks);
  if ((shade.origin & COMPUTED && !is_scratch) ||
      (!is_local && origin_get(origins_of(w), shade.origin % COMPUTED).in_flight)) {
    taint_announce_use(w, in, lane_bit(lane), USE_STORE, shade.origin);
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

void undefined_combine(Warp *w, LaneMask group, bool is_ballot) {
  Shade combined = {0};
  FOR_EACH_LANE (lane, group) {
    Shade own = w->taint->handed_in[lane];
    if (!own.bits) continue;
    combined.bits |= is_ballot ? lane_bit(lane) : UINT32_MAX;
    combined.origin = own.origin | COMPUTED;
  }
  FOR_EACH_LANE (lane, group) w->taint->collected[lane] = combined;
}
