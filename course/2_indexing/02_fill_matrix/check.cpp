#include "lab.h"

void fill_matrix(int *m, int rows, int cols);

static void require_tiles(lab::Case &c, int rows, int cols) {
  for (const lab::Event &e : c.trace()) {
    c.require(e.kind != lab::LAUNCH || rows == 1 || cols == 1 || (e.block.x > 1 && e.block.y > 1),
              "the numbers are right, but a block of %u x %u threads is not 2-D", e.block.x,
              e.block.y);
    c.help("this lab is about tiles: keep dim3 block(16, 16), and use y for the row");
  }
  c.require_no_repeats((double)rows * cols * sizeof(int));
  c.help("a thread past the end of its row lands in the next one: test row < rows and col < cols, "
         "and let each thread fill one element");
}

static void fill(lab::Case &c) {
  int rows = c["rows"], cols = c["cols"];
  auto m = c.output<int>("m", {rows, cols});
  c.work((double)m.count * sizeof(int));
  c.run([&] { fill_matrix(m.ptr, rows, cols); });
  c.expect(m, [](size_t i) { return (int)i; });
  c.help("element (row, col) is m[row * cols + col]; the grid needs enough blocks for the columns "
         "in x, and for the rows in y, both rounded up");
  c.suspect(
      m, [&](size_t i) { return (int)(i % cols * rows + i / cols); },
      "the numbers run down the columns: element (row, col) is m[row * cols + col], and holds "
      "that same number");
  if (c.traced()) require_tiles(c, rows, cols);
  if (c.traced() && m.count > 60000) c.require_parallel();
#ifndef LAB_JUDGE
  for (int i = 0; i < rows * cols && rows <= 10 && cols <= 10 && !c.failed(); i++)
    printf("%3d%s", m.after[i], (i + 1) % cols ? "" : "\n");
#endif
}

void lab::plan() {
  title("Fill matrix");
  group("small matrices");
  const int small[][2] = {{1, 1}, {4, 4}, {3, 5}, {16, 16}};
  for (auto &shape : small) check(fill, {{"rows", shape[0]}, {"cols", shape[1]}});
  group("matrices of several blocks", 2);
  const int larger[][2] = {{17, 33}, {19, 67}, {67, 19}, {1, 257}, {257, 1}, {64, 3}, {263, 257}};
  for (auto &shape : larger) check(fill, {{"rows", shape[0]}, {"cols", shape[1]}});
  check(fill, {{"rows", random_size(100, 300)}, {"cols", random_size(100, 300)}});
  if (on_card()) check(fill, {{"rows", 8191}, {"cols", 4099}});
  bench(fill, {{"rows", on_card() ? 16384 : 4096}, {"cols", on_card() ? 16384 : 4096}});
}
