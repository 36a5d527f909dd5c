// One warp's fetch from a texture. Each tap is admitted as an access of the same site, and a lane
// that faults gets zeros.
#include "gpu/engine/interpret/fetch.h"

#include "gpu/engine/interpret/access.h"
#include "gpu/engine/interpret/taint.h"
#include "gpu/engine/interpret/undefined.h"
#include "gpu/engine/texture/fetch.h"

static void report(const Warp *w, const Insn *in, LaneMask lanes, Fault fault) {
  FOR_EACH_LANE (lane, lanes) access_report(w, in, lane, fault);
}

// A card gives zeros for a handle that is no texture, and for one of another shape.
static const Texture *find_texture(const Warp *w, const Insn *in, LaneMask lanes, uint64_t handle) {
  const Launch *launch = w->block->grid->launch;
  Region *region = memory_nearest(launch->memory, handle);
  if (region && region->address != handle) region = NULL;
  const Texture *texture = texture_in(region);
  if (texture && texture->shape == in->detail.access.fetch.shape) {
    launch_announce_reach(launch, in->site, region);
    return texture;
  }
  FaultKind kind = region && region->freed ? FAULT_FREED : FAULT_UNMAPPED;
  report(w, in, lanes, (Fault){.kind = kind, .address = handle, .region = region});
  return NULL;
}

// Reports the texels that lie outside the region, and takes them from the fetch.
static void admit_taps(Warp *w, const Insn *in, Fetch *fetch, Region *region, uint64_t start,
                       LaneMask *unwritten) {
  uint32_t bytes = texture_texel_bytes(fetch->texture);
  uint64_t offsets[FETCH_LANES];
  Access access = {
      .region = region, .bytes = bytes, .pattern = PATTERN_SCATTERED, .offsets = offsets};
  for (unsigned tap = 0; tap < fetch->tap_count; tap++) {
    LaneMask lanes = fetch_tap_offsets(fetch, tap, start, offsets);
    FOR_EACH_LANE (lane, start + fetch->texture->span_bytes > region->size ? lanes : 0) {
      if (offsets[lane] + bytes <= region->size) continue;
      report(w, in, lane_bit(lane),
             (Fault){.kind = FAULT_OUT_OF_BOUNDS,
                     .address = region->address + offsets[lane],
                     .bytes = bytes,
                     .region = region});
      fetch->texels[tap].at[lane] = NO_TAP;
      lanes ^= lane_bit(lane);
    }
    access.actor.lanes = lanes;
    unwritten[tap] = lanes && !access_admit(w, in, &access) ? lanes : 0;
    access.same_request |= lanes != 0;
  }
}

// A channel of the result is undefined if that of any of its taps is.
static void spoil_results(Warp *w, const Insn *in, const Fetch *fetch, const Region *region,
                          uint64_t start, const LaneMask *unwritten) {
  const Texture *texture = fetch->texture;
  Insn of_channel = *in;
  of_channel.detail.access.element_bytes = texture->channel_bytes;
  for (unsigned k = 0; k < TEXTURE_CHANNELS; k++) {
    unsigned channel = fetch_channel(fetch, k);
    for (unsigned tap = 0; channel < texture->channels && tap < fetch->tap_count; tap++)
      FOR_EACH_LANE (lane, fetch->blends || tap == fetch_only_tap(fetch, k) ? unwritten[tap] : 0) {
        uint64_t offset = start +
                          (uint64_t)fetch->texels[tap].at[lane] * texture_texel_bytes(texture) +
                          (uint64_t)channel * texture->channel_bytes;
        if (!marks_all_written(region, offset, texture->channel_bytes))
          undefined_load(w, &of_channel, k, lane, region, offset);
      }
  }
}

static bool fetch_lanes(Warp *w, const Insn *in, Fetch *fetch, uint64_t handle) {
  if (!(fetch->texture = find_texture(w, in, fetch->lanes, handle))) return false;
  uint64_t start;
  Region *region =
      access_resolve(w, in, first_lane(fetch->lanes), texture_data_address(fetch->texture, handle),
                     texture_texel_bytes(fetch->texture), &start);
  if (!region) return false;
  fetch_locate(fetch);
  LaneMask unwritten[MOST_TAPS];
  admit_taps(w, in, fetch, region, start, unwritten);
  LaneInts values[TEXTURE_CHANNELS];
  fetch_sample(fetch, region->bytes + start,
               (LaneInts *[]){&values[0], &values[1], &values[2], &values[3]});
  for (unsigned k = 0; k < TEXTURE_CHANNELS; k++) {
    uint32_t *out = reg(w, in->out[k])->u32;
    if (fetch->lanes == ALL_LANES)
      memcpy(out, values[k].at, WARP_SIZE * sizeof *out);
    else
      FOR_EACH_LANE (lane, fetch->lanes) out[lane] = (uint32_t)values[k].at[lane];
  }
  if (marks_prefix(region) < region->size) spoil_results(w, in, fetch, region, start, unwritten);
  return true;
}

static void use_coordinates(const Warp *w, const Insn *in) {
  for (unsigned k = ACCESS_DATA; k < in->in_count; k++)
    FOR_EACH_LANE (lane, w->active) {
      Shade shade = taint_get(w, in->in[k], lane);
      if (shade.bits) taint_announce_use(w, in, lane_bit(lane), USE_ADDRESS, shade.origin);
    }
}

const Insn *exec_fetch(Warp *w, const Insn *in) {
  if (w->is_tainted) use_coordinates(w, in);
  Fetch fetch;
  fetch.detail = in->detail.access.fetch;
  fetch.lane_count = WARP_SIZE;
  for (unsigned k = 0; k < FETCH_INPUTS; k++)
    fetch.inputs[k] = ACCESS_DATA + k < in->in_count ? reg(w, in->in[ACCESS_DATA + k]) : NULL;
  uint64_t base = reg(w, in->in[ACCESS_BASE])->u64[0];
  for (LaneMask left = w->active; left; left &= ~fetch.lanes) {
    uint64_t index = access_index(w, in, first_lane(left));
    fetch.lanes = 0;
    FOR_EACH_LANE (lane, left)
      fetch.lanes |= (LaneMask)(access_index(w, in, lane) == index) << lane;
    if (fetch_lanes(w, in, &fetch, access_address(&in->detail.access, base, index))) continue;
    for (unsigned k = 0; k < TEXTURE_CHANNELS; k++)
      FOR_EACH_LANE (lane, fetch.lanes) lane_set(w, in->out[k], lane, 0);
  }
  return w->block->grid->stops ? NULL : in + 1;
}
