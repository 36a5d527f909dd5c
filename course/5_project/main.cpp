// The Circle of Life as a program: it makes the start, runs the steps, and writes the animation and
// the last grid. With -DSERIAL_ONLY it is plain C++ and needs no GPU code; `make serial` does that.
#include "animation.h"
#include "serial.h"
#include <random>
#include <time.h>

#ifndef SERIAL_ONLY
#include "checked.h"
#endif

// Only the virtual GPU has this. Its clocks count a kernel's estimated time, not the emulation's.
extern "C" __attribute__((weak)) int warplabTraceMark(const char *label);

enum { START_LEVEL = 50 };
constexpr double MOST_UPDATES_TO_REPEAT = 2e7; // about a third of a second on the CPU

static Cell *new_world(const Options &o) {
  Cell *world = (Cell *)calloc((size_t)o.width * o.height, sizeof(Cell));
  if (!world) quit(FAILED, "there is not enough memory for %d x %d cells", o.width, o.height);
  return world;
}

// The draw is spelled out because the standard's distributions differ from library to library.
static Cell *starting_world(const Options &o) {
  Cell *world = new_world(o);
  std::mt19937 generator((uint32_t)o.seed);
  double total = (double)o.weights[EMPTY] + o.weights[PREDATOR] + o.weights[PREY];
  double empty = o.weights[EMPTY] / total, predator = empty + o.weights[PREDATOR] / total;
  for (int i = 0; i < o.width * o.height; i++) {
    double low = (double)generator(), high = (double)generator();
    double u = (low + high * 0x1p32) / 0x1p64;
    if (u >= empty) world[i] = {(unsigned char)(u < predator ? PREDATOR : PREY), START_LEVEL};
  }
  return world;
}

static void simulate_serially(Cell *world, const Options &o, Encode encode) {
  Cell *next = new_world(o);
  encode(world);
  for (int step = 0; step < o.steps; step++) {
    serial_step(world, next, o.width, o.height);
    memcpy(world, next, sizeof(Cell) * o.width * o.height);
    encode(world);
  }
  free(next);
}

static double now_ms() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static Animation *animation;
static double encoding_ms;

static void encode_frame(const Cell *frame) {
  double start = now_ms();
  animation->add(frame);
  encoding_ms += now_ms() - start;
}

static void run(Cell *world, const Options &o) {
  Encode encode = animation ? encode_frame : skip_frame;
  double start = now_ms();
  if (o.serial) simulate_serially(world, o, encode);
#ifndef SERIAL_ONLY
  if (!o.serial) {
    CHECK(cudaFree(nullptr)); // the runtime's start-up is no part of the time
    start = now_ms();
    simulate(world, o.width, o.height, o.steps, encode);
  }
#endif
  double ms = now_ms() - start;
  printf("%d steps on the %s: %.1f ms", o.steps,
         o.serial           ? "CPU"
         : warplabTraceMark ? "virtual GPU (estimated)"
                            : "GPU",
         ms);
  if (animation) printf(", %.1f of them encoding and %.1f not", encoding_ms, ms - encoding_ms);
  int counts[3] = {};
  for (int i = 0; i < o.width * o.height; i++) counts[world[i].state % 3]++;
  printf("\n%d predators and %d prey are left\n", counts[PREDATOR], counts[PREY]);
}

// Names the first cell that differs.
static bool agrees(const Cell *world, const Cell *wanted, const Options &o, const char *source) {
  for (int i = 0; i < o.width * o.height; i++) {
    if (memcmp(&world[i], &wanted[i], sizeof(Cell)) == 0) continue;
    printf("The cell at row %d, column %d has state %d and level %d, but %s has state %d and level "
           "%d\n",
           i / o.width, i % o.width, world[i].state, world[i].level, source, wanted[i].state,
           wanted[i].level);
    return false;
  }
  return true;
}

static bool verify(const Cell *world, const Cell *wanted, const Options &o) {
  bool is_right = agrees(world, wanted, o, o.verify);
  puts(is_right ? "Verification OK" : "Verification FAILED");
  return is_right;
}

// An unfinished port must not leave a wrong reference behind, so the CPU repeats a small run.
static bool keep_as_reference(const Cell *world, const Options &o) {
  bool repeats = !o.serial && (double)o.width * o.height * o.steps <= MOST_UPDATES_TO_REPEAT;
  bool is_right = true;
  if (repeats) {
    Cell *wanted = starting_world(o);
    simulate_serially(wanted, o, skip_frame);
    is_right = agrees(world, wanted, o, "the CPU's");
    free(wanted);
  }
  char name[100];
  snprintf(name, sizeof name, "reference_%d_%d_%lld_%d_%d_%d.txt", o.width, o.height, o.seed,
           o.weights[EMPTY], o.weights[PREDATOR], o.weights[PREY]);
  if (is_right) write_world(name, world, o.width, o.height);
  if (repeats) puts(is_right ? "Circle of Life PASSED" : "Circle of Life FAILED");
  if (!repeats && !o.serial)
    puts("A run this long is not repeated on the CPU: use --serial --verify");
  return is_right;
}

int main(int, char **arguments) {
  Options o = parse_options(arguments + 1);
#ifdef SERIAL_ONLY
  o.serial = true;
#endif
  if (o.seed < 0) o.seed = std::random_device()();
  Cell *wanted = o.verify ? new_world(o) : nullptr;
  if (wanted) read_world(o.verify, wanted, o.width, o.height);
  if (o.gif) animation = new Animation(o.width, o.height, o.steps);

  printf("A world of %d x %d, seed %lld\n", o.width, o.height, o.seed);
  Cell *world = starting_world(o);
  run(world, o);
  if (animation) animation->finish();
  bool is_right = wanted ? verify(world, wanted, o) : keep_as_reference(world, o);
  delete animation;
  free(wanted);
  free(world);
  return is_right ? 0 : FAILED;
}
