// The errand of a batch whose lanes lie in a pattern: finds where each chunk's span lies, and
// admits the accesses. The code moves the bytes.
#include "gpu/engine/compile/run/runner.h"

// Reading the marks of a longer span would take longer than asking lane by lane.
enum { SHORT_SPAN = 512 };

typedef struct {
  Runner *runner;
  uint32_t number;
  const Errand *errand;
  const AccessDetail *detail;
  Reach *reach;
  unsigned chunks, width;
  uint64_t offsets[MAX_CHUNKS]; // of the chunks' spans in the region
} Fit;

// Of the lowest byte of the chunk's span, if no index wraps between there and the lane that has
// this entry of the pattern.
static uint64_t lowest_address(const Fit *fit, unsigned u, int32_t entry) {
  const MachineFrame *frame = &fit->runner->frame;
  const Errand *errand = fit->errand;
  uint64_t index = frame->index.u64[errand->is_common ? 0 : u] + (uint64_t)entry;
  if (!errand->has_wide_index)
    index = fit->detail->signed_index ? (uint64_t)(int32_t)index : (uint32_t)index;
  return access_address(fit->detail, frame->base + errand->least_offset - fit->detail->offset,
                        index - (uint64_t)(entry - errand->least_index));
}

// Whether the marks alone show that nothing needs doing, for spans that lie inside the region.
static bool needs_nothing(const Fit *fit) {
  uint64_t span = fit->errand->span;
  bool may_ask = fit->errand->steps[0]->op == OP_LOAD && span <= SHORT_SPAN;
  for (unsigned u = 0; u < fit->chunks; u++)
    if (fit->offsets[u] + span > fit->reach->prefix &&
        !(may_ask && marks_all_written(fit->reach->region, fit->offsets[u], span)))
      return false;
  return true;
}

static bool admit(const Fit *fit, GroupMask lanes) {
  const Errand *errand = fit->errand;
  bool is_regular = errand->is_contiguous || errand->least_index == errand->most_index,
       is_one_row = true;
  uint32_t stride = errand->is_contiguous ? 1U << errand->unit_bits : 0;
  for (unsigned u = 1; u < fit->chunks; u++)
    is_one_row &= fit->offsets[u] == fit->offsets[0] + (uint64_t)u * fit->width * stride;
  uint64_t offsets[MAX_GROUP_LANES];
  for (uint32_t k = 0; lanes && k < errand->step_count; k++) {
    uint64_t beyond = errand_step_place(errand, errand->steps[k]);
    Sweep sweep;
    reach_sweep(fit->runner, fit->reach, errand->steps[k], &sweep);
    sweep.lanes = lanes;
    sweep.stride = stride;
    sweep.row_bits = (uint32_t)__builtin_ctz(is_one_row ? MAX_GROUP_LANES : fit->width);
    for (unsigned u = 0; u < fit->chunks && u < COUNT_OF(sweep.starts); u++)
      sweep.starts[u] = fit->offsets[u] + beyond;
    is_regular &= is_one_row || fit->chunks <= COUNT_OF(sweep.starts);
    for (unsigned u = 0; !is_regular && u < fit->chunks; u++)
      for (unsigned lane = 0; lane < fit->width; lane++)
        offsets[u * fit->width + lane] = fit->offsets[u] + beyond + errand_lane_place(errand, lane);
    if (!is_regular) sweep.offsets = offsets;
    if (!reach_admit(fit->runner, fit->reach, &sweep)) return false;
  }
  return true;
}

static uint8_t *scratch_of(const Fit *fit, unsigned u) {
  if (!fit->reach->scratch)
    fit->reach->scratch = alloc_aligned((size_t)MAX_CHUNKS * fit->errand->span);
  return fit->reach->scratch + (size_t)u * fit->errand->span;
}

// The part of a chunk's span that some of its lanes reach.
typedef struct {
  uint64_t lowest; // the span's address
  ByteRange bytes;
  bool wraps; // their indices do, so they lie in no one span
} Hull;

static Hull hull_of(const Fit *fit, unsigned u, GroupMask lanes) {
  const Errand *errand = fit->errand;
  int32_t least = INT32_MAX, most = INT32_MIN;
  FOR_EACH_LANE (lane, lanes) {
    if (errand->pattern[lane] < least) least = errand->pattern[lane];
    if (errand->pattern[lane] > most) most = errand->pattern[lane];
  }
  uint64_t scale = fit->detail->scale, window = fit->detail->window;
  Hull hull = {lowest_address(fit, u, least),
               {(uint64_t)(least - errand->least_index) * scale,
                errand->span - (uint64_t)(errand->most_index - most) * scale},
               false};
  uint32_t first = (uint32_t)fit->runner->frame.index.u64[errand->is_common ? 0 : u] +
                   (uint32_t)least + (fit->detail->signed_index ? UINT32_C(1) << 31 : 0);
  if (window) hull.lowest = window + (uint64_t)(int32_t)hull.lowest;
  hull.wraps = !errand->has_wide_index && !window && first + (uint32_t)(most - least) < first;
  return hull;
}

// At the edge of a region, idle lanes may lie outside. A load then gets a copy of the rest.
static uint8_t *locate(const Fit *fit, unsigned u, GroupMask lanes, uint64_t *offset) {
  if (!lanes) return scratch_of(fit, u);
  Hull reached = hull_of(fit, u, lanes);
  uint64_t lowest = reached.lowest, span = fit->errand->span;
  ByteRange hull = reached.bytes;
  if (reached.wraps || lowest % (1U << fit->errand->unit_bits) ||
      !reach_address(fit->runner, fit->number, lowest + hull.begin))
    return NULL;
  const Region *region = fit->reach->region;
  *offset = lowest - region->address;
  if (*offset + hull.end > region->size) return NULL;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie before the region's bytes
  uint8_t *pointer = (uint8_t *)((uintptr_t)region->bytes + *offset);
  if (fit->errand->steps[0]->op == OP_STORE ||
      (*offset < region->size && span <= region->size - *offset))
    return pointer;
  memcpy(scratch_of(fit, u) + hull.begin, region->bytes + (*offset + hull.begin),
         hull.end - hull.begin);
  return scratch_of(fit, u);
}

// The chunks may lie in different regions.
static bool fit_each_chunk(Fit *fit) {
  MachineFrame *frame = &fit->runner->frame;
  GroupMask one_chunk = lane_bit(fit->width) - 1, any_chunk = 0;
  if (fit->errand->is_common) {
    for (unsigned u = 0; u < fit->chunks; u++)
      any_chunk |= frame->lanes >> u * fit->width & one_chunk;
    frame->pointers[0] = locate(fit, 0, any_chunk, fit->offsets);
    for (unsigned u = 1; u < fit->chunks; u++) fit->offsets[u] = fit->offsets[0];
    return frame->pointers[0] && admit(fit, frame->lanes);
  }
  GroupMask located = 0;
  for (unsigned u = 0; u < fit->chunks; u++) {
    GroupMask lanes = frame->lanes >> u * fit->width & one_chunk;
    const Region *region = fit->reach->region;
    Hull hull = lanes ? hull_of(fit, u, lanes) : (Hull){0};
    if (lanes && hull.lowest + hull.bytes.begin - region->address >= region->size) {
      if (!admit(fit, located)) return false;
      located = 0;
    }
    if (!(frame->pointers[u] = locate(fit, u, lanes, &fit->offsets[u]))) return false;
    located |= lanes << u * fit->width;
  }
  return admit(fit, located);
}

bool run_fit(MachineFrame *frame, uint32_t number) {
  Runner *runner = runner_of(frame);
  const Errand *errand = &runner->code->errands.items[number];
  Fit fit = {runner,
             number,
             errand,
             &errand->steps[0]->detail.access,
             &runner->reaches[number],
             runner->code->chunks,
             runner->code->chunk_lanes,
             {0}};
  const Region *region = fit.reach->region;
  if (fit.reach->prefix != marks_prefix(region)) reach_aim(runner, number);
  for (unsigned u = 0; u < fit.chunks; u++) {
    uint64_t lowest = lowest_address(&fit, u, errand->least_index),
             offset = fit.offsets[u] = lowest - region->address;
    if (offset >= INT32_MAX || offset + errand->span > region->size ||
        lowest & ((1U << errand->unit_bits) - 1))
      return fit_each_chunk(&fit);
    frame->pointers[u] = region->bytes + offset;
  }
  return (!reach_is_watched(fit.reach) && needs_nothing(&fit)) || admit(&fit, frame->lanes);
}
