#include "lab.h"
#include "resident.h"

void whoami(dim3 grid, dim3 block, Resident *residents, bool print);

static int volume(dim3 size) { return (int)(size.x * size.y * size.z); }
static bool is_inside(dim3 at, dim3 size) {
  return at.x < size.x && at.y < size.y && at.z < size.z;
}
static int id_of(dim3 at, dim3 size) { return (int)((at.z * size.y + at.y) * size.x + at.x); }

static void require_id(lab::Case &c, const Resident &r, const char *name, int got, int wanted) {
  c.require(got == wanted, "thread (%u, %u, %u) of block (%u, %u, %u) has %s %d; expected %d",
            r.thread.x, r.thread.y, r.thread.z, r.block.x, r.block.y, r.block.z, name, got, wanted);
}

static void require_ids(lab::Case &c, const Resident &r, dim3 grid, dim3 block) {
  int block_id = id_of(r.block, grid), thread_id = id_of(r.thread, block);
  require_id(c, r, "block_id", r.block_id, block_id);
  c.help(
      "x changes fastest: a street has gridDim.x buildings, and a district gridDim.x * gridDim.y");
  require_id(c, r, "thread_id", r.thread_id, thread_id);
  c.help("x changes fastest: a corridor has blockDim.x flats, and a floor blockDim.x * blockDim.y");
  require_id(c, r, "global_id", r.global_id, block_id * volume(block) + thread_id);
  c.help("each building before this one has blockDim.x * blockDim.y * blockDim.z flats");
}

// Wrong ids come first, since they are why places stay empty.
static void require_residents(lab::Case &c, const Resident *residents, dim3 grid, dim3 block) {
  int count = volume(grid) * volume(block);
  auto is_stored = [&](int i) {
    return is_inside(residents[i].block, grid) && is_inside(residents[i].thread, block);
  };
  for (int i = 0; i < count && !c.failed(); i++)
    if (is_stored(i)) require_ids(c, residents[i], grid, block);
  for (int i = 0; i < count && !c.failed(); i++) {
    c.require(is_stored(i) && residents[i].global_id == i,
              "thread %d of block %d did not store itself in residents[%d]", i % volume(block),
              i / volume(block), i);
    c.help("every thread needs a global_id of its own, from 0 to %d, so x, y and z must all count",
           count - 1);
  }
}

struct Line {
  long numbers[32];
  int count;
  bool has(long number) const {
    for (int i = 0; i < count; i++)
      if (numbers[i] == number) return true;
    return false;
  }
};

static Line read_line(const char *&text) {
  Line line = {};
  while (*(text += strcspn(text, "0123456789\n")) && *text != '\n') {
    long number = strtol(text, (char **)&text, 10);
    if (line.count < 32) line.numbers[line.count++] = number;
  }
  text += *text == '\n';
  return line;
}

// The wording is the learner's: a line is a thread's if its three ids are among the line's numbers.
static void require_lines(lab::Case &c, const char *text, int blocks, int threads) {
  int count = blocks * threads, lines = 0;
  bool *has_spoken = (bool *)calloc(count, sizeof(bool));
  for (; *text; lines++) {
    Line line = read_line(text);
    for (int i = 0; i < line.count; i++) {
      long id = line.numbers[i];
      if (id < count && line.has(id / threads) && line.has(id % threads)) has_spoken[id] = true;
    }
  }
  c.require(lines >= count, "the ids are right, but %d threads printed %d line%s", count, lines,
            lines == 1 ? "" : "s");
  c.help("if print is true, every thread calls printf, and ends its line with \\n");
  for (int id = count - 1; id >= 0 && !c.failed(); id--) {
    c.require(has_spoken[id], "no line holds block_id %d, thread_id %d and global_id %d",
              id / threads, id % threads, id);
    c.help("print all three on one line, each with %%d");
  }
  free(has_spoken);
}

static void city(lab::Case &c, dim3 grid, dim3 block, bool print) {
  auto residents = c.output<Resident>("residents", (long long)volume(grid) * volume(block));
  lab::Printed printed = c.run_captured([&] { whoami(grid, block, residents.ptr, print); });
  require_residents(c, residents.after, grid, block);
  if (print && !c.failed()) require_lines(c, printed.text, volume(grid), volume(block));
}

// The shape is in the case's name, where six sizes would be hard to read.
static struct {
  dim3 grid, block;
  bool print;
} shape;

static void check_shape(dim3 grid, dim3 block, bool print = false) {
  char name[80];
  snprintf(name, sizeof name, "%ux%ux%u blocks of %ux%ux%u threads", grid.x, grid.y, grid.z,
           block.x, block.y, block.z);
  shape = {grid, block, print};
  lab::check(name, [](lab::Case &c) { city(c, shape.grid, shape.block, shape.print); });
}

void lab::plan() {
  title("Who am I");
  group("grids");
  check_shape(1, 1);
  check_shape(3, 5);
  check_shape({2, 3}, 1);
  check_shape({2, 3, 4}, 1);
  group("blocks");
  check_shape(1, {4, 3});
  check_shape(1, {4, 3, 2});
  check_shape(2, {4, 3, 2});
  group("both");
  check_shape({3, 1, 2}, {1, 11, 3});
  check_shape({7, 5, 9}, {5, 7, 6});
  auto side = [] { return (unsigned)random_size(2, 7); };
  check_shape({side(), side(), side()}, {side(), side(), side()});
  group("printing");
  check_shape({3, 2}, {2, 2}, true);
  check_shape({2, 3, 4}, {4, 4, 4}, true);
}
