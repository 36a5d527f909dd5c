#include "lab.h"

void histogram(const int *values, int n, unsigned *bins);

enum { BINS = 16 };

static void counts_values(lab::Case &c) {
  int n = c["n"];
  auto values = c.input<int>("values", n);
  auto bins = c.output<unsigned>("bins", BINS);
  unsigned expected[BINS] = {};
  for (int i = 0; i < n; i++) expected[values.before[i] = (int)c.random_int(0, BINS - 1)]++;
  c.work((double)n * sizeof(int));
  c.run([&] { histogram(values.ptr, n, bins.ptr); });

  double counted = 0;
  for (int b = 0; b < BINS; b++) counted += bins.after[b];
  c.expect(bins, [&](size_t b) { return expected[b]; });
  if (counted < n)
    c.help("the bins hold %.0f counts for %d values: threads overwrote each other's counts, or "
           "some values had no thread",
           counted, n);
  if (!c.traced() || n < 10000) return;
  c.require_parallel();
  c.require(c.counts().global_atomics + c.counts().shared_atomics > 0,
            "the bins are right, but no kernel used an atomic operation");
  c.help("give each value a thread, and let it count with atomicAdd");
}

void lab::plan() {
  title("Histogram");
  group("small sizes");
  for (int n : {1, 31, 33, 256}) check(counts_values, {{"n", n}});
  group("large sizes", 2);
  for (int n : {257, 1031, 10007, 1 << 20}) check(counts_values, {{"n", n}});
  bench(counts_values, {{"n", on_card() ? 1 << 26 : 1 << 22}});
}
