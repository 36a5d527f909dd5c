// Streams, engines and events on the modelled timeline.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "gpu/observe/profile/timeline.h"

static int create(void **state) {
  *state = alloc_zeroed(1, sizeof(Timeline));
  return 0;
}

static int destroy(void **state) {
  Timeline *timeline = *state;
  VEC_FREE(&timeline->streams);
  VEC_FREE(&timeline->events);
  for (CardEngine engine = 0; engine < ENGINE_NONE; engine++) VEC_FREE(&timeline->busy[0][engine]);
  free(timeline);
  return 0;
}

static int64_t start(Timeline *timeline, StreamId stream, CardEngine engine, int64_t ns) {
  return timeline_schedule(timeline, stream, 0, engine, 0, ns, ns).start;
}

static void only_different_streams_and_engines_overlap(void **state) {
  assert_int_equal(start(*state, 1, ENGINE_UPLOAD, 100), 0);
  assert_int_equal(start(*state, 1, ENGINE_COMPUTE, 50), 100);
  assert_int_equal(start(*state, 2, ENGINE_UPLOAD, 100), 100);
  assert_int_equal(start(*state, 3, ENGINE_DOWNLOAD, 100), 0);
}

static void later_work_takes_a_gap_that_is_long_enough(void **state) {
  start(*state, 1, ENGINE_UPLOAD, 100);
  start(*state, 1, ENGINE_COMPUTE, 50);
  assert_int_equal(start(*state, 2, ENGINE_COMPUTE, 101), 150);
  assert_int_equal(start(*state, 3, ENGINE_COMPUTE, 100), 0);
  assert_int_equal(start(*state, 4, ENGINE_COMPUTE, 1), 251);
}

static void small_kernels_share_the_card(void **state) {
  timeline_schedule(*state, 1, 0, ENGINE_COMPUTE, 0, 1000, 10);
  assert_int_equal(timeline_schedule(*state, 2, 0, ENGINE_COMPUTE, 0, 1000, 10).end, 1010);
}

static void an_event_waits_for_its_stream_and_for_the_host(void **state) {
  start(*state, 1, ENGINE_COMPUTE, 500);
  timeline_record(*state, 7, 1, 20);
  timeline_record(*state, 8, 2, 20);
  assert_int_equal(timeline_event_time(*state, 7), 500);
  assert_int_equal(timeline_event_time(*state, 8), 20);
}

static void a_long_queue_never_overlaps_itself(void **state) {
  for (StreamId i = 0; i < 1000; i++) assert_int_equal(start(*state, i, ENGINE_UPLOAD, 10), 10 * i);
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, create, destroy)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(only_different_streams_and_engines_overlap),
      TEST(later_work_takes_a_gap_that_is_long_enough),
      TEST(small_kernels_share_the_card),
      TEST(an_event_waits_for_its_stream_and_for_the_host),
      TEST(a_long_queue_never_overlaps_itself),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
