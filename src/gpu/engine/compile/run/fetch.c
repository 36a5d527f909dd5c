// A group's fetch from a texture. Anything that the interpreter would report abandons the block.
#include "gpu/engine/compile/run/fetch.h"

#include "gpu/engine/compile/run/runner.h"
#include "gpu/engine/texture/fetch.h"

// The texture that an errand read last. It lies in the scratch of the errand's Reach.
typedef struct {
  uint64_t handle, start;
  const Texture *texture;
  bool is_sound; // all its texels lie in their region, and are written
  // Finding that out takes time by the byte, so it waits until admitting taps has cost as much.
  uint64_t taps_until_test;
} LastTexture;

static bool is_sound(const LastTexture *last, const Region *region) {
  const Texture *texture = last->texture;
  uint64_t end = last->start + texture->span_bytes;
  if (end > region->size) return false;
  if (texture->level_count > 1 || texture->pitch_bytes <= texture->row_bytes)
    return marks_all_written(region, last->start, texture->span_bytes);
  for (uint64_t row = last->start; row < end; row += texture->pitch_bytes)
    if (!marks_all_written(region, row, texture->row_bytes)) return false;
  return true;
}

static uint64_t patience_for(const Texture *texture) {
  enum { BYTES_PER_TAP = 4096 };
  return texture->span_bytes / BYTES_PER_TAP + 1;
}

static bool change_texture(Runner *runner, uint32_t number, LastTexture *last, uint64_t handle) {
  const Launch *launch = runner->pass->grid->launch;
  const Step *step = runner->code->errands.items[number].steps[0];
  Region *own = memory_find(launch->memory, handle);
  const Texture *texture = own && own->address == handle ? texture_in(own) : NULL;
  if (!texture || texture->shape != step->site.texture) return false;
  uint64_t address = texture_data_address(texture, handle);
  last->texture = NULL;
  if (!reach_address(runner, number, address)) return false;
  const Region *region = runner->reaches[number].region;
  uint64_t start = address - region->address;
  if (start + texture_texel_bytes(texture) > region->size) return false;
  launch_announce_reach(launch, step->number, own);
  *last = (LastTexture){handle, start, texture, start + texture->span_bytes <= marks_prefix(region),
                        patience_for(texture)};
  return true;
}

static bool admit_taps(Runner *runner, uint32_t number, const Fetch *fetch, LastTexture *last) {
  Reach *reach = &runner->reaches[number];
  uint64_t offsets[FETCH_LANES];
  Sweep sweep;
  reach_sweep(runner, reach, runner->code->errands.items[number].steps[0], &sweep);
  sweep.bytes = texture_texel_bytes(fetch->texture);
  sweep.offsets = offsets;
  for (unsigned tap = 0; tap < fetch->tap_count; tap++) {
    sweep.lanes = fetch_tap_offsets(fetch, tap, last->start, offsets);
    FOR_EACH_LANE (lane, last->is_sound ? 0 : sweep.lanes)
      if (offsets[lane] + sweep.bytes > reach->region->size) return false;
    if (sweep.lanes && !reach_admit(runner, reach, &sweep)) return false;
    if (last->is_sound || --last->taps_until_test) continue;
    last->is_sound = is_sound(last, reach->region);
    last->taps_until_test = patience_for(fetch->texture);
  }
  return true;
}

WIDE_LOOPS static GroupMask lanes_with(const uint64_t *handles, uint64_t handle) {
  uint64_t differences = 0, same = 0;
  for (unsigned lane = 0; lane < MAX_GROUP_LANES; lane++) differences |= handles[lane] ^ handle;
  if (!differences) return UINT64_MAX;
  for (uint64_t lane = 0; lane < MAX_GROUP_LANES; lane++)
    same |= (uint64_t)(handles[lane] == handle) << lane;
  return same;
}

bool run_fetch(MachineFrame *frame, uint32_t number) {
  Runner *runner = runner_of(frame);
  const Errand *errand = &runner->code->errands.items[number];
  const Step *step = errand->steps[0];
  Reach *reach = &runner->reaches[number];
  if (!reach->scratch) reach->scratch = alloc_zeroed(1, sizeof(LastTexture));
  LastTexture *last = (LastTexture *)reach->scratch;
  Fetch fetch;
  fetch.detail = step->detail.access.fetch;
  fetch.lane_count = (unsigned)align_up(runner_group_lanes(runner), FETCH_LANE_STEP);
  for (unsigned k = 0; k < FETCH_INPUTS; k++)
    fetch.inputs[k] = ACCESS_DATA + k < step->in_count ? &frame->values[k] : NULL;
  uint64_t handles[MAX_GROUP_LANES];
  lanes_find_addresses(runner, errand, handles);
  for (GroupMask left = frame->lanes; left; left &= ~fetch.lanes) {
    uint64_t handle = handles[first_lane(left)];
    if ((!last->texture || last->handle != handle) && !change_texture(runner, number, last, handle))
      return false;
    fetch.texture = last->texture;
    fetch.lanes = left & lanes_with(handles, handle);
    fetch_locate(&fetch);
    if ((reach->screens || !last->is_sound) && !admit_taps(runner, number, &fetch, last))
      return false;
    // The results replace the coordinates, which the lanes of another texture still need.
    LaneInts apart[TEXTURE_CHANNELS], *out[TEXTURE_CHANNELS];
    bool is_alone = fetch.lanes == frame->lanes;
    for (unsigned k = 0; k < TEXTURE_CHANNELS; k++)
      out[k] = is_alone ? (LaneInts *)&frame->values[k] : &apart[k];
    fetch_sample(&fetch, reach->region->bytes + last->start, out);
    for (unsigned k = 0; !is_alone && k < TEXTURE_CHANNELS; k++)
      FOR_EACH_LANE (lane, fetch.lanes) frame->values[k].u32[lane] = (uint32_t)apart[k].at[lane];
  }
  return true;
}
