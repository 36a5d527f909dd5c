// A fetch from one texture by up to 64 lanes, for both tiers. Coordinates come in. Out go first the
// *taps*, which are the texels that each lane reads, and then the values, rounded as on a card.
#pragma once
#include "gpu/engine/screen.h"
#include "gpu/ir/texture.h"
#include "gpu/memory/memory.h"

enum { FETCH_LANES = 64, FETCH_LANE_STEP = 16, MOST_TAPS = 16 };
// In place of a texel: the border, and none at all.
enum { NO_TEXEL = -1, NO_TAP = -2 };
enum { WEIGHT_BITS = 8, WHOLE_WEIGHT = 1 << WEIGHT_BITS };

typedef struct {
  _Alignas(64) int32_t at[FETCH_LANES];
} LaneInts;

typedef struct {
  const Texture *texture;
  FetchDetail detail;
  uint64_t lanes;
  unsigned lane_count; // a multiple of FETCH_LANE_STEP, which covers them
  // Floats, but for a layer and an index. Idle lanes may hold anything, and the level be NULL.
  const void *inputs[FETCH_INPUTS];

  // From fetch_locate. Only a fetch that blends has weights, and then four taps for each plane of
  // texels. A lane whose coordinate lies exactly on a texel has no tap beyond it.
  unsigned tap_count;
  bool blends;
  LaneInts texels[MOST_TAPS], weights[MOST_TAPS];
} Fetch;

#define FOR_FETCH_LANES(lane, fetch)                                                               \
  for (size_t lane = 0,                                                                            \
              lane##_count = (size_t)((fetch)->lane_count / FETCH_LANE_STEP) * FETCH_LANE_STEP;    \
       (lane) < lane##_count; (lane)++)

// What lies at the start of the region, if that is a live object or a bound reference; or NULL.
static inline const Texture *texture_in(const Region *region) {
  if (!region || region->kind != REGION_CONSTANT || region->freed || region->size < sizeof(Texture))
    return NULL;
  const Texture *texture = (const Texture *)region->bytes;
  return texture->sign == TEXTURE_SIGN ? texture : NULL;
}

// Which channel an output comes from and, unless the fetch blends, from which tap.
static inline unsigned fetch_channel(const Fetch *fetch, unsigned output) {
  return fetch->detail.gathered ? fetch->detail.gathered - 1U : output;
}
static inline unsigned fetch_only_tap(const Fetch *fetch, unsigned output) {
  static const uint8_t around[TEXTURE_CHANNELS] = {2, 3, 1, 0};
  return fetch->detail.gathered ? around[output] : 0;
}

// locate.c
void fetch_locate(Fetch *fetch);
// The lanes in which the tap reads a texel, and where, given the offset of the texture's first.
uint64_t fetch_tap_offsets(const Fetch *fetch, unsigned tap, uint64_t start, uint64_t *offsets);

// sample.c. `texels` is where the host finds the texture's first.
void fetch_sample(const Fetch *fetch, const uint8_t *texels, LaneInts *const out[TEXTURE_CHANNELS]);

// channels.c
// A card's value of an sRGB channel.
float srgb_value(uint32_t byte);
// Whether that channel of the texture is one. Alpha is not, nor the second of two.
static inline bool channel_is_srgb(const Texture *texture, unsigned channel) {
  return texture->kind == CHANNEL_SRGB &&
         channel < (texture->channels == TEXTURE_CHANNELS ? 3U : 1U);
}
// Gives the texture the border that is nearest to the colour.
void texture_set_border(Texture *texture, const float colour[TEXTURE_CHANNELS]);
