// The marks of a region, against a plain array that undergoes the same random changes.
#include "unit.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "gpu/memory/heap.h"
#include "gpu/memory/marks.h"

enum { SIZE = 9001, ROUNDS = 4000 };

static uint64_t below(uint64_t limit) { return (uint64_t)random() % limit; }

static void change(Region *region, uint8_t *model, uint64_t offset, uint64_t bytes) {
  static const uint8_t SOME[] = {MARK_UNTOUCHED, 7, MARK_WRITTEN, MARK_WRITTEN};
  uint64_t from = below(SIZE - bytes + 1);
  switch (below(4)) {
  case 0:
    for (uint64_t i = 0; i < bytes; i++) model[offset + i] = SOME[below(sizeof SOME)];
    marks_restore(region, offset, bytes, model + offset);
    break;
  case 1:
    memory_copy(region, offset, region, from, bytes);
    memmove(model + offset, model + from, bytes);
    for (uint64_t i = offset; i < offset + bytes; i++) model[i] = model[i] ? model[i] : MARK_COPIED;
    break;
  default:
    memset(model + offset, MARK_WRITTEN, bytes);
    marks_set_written(region, offset, bytes);
    marks_extend_prefix(region);
  }
}

static void compare(const Region *region, const uint8_t *model, uint64_t offset, uint64_t bytes) {
  uint8_t saved[SIZE];
  marks_save(region, offset, bytes, saved);
  assert_memory_equal(saved, model + offset, bytes);
  uint64_t hole = offset, end = offset + bytes;
  while (hole < end && model[hole] == MARK_WRITTEN) hole++;
  assert_int_equal(marks_skip_written(region, offset, end), hole);
  assert_int_equal(marks_all_written(region, offset, bytes), hole == end);
  while (hole < end && model[hole] != MARK_UNTOUCHED) hole++;
  assert_int_equal(memory_first_untouched(region, (ByteRange){offset, end}).begin, hole);
}

TEST(bits_and_bytes_both_follow_a_plain_array) {
  AddressSpace *memory = memory_create(true);
  Region *regions[] = {memory_allocate(memory, REGION_DEVICE, SIZE, "bits"),
                       heap_allocate(memory, SIZE, SIZE, (SourceLoc){0})};
  for (size_t i = 0; i < COUNT_OF(regions); i++) {
    uint8_t model[SIZE] = {0};
    for (int round = 0; round < 2 * ROUNDS; round++) {
      uint64_t bytes = below(below(20) ? 200 : SIZE), offset = below(SIZE - bytes + 1);
      if (round % 2)
        compare(regions[i], model, offset, bytes);
      else
        change(regions[i], model, offset, bytes);
    }
  }
  memory_destroy(memory);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(bits_and_bytes_both_follow_a_plain_array)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
