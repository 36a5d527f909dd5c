#include "lab.h"
#include "worlds.h"

struct Words {
  char text[48];
};

static Words describe(Cell cell) {
  Words words;
  if (same(cell, {EMPTY, 0}))
    snprintf(words.text, sizeof words.text, "empty");
  else if (cell.state == PREY || cell.state == PREDATOR)
    snprintf(words.text, sizeof words.text, "%s at level %d",
             cell.state == PREY ? "prey" : "a predator", cell.level);
  else
    snprintf(words.text, sizeof words.text, "state %d at level %d", cell.state, cell.level);
  return words;
}

// The row of the lesson's table that decides.
static const char *rule(Cell cell, const Neighbours &n) {
  int state = fate(cell, n).state;
  if (cell.state == EMPTY)
    return state == PREY ? "2 or more prey breed, at their highest level + 1"
                         : "fewer than 2 prey do not breed, and an empty cell's level is 0";
  if (cell.state == PREDATOR)
    return state == PREDATOR ? "a predator lives if any prey's level is at most its own"
                             : "a predator starves if no prey's level is at most its own";
  if (state == PREY) return "prey that meets none of the four dangers grows by 1";
  if (state == PREDATOR)
    return "2 or more predators whose levels sum to more than L take the cell, at the highest "
           "level among the neighbours + 1";
  if (n.predators == 1 && n.predator_levels > larger(cell.level - 10, 0))
    return "a lone predator catches prey if its level is above max(L - 10, 0)";
  return n.prey > 2 ? "prey with more than 2 prey around it dies, even among predators"
                    : "prey with no empty neighbour dies";
}

struct Faults {
  long long count = 0, unwritten = 0, inside = 0, overflowed = 0;
  int x = 0, y = 0; // of the first one inside the edges, or else of the first
};

// Of a huge world, only some rows are worked out. The rest need only be written.
static Faults compare(const Cell *now, const Cell *got, Cell poison, int width, int height) {
  Faults f;
  for (int y = 0; y < height; y++) {
    bool is_sampled = (long long)width * height <= 1 << 25 || y % 67 == 0 || y == height - 1;
    for (int x = 0; x < width; x++) {
      Cell cell = got[y * width + x];
      if (!is_sampled && !same(cell, poison)) continue;
      Cell wanted = next_cell(now, width, height, x, y);
      if (same(cell, wanted)) continue;
      bool is_inside = x > 0 && y > 0 && x < width - 1 && y < height - 1;
      if (f.count++ == 0 || (is_inside && f.inside == 0)) f.x = x, f.y = y;
      f.inside += is_inside;
      f.unwritten += same(cell, poison);
      f.overflowed += wanted.level == TOP_LEVEL && same(cell, {wanted.state, 0});
    }
  }
  return f;
}

static void explain(lab::Case &c, const Faults &f, const Cell *now, int width, int height) {
  Neighbours n = neighbours(now, width, height, f.x, f.y);
  Cell cell = now[f.y * width + f.x];
  if (f.overflowed == f.count)
    c.help("levels stop at 255: an unsigned char turns 256 into 0");
  else if (f.inside == 0 && (f.count >= 4 || width < 3 || height < 3))
    c.help("only cells on the edge are wrong. The world is a torus: left of column 0 comes column "
           "width - 1, and above row 0 row height - 1");
  else
    c.help("it was %s, with %d prey and %d predators around it, whose levels sum to %d. The rule "
           "is that %s",
           describe(cell).text, n.prey, n.predators, n.predator_levels, rule(cell, n));
}

static void steps_once(lab::Case &c) {
  int width = c["width"], height = c["height"];
  auto now = c.input<Cell>("now", {height, width});
  auto next = c.output<Cell>("next", {height, width});
  fill_world(c, now.before, width, height);
  c.work(2.0 * sizeof(Cell) * width * height);
  c.run([&] { life_step(now.ptr, next.ptr, width, height); });
  if (c.failed() || c.has_finding()) return;

  Faults f = compare(now.before, next.after, next.before[0], width, height);
  c.require(f.unwritten == 0, "%lld of the %zu cells of `next` were never written", f.unwritten,
            next.count);
  c.help("every cell needs a thread, and that thread must store it even if it ends up empty. Round "
         "the grid up, with x along the width and y along the height");
  if (c.failed()) return;
  if (!c.require(f.count == 0,
                 "%lld of the %zu cells are wrong: row %d, column %d is %s; expected %s", f.count,
                 next.count, f.y, f.x, describe(next.after[f.y * width + f.x]).text,
                 describe(next_cell(now.before, width, height, f.x, f.y)).text))
    explain(c, f, now.before, width, height);
  if (c.traced() && next.count > 50000) c.require_parallel();
}

// No library has this job, so bench's yardstick is a plain copy. Only its file defines this.
extern "C" __attribute__((weak)) void life_step_only_copies();

static void copies(lab::Case &c) {
  lab::Shape shape(c["height"], c["width"]);
  auto now = c.input<Cell>("now", shape);
  auto next = c.output<Cell>("next", shape);
  fill_world(c, now.before, c["width"], c["height"]);
  c.work(2.0 * sizeof(Cell) * now.count);
  c.run([&] { life_step(now.ptr, next.ptr, c["width"], c["height"]); });
  c.require(memcmp(now.before, next.after, now.count * sizeof(Cell)) == 0, "the copy differs");
}

void lab::plan() {
  title("Circle of Life");
  // The first has an inside, which tells a wrong rule from a wrong edge.
  group("the rules", 2);
  const int inside[][2] = {{13, 11}, {32, 32}};
  for (auto &size : inside) check(steps_once, {{"width", size[0]}, {"height", size[1]}});
  group("tiny worlds"); // in which a cell is its own neighbour
  const int tiny[][2] = {{1, 1}, {2, 2}, {1, 37}, {37, 1}, {8, 2}, {3, 3}};
  for (auto &size : tiny) check(steps_once, {{"width", size[0]}, {"height", size[1]}});
  group("large worlds", 2);
  const int large[][2] = {{31, 33}, {33, 9}, {67, 45}, {1032, 18}, {1031, 17}, {264, 257}};
  for (auto &size : large) check(steps_once, {{"width", size[0]}, {"height", size[1]}});
  if (on_card()) check(steps_once, {{"width", 4099}, {"height", 2053}});
  if (on_card()) check(steps_once, {{"width", 4096}, {"height", 4096}});
  int side = on_card() ? 16384 : 2048;
  bench(life_step_only_copies ? copies : steps_once, {{"width", side}, {"height", side}});
}
