// What a texture or surface object is. Its handle is the address of a Texture in constant memory,
// and a reference is a variable that holds one.
//
// A fetch is a load whose site has a shape. Its address is the handle, and its further inputs are
// the FETCH_ ones. The engine finds the texels that it reads, whose size only the Texture knows.
// An access to a surface is plain arithmetic on the first words of the Texture, and a plain access.
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef enum {
  TEXTURE_NONE,
  TEXTURE_BUFFER, // linear memory, by index
  TEXTURE_FLAT,   // one or two dimensions, in layers or not
  TEXTURE_VOLUME,
  TEXTURE_CUBE,
  TEXTURE_SURFACE,
} TextureShape;

// Of a cube, the layer is 8 times its own, plus the face. The level of detail may be missing.
enum { FETCH_X, FETCH_Y, FETCH_DEPTH_OR_LAYER, FETCH_LEVEL, FETCH_INPUTS };

typedef struct {
  uint8_t shape;    // TextureShape
  uint8_t gathered; // 1 plus the channel of which it returns four texels' values, or 0
} FetchDetail;

// With CUDA's numbers.
typedef enum { ADDRESS_WRAP, ADDRESS_CLAMP, ADDRESS_MIRROR, ADDRESS_BORDER } AddressMode;

typedef enum {
  CHANNEL_UNSIGNED,
  CHANNEL_SIGNED,
  CHANNEL_FLOAT, // of 16 or 32 bits
  // Integers that are read as fractions:
  CHANNEL_UNSIGNED_FRACTION,
  CHANNEL_SIGNED_FRACTION,
  CHANNEL_SRGB,
} ChannelKind;

enum { MOST_LEVELS = 18, TEXTURE_CHANNELS = 4, CUBE_FACES = 6 };
enum { LEVEL_FRACTION_BITS = 8 };
#define TEXTURE_SIGN UINT32_C(0x78657421)

typedef struct {
  uint32_t distance[2]; // from here to the first texel, in halves: a word is no pointer of its own
  uint32_t row_bytes, pitch_bytes;
  uint32_t size[3]; // in texels. The last counts layers, or faces, unless it is a volume
  uint32_t sign;    // TEXTURE_SIGN, which an unbound reference lacks
  uint8_t shape;    // TextureShape
  uint8_t kind;     // ChannelKind
  uint8_t channels, channel_bytes;
  uint8_t address_modes[3]; // AddressMode
  uint8_t fraction_bits;    // that a card keeps of a normalized coordinate; 0 if they are not such
  bool is_filtered, blends_levels;
  bool has_no_y; // it is layers of one dimension; a plain row is read at a y of 0
  uint8_t level_count;
  int32_t level_bias, least_level, most_level; // with LEVEL_FRACTION_BITS
  uint32_t border[TEXTURE_CHANNELS];           // as a texel's channels would hold it
  struct {
    uint32_t start, pitch; // in texels
  } levels[MOST_LEVELS];
  uint64_t span_bytes; // from the first texel to the end of the last
} Texture;

static inline uint32_t texture_texel_bytes(const Texture *texture) {
  return (uint32_t)texture->channels * texture->channel_bytes;
}

static inline uint64_t texture_data_address(const Texture *texture, uint64_t handle) {
  return handle + ((uint64_t)texture->distance[1] << 32 | texture->distance[0]);
}

// An access outside a surface goes to an address that is mapped nowhere. Its low word is the
// coordinate, and its high word has this mark, the axis and the surface's size along it.
enum { OUTSIDE_MARK = 0x7 << 28, OUTSIDE_AXIS_SHIFT = 26 };
