// Taps to values: reads each one's channels, and converts or blends them as an H100 does.
#include <float.h>
#include <math.h>
#include <string.h>

#include "gpu/engine/texture/fetch.h"
#include "gpu/ir/narrow.h"

#define INLINE __attribute__((always_inline)) static inline

enum { FRACTION_BITS = 23, HALF_FRACTION_BITS = 10, BIAS = 127, LEAST_HALF_EXPONENT = BIAS - 14 };
enum { SRGB_FRACTION_BITS = 7, INFINITE_EXPONENT = 0xff };
enum { FLOAT_NAN = 0x7fffffff, HALF_NAN = 0x7fffe000 };

typedef union {
  double value;
  uint64_t bits;
} BlendBits;

INLINE int32_t bits_of(float value) { return (int32_t)(Single){.value = value}.bits; }
INLINE float value_of(int32_t bits) { return (Single){.bits = (uint32_t)bits}.value; }
INLINE int32_t exponent_of(int32_t bits) { return bits >> FRACTION_BITS & INFINITE_EXPONENT; }

// Where a tap has no texel, this reads the first, which the caller makes sure of.
#define GATHER(T)                                                                                  \
  FOR_FETCH_LANES (i, fetch) {                                                                     \
    T read = ((const T *)first)[(size_t)(at[i] < 0 ? 0 : at[i]) * stride];                         \
    out[i] = (int32_t)(at[i] < 0 ? (T)border : read);                                              \
  }

// Whether the taps of so many lanes lie side by side, as they mostly do.
INLINE bool is_one_row(const int32_t *at) {
  int32_t differences = at[0] >> 31;
  for (int32_t i = 0; i < FETCH_LANE_STEP; i++) differences |= at[i] - at[0] - i;
  return !differences;
}

INLINE void read_words(const Fetch *fetch, const int32_t *restrict words,
                       const int32_t *restrict at, int32_t *restrict out) {
  int32_t border = (int32_t)fetch->texture->border[0];
  for (const int32_t *end = at + fetch->lane_count; at < end;
       at += FETCH_LANE_STEP, out += FETCH_LANE_STEP)
    if (is_one_row(at))
      memcpy(out, words + *at, FETCH_LANE_STEP * sizeof *out);
    else
      for (unsigned i = 0; i < FETCH_LANE_STEP; i++) out[i] = at[i] < 0 ? border : words[at[i]];
}

// Gives integers with their sign, and floats for halves and sRGB.
WIDE_LOOPS static void read_channel(const Fetch *fetch, const uint8_t *restrict texels,
                                    const int32_t *restrict at, unsigned channel,
                                    int32_t *restrict out) {
  const Texture *texture = fetch->texture;
  const uint8_t *first = texels + (size_t)channel * texture->channel_bytes;
  uint32_t border = texture->border[channel], stride = texture->channels;
  bool is_signed = texture->kind == CHANNEL_SIGNED || texture->kind == CHANNEL_SIGNED_FRACTION;
  if (texture->channel_bytes == sizeof(uint32_t) && stride == 1)
    read_words(fetch, (const int32_t *)first, at, out);
  else if (texture->channel_bytes == sizeof(uint32_t))
    GATHER(uint32_t)
  else if (texture->channel_bytes == sizeof(uint16_t) && is_signed)
    GATHER(int16_t)
  else if (texture->channel_bytes == sizeof(uint16_t))
    GATHER(uint16_t)
  else if (is_signed)
    GATHER(int8_t) // NOLINT(bugprone-signed-char-misuse): it is a number
  else
    GATHER(uint8_t)
  if (texture->kind == CHANNEL_FLOAT && texture->channel_bytes == sizeof(uint16_t))
    FOR_FETCH_LANES (i, fetch) out[i] = bits_of(float_of_half((uint32_t)out[i]));
  if (channel_is_srgb(texture, channel))
    FOR_FETCH_LANES (i, fetch) out[i] = bits_of(srgb_value((uint32_t)out[i]));
}

INLINE bool is_fraction(const Texture *texture, unsigned channel) {
  return texture->kind >= CHANNEL_UNSIGNED_FRACTION && !channel_is_srgb(texture, channel);
}

INLINE void divide_by_largest(const Fetch *fetch, unsigned bytes, int32_t *restrict values) {
  bool is_signed = fetch->texture->kind == CHANNEL_SIGNED_FRACTION;
  float largest = (float)((1 << (8 * bytes - is_signed)) - 1);
  FOR_FETCH_LANES (i, fetch) {
    float fraction = (float)values[i] / largest;
    values[i] = bits_of(fraction > -1 ? fraction : -1);
  }
}

// The sum is exact, and is then rounded to a fraction of 16 bits.
INLINE void blend_fractions(const Fetch *fetch, const LaneInts *restrict values,
                            int32_t *restrict out) {
  const Texture *texture = fetch->texture;
  FOR_FETCH_LANES (i, fetch) out[i] = 0;
  for (unsigned tap = 0; tap < fetch->tap_count; tap++)
    FOR_FETCH_LANES (i, fetch) out[i] += values[tap].at[i] * fetch->weights[tap].at[i];
  int32_t widening = texture->channel_bytes == 1 ? 0x101 : 1;
  if (texture->channel_bytes == 1 && texture->kind == CHANNEL_SIGNED_FRACTION)
    FOR_FETCH_LANES (i, fetch) out[i] += ((out[i] >> 4) + (out[i] >> 12) + 4) >> 3;
  else
    FOR_FETCH_LANES (i, fetch) out[i] = (out[i] * widening + WHOLE_WEIGHT / 2) >> WEIGHT_BITS;
  divide_by_largest(fetch, sizeof(uint16_t), out);
}

// The four values of a plane are aligned to the largest, and cut off four bits below its last,
// or with sRGB at its last.
INLINE void add_plane(const Fetch *fetch, const LaneInts *restrict values, unsigned first,
                      bool is_half, double *restrict sums) {
  const LaneInts *texels = fetch->texels + first, *weights = fetch->weights + first;
  enum { GUARD_BITS = 4, DOUBLE_BIAS = 1023, DOUBLE_FRACTION_BITS = 52 };
  int32_t dropped = is_half ? FRACTION_BITS - HALF_FRACTION_BITS : 0;
  if (fetch->texture->kind == CHANNEL_SRGB)
    dropped = FRACTION_BITS + GUARD_BITS - SRGB_FRACTION_BITS;
  int32_t least = is_half ? LEAST_HALF_EXPONENT : 1;
  FOR_FETCH_LANES (i, fetch) {
    int32_t bits[4], top = least;
    for (unsigned k = 0; k < 4; k++) {
      bits[k] = texels[k].at[i] == NO_TAP ? INT32_MIN : values[k].at[i]; // -0 changes no sum
      int32_t exponent = weights[k].at[i] ? exponent_of(bits[k]) : 0;
      top = exponent > top ? exponent : top;
    }
    double sum = -0.0;
    float plain = -0.0F;
    for (unsigned k = 0; k < 4; k++) {
      int32_t exponent = exponent_of(bits[k]), shift = exponent ? top - exponent + dropped : 31;
      int32_t digits = ((bits[k] & ((1 << FRACTION_BITS) - 1)) | 1 << FRACTION_BITS) << GUARD_BITS;
      digits >>= (uint32_t)shift < 31 ? shift : 31;
      sum += (double)digits * copysignf((float)weights[k].at[i], value_of(bits[k]));
      plain += exponent == INFINITE_EXPONENT ? value_of(bits[k]) : -0.0F;
    }
    int32_t unit = top - BIAS - FRACTION_BITS - GUARD_BITS + dropped - WEIGHT_BITS;
    sums[i] +=
        sum * (BlendBits){.bits = (uint64_t)(unit + DOUBLE_BIAS) << DOUBLE_FRACTION_BITS}.value +
        plain;
  }
}

// The result is rounded to the channels' own precision, with ties away from 0.
INLINE void blend_floats(const Fetch *fetch, const LaneInts *restrict values,
                         int32_t *restrict out) {
  bool is_half = fetch->texture->channel_bytes < sizeof(float);
  double sums[FETCH_LANES];
  FOR_FETCH_LANES (i, fetch) sums[i] = -0.0;
  for (unsigned tap = 0; tap < fetch->tap_count; tap += 4)
    add_plane(fetch, values + tap, tap, is_half, sums);
  uint64_t step =
      UINT64_C(1) << (DBL_MANT_DIG - 1 - (is_half ? HALF_FRACTION_BITS : FRACTION_BITS));
  double least_normal = is_half ? 0x1p-14 : 0;
  FOR_FETCH_LANES (i, fetch) {
    double lift = copysign(fabs(sums[i]) < least_normal ? least_normal : 0, sums[i]);
    uint64_t rounded = ((BlendBits){sums[i] + lift}.bits + step / 2) & -step;
    float value = (float)fabs((BlendBits){.bits = rounded}.value - lift);
    value = copysignf(value < FLT_MIN ? 0 : value, (float)sums[i]);
    out[i] = isnan((float)sums[i]) ? (is_half ? HALF_NAN : FLOAT_NAN) : bits_of(value);
  }
}

WIDE_LOOPS static void blend(const Fetch *fetch, const uint8_t *texels, unsigned channel,
                             int32_t *restrict out) {
  LaneInts values[MOST_TAPS];
  for (unsigned tap = 0; tap < fetch->tap_count; tap++)
    read_channel(fetch, texels, fetch->texels[tap].at, channel, values[tap].at);
  if (is_fraction(fetch->texture, channel))
    blend_fractions(fetch, values, out);
  else
    blend_floats(fetch, values, out);
}

WIDE_LOOPS void fetch_sample(const Fetch *fetch, const uint8_t *texels,
                             LaneInts *const out[TEXTURE_CHANNELS]) {
  const Texture *texture = fetch->texture;
  for (unsigned k = 0; k < TEXTURE_CHANNELS; k++) {
    unsigned channel = fetch_channel(fetch, k);
    int32_t *values = out[k]->at;
    if (channel >= texture->channels) {
      FOR_FETCH_LANES (i, fetch) values[i] = 0;
    } else if (fetch->blends) {
      blend(fetch, texels, channel, values);
    } else {
      read_channel(fetch, texels, fetch->texels[fetch_only_tap(fetch, k)].at, channel, values);
      if (is_fraction(texture, channel)) divide_by_largest(fetch, texture->channel_bytes, values);
    }
  }
}
