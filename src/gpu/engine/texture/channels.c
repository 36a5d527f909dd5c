// What channels of a texture mean: the values of sRGB, and the border's colour as a texel.
#include <math.h>

#include "gpu/engine/texture/fetch.h"
#include "gpu/ir/narrow.h"

// As an H100 gives them, which is not always the nearest to the standard's curve.
float srgb_value(uint32_t byte) {
  static const uint16_t values[256] = {
      0,     5,     10,    15,    20,    25,    30,    35,    40,    45,    50,    55,    60,
      66,    72,    78,    85,    92,    99,    107,   115,   123,   131,   140,   150,   159,
      169,   180,   190,   201,   213,   224,   236,   250,   262,   276,   290,   304,   318,
      332,   348,   364,   380,   396,   412,   430,   448,   466,   484,   504,   524,   544,
      564,   584,   604,   624,   648,   672,   692,   716,   740,   764,   788,   816,   840,
      864,   896,   920,   944,   976,   1000,  1032,  1064,  1088,  1120,  1152,  1184,  1216,
      1248,  1280,  1312,  1352,  1384,  1416,  1456,  1488,  1528,  1560,  1600,  1640,  1672,
      1712,  1752,  1792,  1832,  1872,  1920,  1952,  2000,  2048,  2080,  2128,  2176,  2224,
      2272,  2320,  2368,  2416,  2464,  2512,  2560,  2608,  2656,  2704,  2752,  2816,  2864,
      2912,  2976,  3024,  3072,  3136,  3184,  3248,  3296,  3360,  3424,  3472,  3536,  3600,
      3664,  3712,  3776,  3840,  3904,  3968,  4032,  4096,  4160,  4224,  4288,  4352,  4416,
      4512,  4576,  4640,  4704,  4768,  4864,  4928,  4992,  5056,  5152,  5216,  5280,  5376,
      5440,  5536,  5600,  5696,  5760,  5824,  5920,  6016,  6080,  6176,  6240,  6336,  6400,
      6496,  6592,  6688,  6752,  6848,  6944,  7008,  7104,  7200,  7296,  7392,  7488,  7584,
      7680,  7744,  7872,  7936,  8064,  8128,  8256,  8320,  8448,  8512,  8640,  8768,  8832,
      8960,  9024,  9152,  9280,  9344,  9472,  9600,  9664,  9792,  9920,  9984,  10112, 10240,
      10304, 10432, 10560, 10688, 10816, 10880, 11008, 11136, 11264, 11392, 11456, 11584, 11712,
      11840, 11968, 12096, 12224, 12352, 12480, 12608, 12736, 12864, 12992, 13120, 13248, 13376,
      13504, 13632, 13760, 13888, 14016, 14144, 14272, 14400, 14528, 14656, 14848, 14976, 15104,
      15232, 15360, 15488, 15616, 15744, 16000, 16128, 16256, 16384};
  return (float)values[byte] / (1 << 14);
}

static uint32_t nearest_srgb(float value) {
  uint32_t byte = 0;
  while (byte < UINT8_MAX && value > (srgb_value(byte) + srgb_value(byte + 1)) / 2) byte++;
  return byte;
}

// A border of integers takes the low bits of the float.
static uint32_t channel_for(const Texture *texture, unsigned channel, float value) {
  bool is_signed = texture->kind == CHANNEL_SIGNED_FRACTION;
  if (channel_is_srgb(texture, channel)) return nearest_srgb(value);
  if (texture->kind >= CHANNEL_UNSIGNED_FRACTION)
    return (uint32_t)lrintf(fminf(fmaxf(value, is_signed ? -1 : 0), 1) *
                            (float)((1 << (8 * texture->channel_bytes - is_signed)) - 1));
  bool is_half = texture->kind == CHANNEL_FLOAT && texture->channel_bytes == sizeof(uint16_t);
  return is_half ? half_of_float(value, NARROW_TO_ZERO) : (Single){.value = value}.bits;
}

void texture_set_border(Texture *texture, const float colour[TEXTURE_CHANNELS]) {
  for (unsigned channel = 0; channel < texture->channels; channel++)
    texture->border[channel] = channel_for(texture, channel, colour[channel]);
}
