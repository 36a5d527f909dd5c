// Sets of bytes against arrays of booleans.
#include <stdlib.h>

#include "gpu/observe/check/host/byte_set.h"
#include "unit.h"

enum { SPAN = 300 };

typedef struct {
  bool has[SPAN + 1];
  ByteSet set;
} Sample;

// Its bytes start at `base`, so that large sets, whose bits are mapped, get their turn.
static Sample random_sample(unsigned *seed, uint64_t base) {
  Sample sample = {.set = byte_set_create((ByteRange){0, base + SPAN})};
  ByteRange hull = {0};
  for (int runs = 1 + rand_r(seed) % 4; runs > 0; runs--) {
    uint64_t begin = rand_r(seed) % (SPAN / 2), end = begin + 1 + rand_r(seed) % (SPAN / 2);
    for (uint64_t i = begin; i < end; i++) sample.has[i] = true;
    byte_set_add(&sample.set, (ByteRange){base + begin, base + end});
    hull = range_hull(hull, (ByteRange){base + begin, base + end});
  }
  ByteSet room = sample.set;
  sample.set = byte_set_take(&room, hull);
  assert_true(range_is_empty(byte_set_first_common(&room, &room)));
  byte_set_free(&room);
  return sample;
}

static void compare(const Sample *a, const Sample *b, uint64_t base) {
  uint64_t begin = 0;
  while (begin < SPAN && !(a->has[begin] && b->has[begin])) begin++;
  uint64_t end = begin;
  while (a->has[end] && b->has[end]) end++;
  ByteRange common = byte_set_first_common(&a->set, &b->set);
  assert_int_equal(range_is_empty(common), begin == end);
  if (begin < end) assert_true(common.begin == base + begin && common.end == base + end);

  bool covers = true;
  for (uint64_t i = 0; i < SPAN; i++) covers &= a->has[i] || !b->has[i];
  assert_int_equal(byte_set_covers(&a->set, &b->set), covers);
}

TEST(agrees_with_plain_arrays) {
  unsigned seed = 1;
  for (int round = 0; round < 3000; round++) {
    uint64_t base = round % 3 ? round % 100 : (1 << 20) + round;
    Sample a = random_sample(&seed, base), b = random_sample(&seed, base);
    compare(&a, &b, base);
    byte_set_free(&a.set);
    byte_set_free(&b.set);
  }
}

TEST(a_set_without_holes_needs_no_bits) {
  ByteSet set = byte_set_create((ByteRange){0, 1000});
  byte_set_add(&set, (ByteRange){70, 500});
  byte_set_add(&set, (ByteRange){3, 70});
  ByteSet taken = byte_set_take(&set, (ByteRange){3, 500});
  assert_int_equal(byte_set_heap_bytes(&taken), 0);
  byte_set_free(&set);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(agrees_with_plain_arrays),
      cmocka_unit_test(a_set_without_holes_needs_no_bits),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
