#include "unit.h"

#include <math.h>
#include <string.h>

#include "gpu/memory/heap.h"
#include "gpu/memory/memory.h"

TEST(a_wild_index_still_names_its_own_allocation) {
  Region *first = memory_allocate(REGION_DEVICE, 1000, "first");
  Region *second = memory_allocate(REGION_DEVICE, 1000, "second");
  assert_ptr_equal(memory_find(first->address + 999), first);
  assert_null(memory_find(first->address + 1000));
  assert_ptr_equal(memory_nearest(first->address + 4 * (uint64_t)UINT32_MAX), first);
  assert_ptr_equal(memory_nearest(second->address - 4 * (uint64_t)INT32_MAX), second);
  assert_null(memory_nearest((uintptr_t)&first));
  memory_release(first);
  assert_null(memory_find(first->address));
  assert_true(memory_nearest(first->address)->freed);
  memory_release(second);
}

TEST(many_allocations_never_overlap_or_run_out) {
  Region *kept = memory_allocate(REGION_DEVICE, 64, "kept");
  uint64_t last = kept->address;
  for (int i = 0; i < 70000; i++) {
    Region *region = memory_allocate(REGION_DEVICE, 64, "passing");
    assert_true(region->address > last && region->address % 512 == 0);
    last = region->address;
    memory_release(region);
  }
  assert_ptr_equal(memory_find(kept->address), kept);
  assert_null(memory_allocate(REGION_DEVICE, UINT64_C(1) << 50, "huge"));
}

TEST(unwritten_bytes_read_as_poison_through_copies) {
  memory_track_writes(true);
  Region *from = memory_allocate(REGION_DEVICE, 16, "from");
  Region *to = memory_allocate(REGION_DEVICE, 16, "to");
  memory_write(from, 4, &(float){1.5F}, 4);
  memory_fill(to, 0, 0, 16);
  memory_copy(to, 0, from, 0, 12);
  float values[4];
  memory_read(values, to, 0, sizeof values);
  assert_true(isnan(values[0]) && values[1] == 1.5F && isnan(values[2]) && values[3] == 0);
  ByteRange hole = memory_first_untouched(from, (ByteRange){4, 16});
  assert_true(hole.begin == 8 && hole.end == 16);
  hole = memory_first_untouched(to, (ByteRange){0, 16});
  assert_int_equal(hole.begin, hole.end);
}

TEST(the_heap_keeps_to_its_limit_and_catches_a_second_free) {
  Region *piece = heap_allocate(600, 1000, (SourceLoc){0});
  assert_null(heap_allocate(600, 1000, (SourceLoc){0}));
  assert_true(heap_free(piece, (SourceLoc){0}));
  assert_false(heap_free(piece, (SourceLoc){0}));
  assert_ptr_not_equal(heap_allocate(600, 1000, (SourceLoc){0}), piece);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_wild_index_still_names_its_own_allocation),
      cmocka_unit_test(many_allocations_never_overlap_or_run_out),
      cmocka_unit_test(unwritten_bytes_read_as_poison_through_copies),
      cmocka_unit_test(the_heap_keeps_to_its_limit_and_catches_a_second_free)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
