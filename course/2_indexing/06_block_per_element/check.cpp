#include "lab.h"

void sum_and_difference(const float *a, const float *b, float *sum, float *difference, int n);

static void require_shape(lab::Case &c, int n) {
  for (const lab::Event &e : c.trace()) {
    c.require(e.kind != lab::LAUNCH || (e.blocks() == n && e.block_threads() == 1),
              "the launch is <<<%.0f, %.0f>>>, not a block of one thread for each element",
              e.blocks(), e.block_threads());
    c.help("this lab asks for <<<n, 1>>>: the blocks come first, and then the threads in each");
  }
}

static void both(lab::Case &c) {
  int n = c["n"];
  auto a = c.input<float>("a", n);
  auto b = c.input<float>("b", n);
  auto sum = c.output<float>("sum", n);
  auto difference = c.output<float>("difference", n);
  c.work(4.0 * n * sizeof(float), 2.0 * n);
  c.run([&] { sum_and_difference(a.ptr, b.ptr, sum.ptr, difference.ptr, n); });

  if (c.traced()) require_shape(c, n);
  c.expect(sum, [&](size_t i) { return a.before[i] + b.before[i]; });
  c.help(
      "each block stores a[i] + b[i] for its own i, which is blockIdx.x; threadIdx.x is always 0");
  c.expect(difference, [&](size_t i) { return a.before[i] - b.before[i]; });
  c.suspect(
      difference, [&](size_t i) { return b.before[i] - a.before[i]; }, "that is b - a, not a - b");
  c.require_no_repeats(2.0 * n * sizeof(float));
  c.help("the kernel needs no loop: each block does one element");
  if (!c.traced() || n < 65536) return;
  c.require_parallel();
  lab::Counts counts = c.counts();
  c.note("to read %.0f bytes, the warps fetched %.0f sectors, which are %.0f bytes",
         counts.global_load_bytes, counts.global_load_sectors, 32 * counts.global_load_sectors);
}

void lab::plan() {
  title("Block per element");
  group("small sizes");
  for (int n : {1, 2, 32, 33}) check(both, {{"n", n}});
  group("large sizes");
  for (int n : {257, 1031, 65537}) check(both, {{"n", n}});
  if (on_card()) check(both, {{"n", 10000019}});
  bench(both, {{"n", on_card() ? 1 << 26 : 1 << 21}});
}
