#include "lab.h"

extern "C" void solve(const float *a, const float *b, float *c, int n);

static void add(lab::Case &c) {
  int n = c["n"];
  auto a = c.input<float>("a", n);
  auto b = c.input<float>("b", n);
  auto sum = c.output<float>("c", n);
  double bytes = 3.0 * n * sizeof(float);
  c.work(bytes, n);
  c.run([&] { solve(a.ptr, b.ptr, sum.ptr, n); });

  // One addition has one right answer, so there is no tolerance.
  bool right = c.expect(sum, [&](size_t i) { return a.before[i] + b.before[i]; });
  if (c.traced() && n > 50000) c.require_parallel();
  if (right && c.kernel_ms() > 0)
    c.note("kernel time %.4f ms, effective bandwidth %.4g GB/s, c[%d] = %g + %g = %g",
           c.kernel_ms(), bytes / c.kernel_ms() / 1e6, n - 1, a.before[n - 1], b.before[n - 1],
           sum.after[n - 1]);
}

void lab::plan() {
  title("Vector add");
  group("small sizes");
  for (int n : {1, 31, 32, 33}) check(add, {{"n", n}});
  group("around a block", 2);
  for (int n : {255, 256, 257}) check(add, {{"n", n}});
  group("large sizes", 2);
  // The last needs more than 1024 blocks of any size, which catches <<<threads, blocks>>>.
  for (int n : {1031, 100003, (1 << 20) + 1031}) check(add, {{"n", n}});
  if (on_card()) check(add, {{"n", 100000000}});
  bench(add, {{"n", on_card() ? 1 << 28 : 1 << 24}});
}
