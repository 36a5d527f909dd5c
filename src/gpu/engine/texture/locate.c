// Coordinates to taps. A card does this in fixed point, and the rules here are what an H100 gave.
#include <float.h>
#include <math.h>
#include <string.h>

#include "gpu/engine/texture/fetch.h"

#define INLINE __attribute__((always_inline)) static inline

// Positions count in halves of a weight's step, so that they can be rounded to one.
enum { POSITION_BITS = WEIGHT_BITS + 1 };

// The texel at or before each coordinate, the one after it, and the second one's share.
typedef struct {
  LaneInts texels[2], shares;
} TexelAxis;

INLINE int32_t clamp(int32_t value, int32_t least, int32_t most) {
  value = value > least ? value : least;
  return value < most ? value : most;
}

// NaNs and subnormal numbers count as 0.
INLINE float limit(float x, float least, float most) {
  x = fabsf(x) >= FLT_MIN ? x : 0;
  x = x > least ? x : least;
  return x < most ? x : most;
}

INLINE void find_positions(const Fetch *fetch, const float *restrict x, AddressMode mode,
                           int32_t size, int32_t *restrict out) {
  unsigned bits = fetch->texture->fraction_bits;
  float one = (float)(1 << bits), beyond = (float)size + 2;
  if (!bits) {
    FOR_FETCH_LANES (i, fetch)
      out[i] = (int32_t)floorf(limit(x[i], -2, beyond) * (1 << POSITION_BITS));
    return;
  }
  if (mode == ADDRESS_WRAP || mode == ADDRESS_MIRROR) {
    int32_t period = (mode == ADDRESS_MIRROR ? 2 : 1) << bits;
    FOR_FETCH_LANES (i, fetch) {
      float near = limit(x[i], -0x1p30F, 0x1p30F);
      out[i] = (int32_t)floorf((near - 2 * truncf(near / 2)) * one) & (period - 1);
    }
  } else {
    FOR_FETCH_LANES (i, fetch) out[i] = (int32_t)floorf(limit(x[i], -2, 3) * one);
  }
  FOR_FETCH_LANES (i, fetch) out[i] = (int32_t)((int64_t)out[i] * size >> (bits - POSITION_BITS));
}

// Wrapped and mirrored positions lie at most a texel outside their period.
INLINE void apply_mode(const Fetch *fetch, AddressMode mode, int32_t size, int32_t *restrict at) {
  if (mode == ADDRESS_CLAMP) {
    FOR_FETCH_LANES (i, fetch) at[i] = clamp(at[i], 0, size - 1);
  } else if (mode == ADDRESS_BORDER) {
    FOR_FETCH_LANES (i, fetch) at[i] = (uint32_t)at[i] < (uint32_t)size ? at[i] : NO_TEXEL;
  } else if (mode == ADDRESS_WRAP) {
    FOR_FETCH_LANES (i, fetch) at[i] = at[i] < 0 ? size - 1 : at[i] < size ? at[i] : 0;
  } else {
    FOR_FETCH_LANES (i, fetch) at[i] = clamp(at[i] < size ? at[i] : 2 * size - 1 - at[i], 0, size);
  }
}

INLINE bool takes_pairs(const Fetch *fetch) {
  return fetch->texture->is_filtered || fetch->detail.gathered;
}

INLINE int32_t size_at(const Texture *texture, unsigned axis, unsigned level) {
  return clamp((int32_t)(texture->size[axis] >> level), 1, INT32_MAX);
}

INLINE void locate_axis(const Fetch *fetch, unsigned number, unsigned level,
                        TexelAxis *restrict axis) {
  AddressMode mode = fetch->texture->address_modes[number];
  int32_t size = size_at(fetch->texture, number, level), *first = axis->texels[0].at;
  find_positions(fetch, fetch->inputs[number], mode, size, first);
  if (takes_pairs(fetch)) {
    bool stops = mode == ADDRESS_CLAMP && !fetch->detail.gathered;
    int32_t least = stops ? 0 : INT32_MIN, most = stops ? (size - 1) * WHOLE_WEIGHT : INT32_MAX;
    FOR_FETCH_LANES (i, fetch) {
      int32_t position = clamp(((first[i] + 1) >> 1) - WHOLE_WEIGHT / 2, least, most);
      axis->shares.at[i] = position & (WHOLE_WEIGHT - 1);
      first[i] = position >> WEIGHT_BITS;
      axis->texels[1].at[i] = first[i] + 1;
    }
    apply_mode(fetch, mode, size, axis->texels[1].at);
  } else {
    FOR_FETCH_LANES (i, fetch) first[i] >>= POSITION_BITS;
  }
  apply_mode(fetch, mode, size, first);
}

INLINE void locate_layer(const Fetch *fetch, int32_t *restrict out) {
  enum { LAYER_MASK = 0xffff, FACE_BITS = 3 };
  const int32_t *layers = fetch->inputs[FETCH_DEPTH_OR_LAYER],
                count = (int32_t)fetch->texture->size[2];
  if (fetch->detail.shape == TEXTURE_CUBE)
    FOR_FETCH_LANES (i, fetch)
      out[i] = clamp(layers[i] >> FACE_BITS & LAYER_MASK, 0, count / CUBE_FACES - 1) * CUBE_FACES +
               clamp(layers[i] & ((1 << FACE_BITS) - 1), 0, CUBE_FACES - 1);
  else
    FOR_FETCH_LANES (i, fetch) out[i] = clamp(layers[i] & LAYER_MASK, 0, count - 1);
}

INLINE int32_t share_of(int32_t weight, int32_t share, bool rounds_up) {
  return (weight * share + WHOLE_WEIGHT / 2 - !rounds_up) >> WEIGHT_BITS;
}

// A plane's weight is split by x, and each part by y, so that the four always add up to it.
INLINE void weigh_plane(const Fetch *fetch, const TexelAxis *axes, const int32_t *restrict whole,
                        LaneInts *restrict weights) {
  FOR_FETCH_LANES (i, fetch) {
    int32_t right = share_of(whole[i], axes[0].shares.at[i], true), left = whole[i] - right;
    weights[3].at[i] = share_of(right, axes[1].shares.at[i], true);
    weights[2].at[i] = share_of(left, axes[1].shares.at[i], false);
    weights[1].at[i] = right - weights[3].at[i];
    weights[0].at[i] = left - weights[2].at[i];
  }
}

// The taps in one level, which together weigh `whole`. Returns how many there are.
WIDE_LOOPS static unsigned locate_level(const Fetch *fetch, unsigned level, const LaneInts *whole,
                                        LaneInts *restrict texels, LaneInts *restrict weights) {
  const Texture *texture = fetch->texture;
  bool is_volume = fetch->detail.shape == TEXTURE_VOLUME;
  unsigned count = !takes_pairs(fetch) ? 1 : is_volume ? 8 : 4;
  TexelAxis axes[3];
  for (unsigned axis = 0; axis < 2U + is_volume; axis++)
    locate_axis(fetch, axis, level, &axes[axis]);
  if (!is_volume) locate_layer(fetch, axes[2].texels[0].at);
  uint32_t start = texture->levels[level].start, pitch = texture->levels[level].pitch;
  uint32_t plane = pitch * (uint32_t)size_at(texture, 1, level);
  for (unsigned tap = 0; tap < count; tap++) {
    const int32_t *x = axes[0].texels[tap & 1].at, *y = axes[1].texels[tap >> 1 & 1].at,
                  *z = axes[2].texels[tap >> 2].at;
    FOR_FETCH_LANES (i, fetch)
      texels[tap].at[i] =
          (int32_t)(start + (uint32_t)x[i] + (uint32_t)y[i] * pitch + (uint32_t)z[i] * plane) |
          (x[i] | y[i] | z[i]) >> 31;
  }
  if (!fetch->blends) return count;
  if (count == 1) weights[0] = *whole;
  if (count == 4) weigh_plane(fetch, axes, whole->at, weights);
  if (count == 8) {
    LaneInts front, back;
    FOR_FETCH_LANES (i, fetch) {
      back.at[i] = share_of(whole->at[i], axes[2].shares.at[i], true);
      front.at[i] = whole->at[i] - back.at[i];
    }
    weigh_plane(fetch, axes, front.at, weights);
    weigh_plane(fetch, axes, back.at, weights + 4);
  }
  for (unsigned tap = 0; tap < count; tap++) {
    const int32_t *x = tap & 1 ? axes[0].shares.at : whole->at,
                  *y = tap & 2 ? axes[1].shares.at : whole->at,
                  *z = tap & 4 ? axes[2].shares.at : whole->at;
    FOR_FETCH_LANES (i, fetch)
      texels[tap].at[i] = (!x[i] | !y[i] | !z[i] | !whole->at[i]) ? NO_TAP : texels[tap].at[i];
  }
  return count;
}

// Each lane's level with its fraction.
static void choose_levels(const Fetch *fetch, LaneInts *levels) {
  enum { ONE = 1 << LEVEL_FRACTION_BITS };
  const Texture *texture = fetch->texture;
  const float *asked = fetch->inputs[FETCH_LEVEL];
  FOR_FETCH_LANES (i, fetch) {
    int32_t level = asked ? (int32_t)(limit(asked[i], -ONE, ONE) * ONE) : 0;
    level = clamp(level + texture->level_bias, texture->least_level, texture->most_level);
    level = clamp(level, 0, (texture->level_count - 1) * ONE);
    levels->at[i] = texture->blends_levels ? level : (level + ONE / 2) & -ONE;
  }
}

// The lanes take one level at a time: first each one's finer level, and then the coarser one.
static void locate_mipmapped(Fetch *fetch) {
  LaneInts levels, own, whole, texels[MOST_TAPS / 2], weights[MOST_TAPS / 2];
  choose_levels(fetch, &levels);
  fetch->tap_count = 0;
  for (int32_t coarser = 0; coarser <= fetch->texture->blends_levels; coarser++) {
    uint32_t present = 0, count = 0, first = fetch->tap_count;
    FOR_FETCH_LANES (i, fetch) {
      int32_t fraction = levels.at[i] % WHOLE_WEIGHT;
      whole.at[i] = coarser ? fraction : WHOLE_WEIGHT - fraction;
      own.at[i] = levels.at[i] / WHOLE_WEIGHT + (coarser && fraction);
      present |= (uint32_t)(fetch->lanes >> i & 1) << own.at[i];
    }
    for (bool is_first = true; present; present &= present - 1, is_first = false) {
      int32_t level = __builtin_ctz(present);
      count = locate_level(fetch, (unsigned)level, &whole, texels, weights);
      for (unsigned tap = 0; tap < count; tap++)
        FOR_FETCH_LANES (i, fetch) {
          if (!is_first && own.at[i] != level) continue;
          fetch->texels[first + tap].at[i] = texels[tap].at[i];
          if (fetch->blends) fetch->weights[first + tap].at[i] = weights[tap].at[i];
        }
    }
    for (fetch->tap_count += count; fetch->blends && fetch->tap_count % 4; fetch->tap_count++) {
      FOR_FETCH_LANES (i, fetch) fetch->texels[fetch->tap_count].at[i] = NO_TAP;
      memset(&fetch->weights[fetch->tap_count], 0, sizeof(LaneInts));
    }
  }
}

WIDE_LOOPS void fetch_locate(Fetch *fetch) {
  static const LaneInts all_weight = {{[0 ... FETCH_LANES - 1] = WHOLE_WEIGHT}};
  const Texture *texture = fetch->texture;
  fetch->blends = (texture->is_filtered || texture->blends_levels) && !fetch->detail.gathered;
  if (fetch->detail.shape == TEXTURE_BUFFER) {
    const uint32_t *restrict indices = fetch->inputs[FETCH_X], size = texture->size[0];
    FOR_FETCH_LANES (i, fetch)
      fetch->texels->at[i] = indices[i] < size ? (int32_t)indices[i] : NO_TEXEL;
    fetch->tap_count = 1;
  } else if (texture->level_count > 1 && !fetch->detail.gathered) {
    locate_mipmapped(fetch);
  } else {
    fetch->tap_count = locate_level(fetch, 0, &all_weight, fetch->texels, fetch->weights);
  }
  uint64_t idle = ~fetch->lanes & UINT64_MAX >> (FETCH_LANES - fetch->lane_count);
  for (; idle; idle &= idle - 1)
    for (unsigned tap = 0; tap < fetch->tap_count; tap++)
      fetch->texels[tap].at[__builtin_ctzll(idle)] = NO_TAP;
}

WIDE_LOOPS uint64_t fetch_tap_offsets(const Fetch *fetch, unsigned tap, uint64_t start,
                                      uint64_t *restrict offsets) {
  uint64_t lanes = 0, bytes = texture_texel_bytes(fetch->texture);
  FOR_FETCH_LANES (i, fetch) {
    int32_t texel = fetch->texels[tap].at[i];
    offsets[i] = start + (uint64_t)texel * bytes;
    lanes |= (uint64_t)(texel >= 0) << i;
  }
  return lanes;
}
