#include "lab.h"

void transpose(const float *in, float *out, int rows, int cols);

static void require_budgets(lab::Case &c, double elements) {
  c.require_parallel();
  lab::Counts counts = c.counts();
  double budget = 1.5 * elements / 8;
  c.note("the matrix fills %.0f sectors; the loads touch %.0f, and the stores %.0f; bank "
         "conflicts: %.0f",
         elements / 8, counts.global_load_sectors, counts.global_store_sectors,
         counts.bank_conflicts);
  bool loads = counts.global_load_sectors > budget;
  c.require(!loads && counts.global_store_sectors <= budget,
            "`out` is right, but the %s touch %.0f sectors, and the budget is %.0f",
            loads ? "loads" : "stores",
            loads ? counts.global_load_sectors : counts.global_store_sectors, budget);
  c.help("%s", counts.shared_store_wavefronts > 0
                   ? "the kernel uses shared memory, but a warp still goes down a column of the "
                     "matrix: threadIdx.x must run along a row of `in`, and then of `out`"
                   : "a warp goes down a column of the matrix: turn each tile in shared memory, so "
                     "that both matrices are used along their rows");
  // A padded tile of 16 x 16 has two for each warp, and an unpadded one seven.
  double most_conflicts = 3 * elements / 32;
  c.require(counts.bank_conflicts <= most_conflicts,
            "the sectors are fine now, but there are %.0f bank conflicts, and the budget is %.0f",
            counts.bank_conflicts, most_conflicts);
  c.help("the floats of a column of the tile share a bank: make each row of the tile one longer");
}

static void transposes(lab::Case &c) {
  int rows = c["rows"], cols = c["cols"];
  auto in = c.input<float>("in", {rows, cols});
  auto out = c.output<float>("out", {cols, rows});
  c.work(2.0 * rows * cols * sizeof(float));
  c.run([&] { transpose(in.ptr, out.ptr, rows, cols); });

  c.expect(out, [&](size_t i) { return in.before[i % rows * cols + i / rows]; });
  if (!c.has_finding() || rows != cols)
    c.help(
        "`out` has `cols` rows, each `rows` long, so its store needs a guard of its own. The tile "
        "from block (x, y) belongs at block (y, x)");
  c.suspect(
      out, [&](size_t i) { return in.before[i]; },
      "`out` is a plain copy of `in`: fill the tile by rows, and read it by columns");
  // The budgets are for rows that start where a sector does.
  if (c.traced() && in.count > 60000 && rows % 32 == 0 && cols % 32 == 0)
    require_budgets(c, (double)in.count);
}

void lab::plan() {
  title("Transpose");
  // The starter is right, so each group also has a shape with a budget.
  group("every shape");
  const int shapes[][2] = {{1, 1},   {4, 4},   {3, 5},   {32, 32},  {64, 64},
                           {33, 31}, {1, 257}, {257, 1}, {67, 131}, {68, 132}};
  for (auto &shape : shapes) check(transposes, {{"rows", shape[0]}, {"cols", shape[1]}});
  check(transposes, {{"rows", 320}, {"cols", 192}});
  group("whole tiles");
  check(transposes, {{"rows", 256}, {"cols", 384}});
  if (on_card()) check(transposes, {{"rows", 8191}, {"cols", 4099}});
  int side = on_card() ? 16384 : 2048;
  bench(transposes, {{"rows", side}, {"cols", side}});
}
