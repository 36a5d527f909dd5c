// The lab's cases, and its right answers. warplab's docs/check-cpp.md has all that a case can
// do.
#include "lab.h"

void scale(const float *in, float *out, float factor, int n); // the student's

static void scales(lab::Case &c) {
  int n = c["n"];
  float factor = (float)c.random_real(2, 3);
  auto in = c.input<float>("in", n);    // random, and checked unchanged
  auto out = c.output<float>("out", n); // poisoned, so that a gap shows
  // Only this lambda may name the student's function.
  c.run([&] { scale(in.ptr, out.ptr, factor, n); });
  // The value of out[i], and how far off it may be.
  c.expect(out, [&](size_t i) { return lab::Expected(factor * in.before[i], 1e-6); });
}

void lab::plan() {
  title("example");
  // The groups share the lab's points by their weights: here, two fifths and three.
  group("one block", 2);
  for (int n : {1, 31, 33, 256}) check(scales, {{"n", n}});
  group("many blocks", 3);
  for (int n : {257, 1031, 100003}) check(scales, {{"n", n}});
  // BEGIN HIDDEN: a handout lacks these lines.
  check(scales, {{"n", random_size(2000, 50000)}});
  // END HIDDEN
}
