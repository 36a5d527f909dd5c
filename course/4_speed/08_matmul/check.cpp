#include "lab.h"

extern "C" void solve(const float *a, const float *b, float *c, int m, int n, int k);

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
  if (n != k && !isnan(product.after[0]) && (m <= 8 || !isnan(product.after[product.count - 1])))
    c.help(
        "n is the inner size: sum over n terms. Rows of `a` are n long, and those of `b` and `c` "
        "are k long");
  c.suspect(
      product, [&](size_t at) { return element(at, true); },
      "that is a row of `a` times a row of `b`: go down a column, with b[i * k + col]");
  if (c.traced() && product.count > 60000) c.require_parallel();
}

// Rounding could hide one lost term in a long sum, but whole numbers add exactly.
static void multiplies(lab::Case &c) { multiply(c, c["n"] > 256); }
static void multiplies_reals(lab::Case &c) { multiply(c, false); }

void lab::plan() {
  title("Matrix product");
  group("small matrices");
  const int small[][3] = {{1, 1, 1}, {2, 2, 2}, {2, 3, 4}, {5, 4, 3}, {16, 16, 16}};
  for (auto &s : small) check(multiplies, {{"m", s[0]}, {"n", s[1]}, {"k", s[2]}});
  group("ragged shapes", 2);
  const int ragged[][3] = {{17, 5, 33}, {33, 31, 15}, {67, 41, 53}};
  for (auto &s : ragged) check(multiplies, {{"m", s[0]}, {"n", s[1]}, {"k", s[2]}});
  group("long and large shapes", 2);
  const int large[][3] = {{8192, 1, 2}, {2, 1, 8192}, {1, 8192, 1}, {257, 9, 263}};
  for (auto &s : large) check(multiplies, {{"m", s[0]}, {"n", s[1]}, {"k", s[2]}});
  if (on_card()) check(multiplies, {{"m", 1031}, {"n", 2053}, {"k", 1543}});
  if (on_card()) check(multiplies, {{"m", 8192}, {"n", 8192}, {"k", 8192}});
  int side = on_card() ? 4096 : 768;
  bench(multiplies_reals, {{"m", side}, {"n", side}, {"k", side}});
}
