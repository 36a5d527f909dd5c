// Sobol's sequences on the host, with the direction numbers of Joe and Kuo (joe_kuo.txt).
#include <string.h>

#include "gpu/api/libraries/curand/fill.h"
#include "gpu/api/libraries/library.h"

enum { WORD_BITS = 64 };

extern const uint8_t joe_kuo_bits[];
__asm__(".pushsection .rodata\njoe_kuo_bits: .incbin \"gpu/api/libraries/curand/joe_kuo.bin\"\n"
        ".popsection");

static uint64_t take_bits(size_t *at, unsigned count) {
  uint64_t value = 0;
  for (unsigned i = 0; i < count; i++, ++*at)
    value |= (uint64_t)(joe_kuo_bits[*at / 8] >> *at % 8 & 1) << i;
  return value;
}

// The first few are given, and the polynomial's recurrence gives the rest.
static void take_directions(size_t *at, uint64_t *directions) {
  unsigned degree = (unsigned)take_bits(at, 5);
  uint64_t polynomial = take_bits(at, degree - 1) << 1 | 1;
  for (unsigned i = 0; i < degree; i++)
    directions[i] = (take_bits(at, i) << 1 | 1) << (WORD_BITS - 1 - i);
  for (unsigned i = degree; i < WORD_BITS; i++) {
    directions[i] = directions[i - degree] >> degree;
    for (unsigned back = 1; back <= degree; back++)
      directions[i] ^= directions[i - back] * (polynomial >> (degree - back) & 1);
  }
}

static uint64_t *make_directions(uint32_t dimensions) {
  uint64_t *directions = alloc_zeroed(dimensions, WORD_BITS * sizeof *directions);
  for (unsigned i = 0; i < WORD_BITS; i++) directions[i] = UINT64_C(1) << (WORD_BITS - 1 - i);
  for (size_t dimension = 1, at = 0; dimension < dimensions; dimension++)
    take_directions(&at, directions + dimension * WORD_BITS);
  return directions;
}

void *sobol_directions(unsigned bits) {
  static void *all_directions[2];
  void **known = &all_directions[bits == WORD_BITS];
  if (*known) return *known;
  if (bits == WORD_BITS) return *known = make_directions(SOBOL_DIMENSIONS);
  const uint64_t *wide = sobol_directions(WORD_BITS);
  uint32_t *narrow = alloc_zeroed(SOBOL_DIMENSIONS, bits * sizeof *narrow);
  for (size_t i = 0; i < (size_t)SOBOL_DIMENSIONS * bits; i++)
    narrow[i] = (uint32_t)(wide[i / bits * WORD_BITS + i % bits] >> bits);
  return *known = narrow;
}

typedef struct {
  const Sequence *sequence;
  const Shaper *shaper;
  uint64_t *directions, points;
  char *out;
} SobolFilling;

// The places of one dimension, from `begin` on.
static void fill_stretch(const SobolFilling *f, uint64_t begin, uint64_t count) {
  const uint64_t *directions = f->directions + begin / f->points * WORD_BITS;
  uint64_t last = f->sequence->engine == ENGINE_SOBOL64 ? UINT64_MAX : UINT32_MAX;
  uint64_t place = (f->sequence->position + begin % f->points) & last, x = 0;
  size_t bytes = f->shaper->wanted.element_bytes;
  for (uint64_t gray = place ^ place >> 1; gray; gray &= gray - 1)
    x ^= directions[__builtin_ctzll(gray)];
  for (uint64_t done = 0; done < count; done += BATCH) {
    DrawBatch draws, results;
    for (unsigned i = 0; i < BATCH; i++) {
      if (last == UINT64_MAX)
        draws.u64[i] = x;
      else
        draws.u32[i] = (uint32_t)(x >> 32);
      place = (place + 1) & last;
      x = place ? x ^ directions[__builtin_ctzll(place)] : 0;
    }
    shaper_apply(f->shaper, &draws, &results);
    memcpy(f->out + (begin + done) * bytes, &results,
           (count - done < BATCH ? count - done : BATCH) * bytes);
  }
}

static void fill_piece(void *context, uint64_t begin, uint64_t end) {
  const SobolFilling *f = context;
  for (uint64_t count; begin < end; begin += count) {
    count = f->points - begin % f->points;
    fill_stretch(f, begin, count < end - begin ? count : end - begin);
  }
}

void sobol_fill(const Sequence *sequence, const Shaper *shaper, void *out, uint64_t count) {
  SobolFilling filling = {sequence, shaper, make_directions(sequence->width),
                          count / sequence->width, out};
  library_share_out(count, 1 << 16, fill_piece, &filling);
  free(filling.directions);
}
