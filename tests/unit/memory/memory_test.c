#include "unit.h"

#include <math.h>
#include <string.h>

#include "gpu/memory/heap.h"
#include "gpu/memory/side_table.h"

TEST(a_wild_index_still_names_its_own_allocation) {
  AddressSpace *memory = memory_create(true);
  Region *first = memory_allocate(memory, REGION_DEVICE, 1000, "first");
  Region *second = memory_allocate(memory, REGION_DEVICE, 1000, "second");
  assert_ptr_equal(memory_find(memory, first->address + 999), first);
  assert_null(memory_find(memory, first->address + 1000));
  assert_ptr_equal(memory_nearest(memory, first->address + 4 * (uint64_t)UINT32_MAX), first);
  assert_ptr_equal(memory_nearest(memory, second->address - 4 * (uint64_t)INT32_MAX), second);
  assert_null(memory_nearest(memory, (uintptr_t)&first));
  memory_release(memory, first);
  assert_null(memory_find(memory, first->address));
  assert_true(memory_nearest(memory, first->address)->freed);
  memory_release(memory, second);
  memory_destroy(memory);
}

TEST(many_allocations_never_overlap_or_run_out) {
  AddressSpace *memory = memory_create(true);
  Region *kept = memory_allocate(memory, REGION_DEVICE, 64, "kept");
  uint64_t last = kept->address;
  for (int i = 0; i < 70000; i++) {
    Region *region = memory_allocate(memory, REGION_DEVICE, 64, "passing");
    assert_true(region->address > last && region->address % 512 == 0);
    last = region->address;
    memory_release(memory, region);
  }
  assert_ptr_equal(memory_find(memory, kept->address), kept);
  assert_null(memory_allocate(memory, REGION_DEVICE, UINT64_C(1) << 50, "huge"));
  memory_destroy(memory);
}

TEST(unwritten_bytes_read_as_poison_through_copies) {
  AddressSpace *memory = memory_create(true);
  Region *from = memory_allocate(memory, REGION_DEVICE, 16, "from");
  Region *to = memory_allocate(memory, REGION_DEVICE, 16, "to");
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
  memory_destroy(memory);
}

TEST(the_heap_keeps_to_its_limit_and_catches_a_second_free) {
  AddressSpace *memory = memory_create(true);
  Region *piece = heap_allocate(memory, 600, 1000, (SourceLoc){0});
  assert_null(heap_allocate(memory, 600, 1000, (SourceLoc){0}));
  assert_true(heap_free(memory, piece, (SourceLoc){0}));
  assert_false(heap_free(memory, piece, (SourceLoc){0}));
  assert_ptr_not_equal(heap_allocate(memory, 600, 1000, (SourceLoc){0}), piece);
  memory_destroy(memory);
}

TEST(two_spaces_know_nothing_of_each_other) {
  AddressSpace *one = memory_create(true), *other = memory_create(false);
  Region *region = memory_allocate(one, REGION_DEVICE, 64, "only");
  assert_null(memory_nearest(other, region->address));
  assert_null(memory_allocate(other, REGION_DEVICE, 64, "unmarked")->marks);
  assert_non_null(heap_allocate(one, 600, 1000, (SourceLoc){0}));
  assert_non_null(heap_allocate(other, 600, 1000, (SourceLoc){0}));
  memory_destroy(one);
  memory_destroy(other);
}

static void count_free(void *entry) { ++*(int *)entry; }

TEST(an_entry_of_a_side_table_goes_with_its_region) {
  enum { REGIONS = 200 };
  AddressSpace *memory = memory_create(false);
  SideTable table = {.free_entry = count_free};
  side_table_attach(&table, memory);
  Region *regions[REGIONS];
  int frees[REGIONS] = {0}, late = 0;
  for (int i = 0; i < REGIONS; i++) {
    regions[i] = memory_allocate(memory, REGION_DEVICE, 8, "region");
    side_table_offer(&table, regions[i], &frees[i]);
  }
  for (int i = 0; i < REGIONS; i++) assert_ptr_equal(side_table_get(&table, regions[i]), &frees[i]);
  assert_ptr_equal(side_table_offer(&table, regions[7], &late), &frees[7]);
  memory_release(memory, regions[7]);
  assert_true(late == 1 && frees[7] == 1 && frees[8] == 0);
  assert_null(side_table_get(&table, memory_allocate(memory, REGION_DEVICE, 8, "successor")));
  side_table_detach(&table, memory);
  for (int i = 0; i < REGIONS; i++) assert_int_equal(frees[i], 1);
  memory_destroy(memory);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_wild_index_still_names_its_own_allocation),
      cmocka_unit_test(many_allocations_never_overlap_or_run_out),
      cmocka_unit_test(unwritten_bytes_read_as_poison_through_copies),
      cmocka_unit_test(two_spaces_know_nothing_of_each_other),
      cmocka_unit_test(an_entry_of_a_side_table_goes_with_its_region),
      cmocka_unit_test(the_heap_keeps_to_its_limit_and_catches_a_second_free)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
