#include "lab.h"

void scan(const int *in, int *out, int n);

// Where the first wrong element lies tells which of the three steps is at fault.
static void explain(lab::Case &c, int first_wrong) {
  int threads = (int)c.widest_launch().block_threads();
  if (threads == 0 || c.has_finding()) return;
  if (first_wrong < threads)
    c.help("it goes wrong within the first block: in each round, element t adds element t - reach, "
           "and reach doubles from 1");
  else if (first_wrong == threads)
    c.help("it goes wrong where block 1 begins: each block must add the total of the blocks before "
           "it, without its own");
  else if (first_wrong == 2 * threads)
    c.help("it goes wrong where block 2 begins, which needs the totals of blocks 0 and 1 together: "
           "scan the totals before adding them");
  else if (first_wrong >= threads * threads)
    c.help("there are now more totals than one block can scan: let `scan` call itself for them");
}

static void scans(lab::Case &c) {
  int n = c["n"];
  auto in = c.input<int>("in", n);
  auto out = c.output<int>("out", n);
  c.fill_whole(in, n < 1000 ? 9 : 999);
  // A block whose total is 0 would hide its mistakes.
  for (int i = 0; i < n && i < 4096; i++) in.before[i] = abs(in.before[i]);
  c.work(2.0 * n * sizeof(int));
  c.run([&] { scan(in.ptr, out.ptr, n); });

  int *totals = (int *)malloc(n * sizeof(int)), first_wrong = n;
  for (int i = 0, total = 0; i < n; i++) {
    totals[i] = total += in.before[i];
    if (first_wrong == n && out.after[i] != total) first_wrong = i;
  }
  bool right = c.expect(out, [&](size_t i) { return totals[i]; });
  if (!right && first_wrong < n && out.after[first_wrong] != out.before[first_wrong])
    explain(c, first_wrong);
  c.suspect(
      out, [&](size_t i) { return in.before[i]; },
      "`out` is a copy of `in`: no element has added those to its left");
  c.suspect(
      out, [&](size_t i) { return totals[i] - in.before[i]; },
      "that is an exclusive scan: out[i] must include in[i] itself");
  free(totals);
  if (c.traced() && n > 50000) c.require_parallel();
}

void lab::plan() {
  title("Scan");
  group("small sizes");
  for (int n : {1, 2, 8, 33, 255, 256}) check(scans, {{"n", n}});
  group("several blocks", 2);
  for (int n : {257, 513, 1031, 4099, 70001}) check(scans, {{"n", n}});
  group("a million elements", 2);
  // Two levels of the largest blocks fall just short of this.
  check(scans, {{"n", (1 << 20) + 1031}});
  if (on_card()) check(scans, {{"n", (1 << 26) + 5}});
  bench(scans, {{"n", on_card() ? 1 << 28 : 1 << 23}});
}
