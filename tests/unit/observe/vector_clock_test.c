// Clocks that share their parts, against plain arrays that undergo the same random changes.
#include "unit.h"

#include <stdlib.h>
#include <string.h>

#include "gpu/observe/check/host/vector_clock.h"

enum { CLOCKS = 6, STREAMS = 40, ROUNDS = 20000 };

static unsigned below(unsigned limit) { return (unsigned)random() % limit; }
// The numbers need trees of every height.
static StreamId number_of(unsigned stream) { return stream < 12 ? stream : 1U << (stream - 8); }

TEST(clocks_follow_plain_arrays) {
  VectorClock clocks[CLOCKS] = {0};
  uint64_t plain[CLOCKS][STREAMS] = {0};
  for (unsigned round = 0; round < ROUNDS; round++) {
    unsigned a = below(CLOCKS), b = below(CLOCKS), stream = below(1 + below(STREAMS));
    uint64_t *own = plain[a], tick = below(1 + round);
    unsigned choice = below(8);
    if (choice == 0) {
      vector_clock_free(&clocks[a]);
      memset(own, 0, sizeof *plain);
    } else if (choice == 1) {
      vector_clock_join(&clocks[a], clocks[b]);
      for (unsigned i = 0; i < STREAMS; i++) own[i] = own[i] > plain[b][i] ? own[i] : plain[b][i];
    } else {
      (choice == 2 ? vector_clock_set : vector_clock_raise)(&clocks[a],
                                                            (Epoch){number_of(stream), tick});
      if (choice == 2 || tick > own[stream]) own[stream] = tick;
    }
    bool includes = true;
    for (unsigned i = 0; i < STREAMS; i++) {
      assert_int_equal(vector_clock_get(clocks[b], number_of(i)), plain[b][i]);
      includes &= own[i] >= plain[b][i];
    }
    assert_int_equal(vector_clock_includes(clocks[a], clocks[b]), includes);
  }
  for (unsigned i = 0; i < CLOCKS; i++) vector_clock_free(&clocks[i]);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(clocks_follow_plain_arrays)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
