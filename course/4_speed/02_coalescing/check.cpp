#include "lab.h"
#include "strided_copy.h"

void scale_rows(const float *in, const float *factors, float *out, int rows, int cols);

static void require_coalesced(lab::Case &c, double elements) {
  c.require_parallel();
  double sectors = elements / 8;
  double loads = c.counts().global_load_sectors, stores = c.counts().global_store_sectors;
  const char *advice = "neighbouring threads use addresses that are far apart: when threadIdx.x "
                       "goes up by one, the column should too";
  // The factors take up to as many again, in a block that is only 8 threads wide.
  c.require(loads <= 2.5 * sectors,
            "the numbers are right, but the loads touch %.0f sectors, and the budget is %.0f",
            loads, 2.5 * sectors);
  c.help("%s", advice);
  c.require(stores <= 1.5 * sectors,
            "the numbers are right, but the stores touch %.0f sectors, and the budget is %.0f",
            stores, 1.5 * sectors);
  c.help("%s", advice);
  c.note("the matrix fills %.0f sectors; the loads touch %.0f, and the stores %.0f", sectors, loads,
         stores);
}

static void scales(lab::Case &c) {
  int rows = c["rows"], cols = c["cols"];
  auto in = c.input<float>("in", {rows, cols});
  auto factors = c.input<float>("factors", rows);
  auto out = c.output<float>("out", {rows, cols});
  c.work(2.0 * rows * cols * sizeof(float), 1.0 * rows * cols);
  c.run([&] { scale_rows(in.ptr, factors.ptr, out.ptr, rows, cols); });

  c.expect(out, [&](size_t i) { return factors.before[i / cols] * in.before[i]; });
  c.suspect(
      out, [&](size_t i) { return factors.before[i % rows] * in.before[i]; },
      "the matrix is indexed as if it were stored column by column: keep row * cols + col, and "
      "change which thread gets which row and column");
  // The budgets are for rows that start where a sector does.
  if (c.traced() && in.count > 60000 && cols % 32 == 0) require_coalesced(c, (double)in.count);
}

static void copies_at_stride(lab::Case &c) {
  int n = c["n"], stride = c["stride"], count = n / stride;
  auto in = c.input<float>("in", n);
  auto out = c.inout<float>("out", n);
  c.work(2.0 * count * sizeof(float));
  c.run([&] { strided_copy(in.ptr, out.ptr, count, stride); });
  c.expect(out, [&](size_t i) { return (i & (stride - 1)) == 0 ? in.before[i] : out.before[i]; });
}

static void sweep() {
  lab::chart("Useful bandwidth of a copy, by stride", "stride", lab::KERNEL_BANDWIDTH);
  int n = lab::on_card() ? 1 << 26 : 1 << 24;
  double rates[6];
  for (int i = 0; i < 6; i++)
    rates[i] = lab::point("copy", 1 << i, copies_at_stride, {{"n", n}, {"stride", 1 << i}});
  lab::conclude("Only the bytes that were wanted count. Stride 2 delivers %.0f%% of what stride 1 "
                "does, stride 8 %.0f%%, and stride 32 %.0f%%.",
                100 * rates[1] / rates[0], 100 * rates[3] / rates[0], 100 * rates[5] / rates[0]);
}

void lab::plan() {
  title("Coalescing");
  // The starter is right, so each group also has a shape with a budget.
  group("every shape");
  const int shapes[][2] = {{1, 1}, {3, 5}, {33, 31}, {1, 257}, {257, 1}, {67, 131}};
  for (auto &shape : shapes) check(scales, {{"rows", shape[0]}, {"cols", shape[1]}});
  check(scales, {{"rows", 197}, {"cols", 320}});
  group("aligned rows");
  check(scales, {{"rows", 260}, {"cols", 352}});
  if (on_card()) check(scales, {{"rows", 8191}, {"cols", 4099}});
  int side = on_card() ? 8192 : 2048;
  bench(scales, {{"rows", side}, {"cols", side}});
  sweep();
}
