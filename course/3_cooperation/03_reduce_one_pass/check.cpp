#include "lab.h"

void reduce(const float *in, int n, float *result);

static void require_one_pass(lab::Case &c) {
  c.require(c.launches() <= 1, "the sum is right, but it took %d launches", c.launches());
  c.help("clear the result with cudaMemset, and let each block add to it with atomicAdd");
  c.require_parallel();
  double atomics = c.counts().global_atomics + c.counts().shared_atomics;
  double threads = c.widest_launch().threads();
  c.require(atomics <= threads / 8, "the sum is right, but it took %.0f atomics for %.0f threads",
            atomics, threads);
  c.help("atomics on one address take turns: sum each block with the tree, and add only that");
}

static void sums(lab::Case &c) {
  int n = c["n"];
  auto in = c.input<float>("in", n);
  auto result = c.output<float>("the sum", 1);
  if (n > 300) c.fill_whole(in, 30);
  c.thin_out(in, 1 << 19);
  c.work((double)n * sizeof(float), n);
  c.run([&] { reduce(in.ptr, n, result.ptr); });

  lab::Sum<float> sum;
  for (int i = 0; i < n; i++) sum.add(in.before[i]);
  c.expect(result, [&](size_t) { return sum; });
  if (c.has_finding()) return;
  if (isnan(result.after[0]))
    c.help("`result` starts as NaN here. A sum must start at zero: clear all 4 of its bytes before "
           "the launch");
  else if (result.after[0] == 0)
    c.help("clear the result before the launch, not after it, and let each block add its sum");
  else
    c.help("exactly one thread of each block should add to the result, and it adds the whole "
           "block's sum");
  if (c.traced() && n > 100000) require_one_pass(c);
}

// Zeros could run faster than real data, so none are timed. Whole numbers of random sign keep every
// partial sum far below 2^24, and so exact.
static void sums_without_zeros(lab::Case &c) {
  int n = c["n"];
  auto in = c.input<float>("in", n);
  auto result = c.output<float>("the sum", 1);
  c.fill_whole(in, 30);
  c.work((double)n * sizeof(float), n);
  c.run([&] { reduce(in.ptr, n, result.ptr); });

  double sum = 0;
  for (int i = 0; i < n; i++) sum += in.before[i];
  c.expect(result, [&](size_t) { return sum; });
}

void lab::plan() {
  title("One-pass reduction");
  group("small sizes");
  for (int n : {1, 2, 31, 33, 255, 256}) check(sums, {{"n", n}});
  group("several blocks");
  for (int n : {257, 1031, 10007}) check(sums, {{"n", n}});
  group("a large array, in one kernel", 3);
  check(sums, {{"n", 300007}});
  if (on_card()) check(sums, {{"n", (1 << 26) + 5}});
  bench(sums_without_zeros, {{"n", on_card() ? 1 << 28 : 1 << 24}});
}
