#include "lab.h"

void reduce(const float *in, int n, float *result);

static void require_shuffles(lab::Case &c) {
  c.require_parallel();
  lab::Event launch = c.widest_launch();
  c.require(launch.counts.shuffles > 0, "the sum is right, but no warp shuffled");
  c.help("let the lanes hand their values down with __shfl_down_sync");
  c.require(launch.counts.shared_store_wavefronts <= launch.warps() + 2 * launch.blocks(),
            "the sum is right, but %.0f warps stored to shared memory %.0f times", launch.warps(),
            launch.counts.shared_store_wavefronts);
  c.help("add up each warp with shuffles first, and pass on only that one value");
  double atomics = launch.counts.global_atomics + launch.counts.shared_atomics;
  c.require(atomics <= launch.threads() / 8,
            "the sum is right, but it took %.0f atomics for %.0f threads", atomics,
            launch.threads());
  c.help("only lane 0 of each warp should add to the result");
}

static lab::Sum<float> sum_of_first(const float *values, int count) {
  lab::Sum<float> sum;
  for (int i = 0; i < count; i++) sum.add(values[i]);
  return sum;
}

static void sums(lab::Case &c) {
  int n = c["n"];
  auto in = c.input<float>("in", n);
  auto result = c.output<float>("the sum", 1);
  if (n > 300) c.fill_whole(in, 30);
  c.thin_out(in, 1 << 19);
  c.work((double)n * sizeof(float), n);
  c.run([&] { reduce(in.ptr, n, result.ptr); });

  auto first = [&](int count) {
    return [=](size_t) { return sum_of_first(in.before, count < n ? count : n); };
  };
  c.expect(result, first(n));
  if (c.has_finding()) return;
  if (!isnan(result.after[0]))
    c.help("the offsets run from warpSize / 2 down to 1, and afterwards only lane 0 has the sum");
  c.suspect(result, first(1),
            "that is only lane 0's own value: warp_sum must add the others to it");
  for (int lanes : {32, 64})
    c.suspect(result, first(lanes),
              "that is the sum of only the first warp: lane 0 of every warp has a sum to add");
  if (c.traced() && n > 100000) require_shuffles(c);
}

void lab::plan() {
  title("Warp reduction");
  group("one warp");
  for (int n : {1, 2, 31, 32}) check(sums, {{"n", n}});
  group("several warps");
  for (int n : {33, 65, 256, 257, 1031, 10007}) check(sums, {{"n", n}});
  group("a large array, with shuffles", 3);
  check(sums, {{"n", 300007}});
  if (on_card()) check(sums, {{"n", (1 << 26) + 5}});
  bench(sums, {{"n", on_card() ? 1 << 28 : 1 << 24}});
}
