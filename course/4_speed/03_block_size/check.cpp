#include "lab.h"

void dot_partial(const float *a, const float *b, int n, float *partial, int threads,
                 int per_thread);

// Asked even after a finding, since too many blocks overrun `partial`. Without a trace, it holds.
static void require_shape(lab::Case &c, int blocks, int threads) {
  lab::Event launch = c.widest_launch();
  c.require(c.launches() == 0 || (launch.blocks() == blocks && launch.block_threads() == threads),
            "that calls for <<<%d, %d>>>, but the launch was <<<%.0f, %.0f>>>", blocks, threads,
            launch.blocks(), launch.block_threads());
  c.help("a block has `threads` threads, and takes threads * per_thread elements: round up");
}

// Any way of sharing the elements among the blocks is right, so only the total is known.
static void require_total(lab::Case &c, const lab::Buffer<float> &partial, lab::Expected wanted) {
  double total = 0;
  for (size_t i = 0; i < partial.count && !c.failed(); i++) {
    c.require(!isnan(partial.after[i]), "partial[%zu] was never written, or is NaN", i);
    c.help("each block must store its sum in partial[blockIdx.x]");
    total += partial.after[i];
  }
  c.require(fabs(total - wanted.value) <= wanted.tolerance,
            "the partial sums add up to %.8g; expected %.8g", total, wanted.value);
  if (!c.has_finding())
    c.help("every product must be counted once, and the tree must start at half the block's size");
}

static void multiplies(lab::Case &c) {
  int n = c["n"], threads = c["threads"], per_thread = c["per_thread"];
  int blocks = (n - 1) / (threads * per_thread) + 1;
  auto a = c.input<float>("a", n), b = c.input<float>("b", n);
  auto partial = c.output<float>("partial", blocks);
  // Cutting the inputs to small whole numbers keeps every block's sum exact, at any n.
  double exact = 0;
  for (int i = 0; i < n; i++) {
    for (float *x : {&a.before[i], &b.before[i]}) *x = (float)((int)(*x * 15) + (*x < 0 ? -1 : 1));
    exact += a.before[i] * b.before[i];
  }
  c.work(2.0 * n * sizeof(float), 2.0 * n);
  c.run([&] { dot_partial(a.ptr, b.ptr, n, partial.ptr, threads, per_thread); });

  require_shape(c, blocks, threads);
  require_total(c, partial, exact);
  if (!c.traced() || n < 50000) return;
  c.require_parallel();
  double sectors = c.counts().global_load_sectors, budget = 1.5 * n / 4;
  c.require(sectors <= budget,
            "the sum is right, but the loads touch %.0f sectors, and the budget is %.0f", sectors,
            budget);
  c.help("a thread that takes neighbouring elements makes its warp's loads strided: keep the "
         "grid-stride loop");
}

static void sweep() {
  lab::chart("The dot product's bandwidth, by block size", "threads", lab::KERNEL_BANDWIDTH);
  int n = 33 << (lab::on_card() ? 20 : 17);
  const char *const names[] = {"1 each", "2 each", "4 each", "16 each"};
  const int amounts[] = {1, 2, 4, 16};
  double best = 0, worst = INFINITY;
  int best_threads = 0, best_amount = 0;
  for (int i = 0; i < 4; i++)
    for (int threads = 8; threads <= 1024; threads *= 2) {
      double rate = lab::point(names[i], threads, multiplies,
                               {{"n", n}, {"threads", threads}, {"per_thread", amounts[i]}});
      worst = fmin(worst, rate);
      if (rate <= best) continue;
      best = rate;
      best_threads = threads;
      best_amount = amounts[i];
    }
  lab::conclude("At n = %d, the best is %d threads with %d elements each: %.0f times as fast as "
                "the worst.",
                n, best_threads, best_amount, best / worst);
}

void lab::plan() {
  title("Block size");
  group("small sizes");
  const int small[][3] = {{1, 256, 1}, {7, 8, 1}, {33, 16, 2}, {255, 32, 1}, {257, 64, 4}};
  for (auto &one : small)
    check(multiplies, {{"n", one[0]}, {"threads", one[1]}, {"per_thread", one[2]}});
  group("large sizes", 2);
  const int large[][3] = {{1024, 128, 2}, {1031, 512, 1}, {4099, 1024, 2},
                          {10007, 8, 16}, {70001, 32, 4}, {100003, 256, 16}};
  for (auto &one : large)
    check(multiplies, {{"n", one[0]}, {"threads", one[1]}, {"per_thread", one[2]}});
  int n = 33 << (on_card() ? 20 : 17);
  if (on_card()) check(multiplies, {{"n", n + 5}, {"threads", 8}, {"per_thread", 1}});
  bench(multiplies, {{"n", n}, {"threads", 256}, {"per_thread", 4}});
  sweep();
}
