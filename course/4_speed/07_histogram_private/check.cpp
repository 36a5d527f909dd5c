#include "lab.h"

void histogram(const unsigned char *bytes, int n, unsigned *bins);

enum { BINS = 256 };

static void require_private_bins(lab::Case &c, int n) {
  c.require_parallel();
  lab::Counts counts = c.counts();
  bool uses_shared = counts.shared_atomics + counts.shared_store_wavefronts > 0;
  c.note("%d bytes took %.0f atomics on shared memory, and %.0f on global memory", n,
         counts.shared_atomics, counts.global_atomics);
  c.require(counts.global_atomics <= n / 2.0,
            "the bins are right, but they took %.0f atomics on global memory, and the budget is %d",
            counts.global_atomics, n / 2);
  if (counts.shared_atomics >= n / 2.0)
    c.help("each block merges 256 bins, and there are %.0f blocks: launch fewer, and give each "
           "more bytes with a grid-stride loop",
           c.widest_launch().blocks());
  else
    c.help("count into a __shared__ copy of the bins, and add that to `bins` once for each block");
  c.require(uses_shared, "the bins are right, but no kernel uses shared memory");
  c.help("give each block its own bins, in a __shared__ array");
}

// About `percent_equal` of the bytes have one value, which overflows a narrow counter.
static void count_bytes(lab::Case &c, int percent_equal) {
  int n = c["n"];
  auto bytes = c.input<unsigned char>("bytes", n);
  auto bins = c.output<unsigned>("bins", BINS);
  auto common = (unsigned char)c.random_int(128, 255);
  unsigned expected[BINS] = {};
  for (int i = 0; i < n; i++) {
    if (percent_equal == 100 || (percent_equal && c.random_int(0, 99) < percent_equal))
      bytes.before[i] = common;
    expected[bytes.before[i]]++;
  }
  c.work(n);
  c.run([&] { histogram(bytes.ptr, n, bins.ptr); });

  double counted = 0;
  for (int b = 0; b < BINS; b++) counted += bins.after[b];
  c.expect(bins, [&](size_t b) { return expected[b]; });
  if (c.has_finding()) return;
  if (counted < n)
    c.help("the bins hold %.0f counts for %d bytes: every byte needs a thread, and every bin of "
           "every block must be merged",
           counted, n);
  else if (counted < 1e4 * n)
    c.help("the bins hold %.0f counts for %d bytes: count each byte once, and merge each of a "
           "block's bins once, by adding its count",
           counted, n);
  if (c.traced() && n > 1000000 && !percent_equal) require_private_bins(c, n);
}

static void random_bytes(lab::Case &c) { count_bytes(c, 0); }
static void mostly_equal(lab::Case &c) { count_bytes(c, 97); }
static void all_equal(lab::Case &c) { count_bytes(c, 100); }

void lab::plan() {
  title("Private histogram");
  // The starter is right, so only a case with a budget tells: all of them make one group.
  for (int n : {1, 31, 33, 255, 256, 257, 1031, 10007}) check(random_bytes, {{"n", n}});
  check("mostly equal", mostly_equal, {{"n", 70001}});
  check(random_bytes, {{"n", 1200007}});
  if (on_card()) check("mostly equal", mostly_equal, {{"n", (1 << 27) + 5}});
  bench(random_bytes, {{"n", on_card() ? 1 << 30 : 1 << 24}});
  if (on_card()) bench("all equal", all_equal, {{"n", 1 << 30}});
}
