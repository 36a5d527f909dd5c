#include "lab.h"

void sum_and_difference(const float *a, const float *b, float *sum, float *difference, int n,
                        bool interleave);

static void require_shape(lab::Case &c) {
  for (const lab::Event &e : c.trace()) {
    c.require(e.kind != lab::LAUNCH || (e.blocks() == 32 && e.block_threads() == 512),
              "the launch is <<<%.0f, %.0f>>>, not <<<32, 512>>>", e.blocks(), e.block_threads());
    c.help("keep the launch as it is, and let each thread loop over its share");
  }
  c.require(c.launches() <= 1, "there are %d launches, not one", c.launches());
  c.help("the loop belongs in the kernel");
}

static void share_out(lab::Case &c, bool interleave) {
  int n = c["n"];
  auto a = c.input<float>("a", n);
  auto b = c.input<float>("b", n);
  auto sum = c.output<float>("sum", n);
  auto difference = c.output<float>("difference", n);
  c.work(4.0 * n * sizeof(float), 2.0 * n);
  c.run([&] { sum_and_difference(a.ptr, b.ptr, sum.ptr, difference.ptr, n, interleave); });

  if (c.traced()) require_shape(c);
  c.expect(sum, [&](size_t i) { return a.before[i] + b.before[i]; });
  c.help(interleave ? "a thread starts at its own number in the grid, and steps by the number of "
                      "threads, gridDim.x * blockDim.x, until it reaches n"
                    : "a share is n divided by the number of threads, rounded up, and a thread's "
                      "share starts at its own number in the grid times that");
  c.expect(difference, [&](size_t i) { return a.before[i] - b.before[i]; });
  c.suspect(
      difference, [&](size_t i) { return b.before[i] - a.before[i]; }, "that is b - a, not a - b");
  c.require_no_repeats(2.0 * n * sizeof(float));
  c.help("the shares overlap: each of the gridDim.x * blockDim.x threads needs its own, so count "
         "both the blocks and the threads in a block");
  // However often a kernel stores to an element, it does so equally often to all.
  c.require(fmod(c.counts().global_store_bytes, (double)n * sizeof(float)) == 0 || !c.traced(),
            "the numbers are right, but some elements are done by two threads");
  c.help(interleave ? "the step is the number of threads in the whole grid, gridDim.x * blockDim.x"
                    : "a share ends just before the next one starts: test its end with <, not <=");
}

// Judged by the bytes loaded, as a kernel may load a[i] and b[i] once, or once for each result.
static double share_used(const lab::Counts &counts) {
  return counts.global_load_bytes / (32 * counts.global_load_sectors);
}

static void require_busy_lanes(lab::Case &c) {
  lab::Counts counts = c.counts();
  double lanes = counts.global_load_bytes / sizeof(float) / counts.global_load_requests;
  c.require(2 * lanes >= (int)lab::COUNTED_LANES,
            "on average only %.1f of a warp's %d threads are at work", lanes, lab::COUNTED_LANES);
  c.help("every thread takes an equal share, not just one thread in each block");
  c.require_parallel();
}

// Of the contiguous kernel, at the same size as the interleaved one that follows.
static double contiguous_sectors;

static void contiguous(lab::Case &c) {
  share_out(c, false);
  if (!c.traced() || c["n"] < 65536) return;
  require_busy_lanes(c);
  c.require(share_used(c.counts()) <= 0.6,
            "the numbers are right, but neighbouring threads take neighbouring elements, so their "
            "shares are not contiguous");
  c.help("in this kernel, each thread steps by 1 through a run of its own");
  contiguous_sectors = c.counts().global_load_sectors;
}

static void interleaved(lab::Case &c) {
  share_out(c, true);
  if (!c.traced() || c["n"] < 65536) return;
  require_busy_lanes(c);
  c.require(share_used(c.counts()) > 0.6,
            "the numbers are right, but the loads are not coalesced: the warps use %.0f %% of the "
            "bytes that they fetch",
            100 * share_used(c.counts()));
  c.help("neighbouring threads must take neighbouring elements: start at blockIdx.x * blockDim.x + "
         "threadIdx.x, and step by the number of threads");
  if (c.failed()) return;
  double sectors = c.counts().global_load_sectors;
  if (contiguous_sectors == 0) return; // this group is being graded alone
  c.note("sectors fetched for n = %d: contiguous %.0f, interleaved %.0f (%.1f to 1)", c["n"],
         contiguous_sectors, sectors, contiguous_sectors / sectors);
}

static void one_after_the_other(lab::Case &c) {
  c.kernels_read(2.0 * c["n"] * sizeof(float)); // each run has its own a and b
  share_out(c, false);
  share_out(c, true);
}

void lab::plan() {
  title("Chunks");
  const int sizes[] = {1, 33, 513, 16384, 16385, 196613};
  group("contiguous shares", 2);
  for (int n : sizes) check("contiguous", contiguous, {{"n", n}});
  group("interleaved shares", 2);
  for (int n : sizes) check("interleaved", interleaved, {{"n", n}});
  group("both in turn");
  // Last, so that a size on the command line runs both kernels.
  check("both", one_after_the_other, {{"n", on_card() ? 10000019 : 20011}});
  bench("contiguous", contiguous, {{"n", 1 << 22}});
  bench("interleaved", interleaved, {{"n", 1 << 22}});
}
