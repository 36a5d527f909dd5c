#include "lab.h"

extern "C" void solve(const float *a, const float *b, float *c, int m, int n, int k);

static void require_reuse(lab::Case &c, double multiply_adds) {
  c.require_parallel();
  lab::Counts counts = c.counts();
  double sectors = counts.global_load_sectors, budget = multiply_adds / 48;
  c.note("one sector loaded for every %.1f multiply-adds", multiply_adds / sectors);
  c.require(sectors <= budget,
            "`c` is right, but the loads touch %.0f sectors, and the budget is %.0f", sectors,
            budget);
  if (counts.shared_store_wavefronts == 0)
    c.help("threads fetch the same numbers again and again: load tiles into shared memory once");
  else if (sectors > 8 * counts.global_load_requests)
    c.help("the loads of the tiles are not coalesced: threadIdx.x must run along a row of `a`, and "
           "of `b`");
  else
    c.help("use tiles of at least 16 x 16 for both `a` and `b`, and let the inner loop read only "
           "those");
  c.require(counts.shared_store_wavefronts > 0, "`c` is right, but no kernel uses shared memory");
  c.help("let the threads of a block share their tiles, in __shared__ arrays");
}

static void multiply(lab::Case &c, bool whole_numbers) {
  int m = c["m"], n = c["n"], k = c["k"];
  auto a = c.input<float>("a", {m, n}), b = c.input<float>("b", {n, k});
  auto product = c.output<float>("c", {m, k});
  if (whole_numbers) c.fill_whole(a, 8);
  if (whole_numbers) c.fill_whole(b, 8);
  c.work(sizeof(float) * (double)(a.count + b.count + product.count), 2.0 * m * n * k);
  c.run([&] { solve(a.ptr, b.ptr, product.ptr, m, n, k); });

  if (1.0 * m * n * k > 2e7) c.sample(4096);
  auto element = [&](size_t at, bool b_by_rows) {
    size_t row = at / k, col = at % k;
    lab::Sum<float> sum;
    for (size_t i = 0; i < (size_t)n; i++)
      sum.add((double)a.before[row * n + i] * b.before[b_by_rows ? col * n + i : i * k + col]);
    // A product made from split operands, as on tensor cores, is a few bits less exact.
    lab::Expected wanted = sum;
    return lab::Expected(wanted.value,
                         wanted.tolerance + (sum.whole ? 0 : 0x1p-19 * sum.magnitude));
  };
  c.expect(product, [&](size_t at) { return element(at, false); });
  if (c.has_finding() && isnan(product.after[0]))
    c.help("every element of both tiles must be written, with 0 past an edge, so no thread may "
           "skip the loads");
  if (!c.has_finding() && !isnan(product.after[product.count - 1]))
    c.help("a thread loads a[row][start + tx] and b[start + ty][col], or 0 past an edge. The tiles "
           "must cover all of n, and the sum goes on from one to the next");
  c.suspect(
      product, [&](size_t at) { return element(at, true); },
      "that is a row of `a` times a row of `b`: go down a column, with b[i * k + col]");
  if (c.traced() && product.count > 60000) c.require_parallel();
  // The budget is for whole tiles, and rows that start where a sector does.
  if (c.traced() && product.count > 60000 && (m | n | k) % 32 == 0)
    require_reuse(c, 1.0 * m * n * k);
}

// Rounding could hide one lost term in a long sum, but whole numbers add exactly.
static void multiplies(lab::Case &c) { multiply(c, c["n"] > 256); }
static void multiplies_reals(lab::Case &c) { multiply(c, false); }

void lab::plan() {
  title("Tiled matrix product");
  // The starter is right, so each group also has a shape with a budget.
  group("every shape");
  const int shapes[][3] = {{1, 1, 1},    {2, 2, 2},    {2, 3, 4},      {5, 4, 3},     {16, 16, 16},
                           {17, 5, 33},  {33, 31, 15}, {32, 64, 32},   {67, 71, 53},  {8192, 1, 2},
                           {2, 1, 8192}, {1, 2053, 1}, {131, 19, 137}, {133, 36, 140}};
  for (auto &s : shapes) check(multiplies, {{"m", s[0]}, {"n", s[1]}, {"k", s[2]}});
  check(multiplies, {{"m", 256}, {"n", 32}, {"k", 256}});
  group("whole tiles");
  check(multiplies, {{"m", 256}, {"n", 64}, {"k", 288}});
  if (on_card()) check(multiplies, {{"m", 1031}, {"n", 2053}, {"k", 1543}});
  if (on_card()) check(multiplies, {{"m", 8192}, {"n", 8192}, {"k", 8192}});
  int side = on_card() ? 4096 : 768;
  bench(multiplies_reals, {{"m", side}, {"n", side}, {"k", side}});
  if (on_card()) bench(multiplies_reals, {{"m", 8192}, {"n", 6144}, {"k", 4096}});
}
