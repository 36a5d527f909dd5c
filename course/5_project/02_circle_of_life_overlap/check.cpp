#include "lab.h"
#include "worlds.h"

using Digest = unsigned long long;

static Digest digest(const Cell *world, size_t cells) {
  Digest sum = 0;
  for (size_t i = 0; i < cells; i++) sum += (world[i].state + 4 * world[i].level + 1) * (i * i + 1);
  return sum;
}

// This check's encoder keeps a digest of each frame, and makes a call that shows in the trace.
static struct {
  Digest *digests;
  int *calls, room;
  size_t cells;
} film;

static const char MARK[] = "cudaRuntimeGetVersion";

static inline void encode(const Cell *frame) {
  int version, index = (*film.calls)++;
  (void)cudaRuntimeGetVersion(&version);
  if (index < film.room) film.digests[index] = digest(frame, film.cells);
}

static bool is(const lab::Event &e, const char *name) { return strcmp(e.name, name) == 0; }

// Counts the frames that were encoded while a launch had been made and not yet waited for.
static int overlapped_frames(const lab::Case &c) {
  bool streams_block =
      !c.calls("cudaStreamCreateWithFlags") && !c.calls("cudaStreamCreateWithPriority");
  bool is_running = false;
  int overlapped = 0;
  uint64_t later_events = 0; // a bit for each that was recorded behind the launch
  long long follower = 0;    // a stream with a copy queued behind the launch
  for (const lab::Event &e : c.trace()) {
    if (e.kind == lab::LAUNCH) is_running = true, later_events = 0, follower = e.stream;
    if (e.kind == lab::COPY && streams_block) follower = e.stream;
    bool is_behind = e.stream == 0 || e.stream == follower;
    bool copy_waits = e.direction == lab::DEVICE_TO_HOST && (!e.pinned || !strstr(e.name, "Async"));
    uint64_t event = 1ULL << e.event % 64;
    if (is(e, "cudaEventRecord") && is_behind) later_events |= event;
    if (is(e, "cudaEventSynchronize") && (later_events & event)) is_running = false;
    if (is(e, "cudaDeviceSynchronize") ||
        (is_behind && (copy_waits || is(e, "cudaStreamSynchronize"))))
      is_running = false;
    overlapped += is(e, MARK) && is_running;
  }
  return overlapped;
}

// The last frame has no step to run beside, and the first may be left out.
static void require_overlap(lab::Case &c, int steps) {
  int overlapped = overlapped_frames(c);
  c.require(overlapped >= steps - 1,
            "the frames are right, but the GPU stands idle while %d of the %d are encoded",
            steps + 1 - overlapped, steps + 1);
  bool pageable = false;
  for (const lab::Event &e : c.trace())
    pageable |= e.direction == lab::DEVICE_TO_HOST && !e.pinned && is(e, "cudaMemcpyAsync");
  c.help("%s", pageable ? "cudaMemcpyAsync to pageable memory waits like cudaMemcpy: get the "
                          "frames' buffers from cudaMallocHost"
                        : "launch step t + 1, then encode frame t, and only then wait. cudaMemcpy "
                          "is a wait too");
}

// Leaves the last world in `world`, and returns the digest of each, to be freed.
static Digest *serial_film(Cell *world, int width, int height, int steps) {
  size_t cells = (size_t)width * height;
  Digest *digests = (Digest *)calloc(steps + 1, sizeof(Digest));
  Cell *next = (Cell *)calloc(cells, sizeof(Cell));
  digests[0] = digest(world, cells);
  for (int t = 1; t <= steps; t++) {
    serial_step(world, next, width, height);
    memcpy(world, next, cells * sizeof(Cell));
    digests[t] = digest(world, cells);
  }
  free(next);
  return digests;
}

static void require_frames(lab::Case &c, const Digest *got, const Digest *wanted, int steps) {
  for (int t = 0; t <= steps; t++) {
    int shown = 0;
    while (shown <= steps && wanted[shown] != got[t]) shown++;
    c.require(got[t] == wanted[t] || shown > steps,
              "frame %d shows the world after %d steps, not after %d", t, shown, t);
    c.help(
        "follow your buffers by hand for three steps: which one holds frame t when it is encoded?");
    c.require(got[t] == wanted[t], "frame %d is not the world after any number of steps", t);
    c.help("encode a frame only once its whole copy has arrived, and before the next copy into the "
           "same buffer is queued");
  }
}

static void simulates(lab::Case &c) {
  int width = c["width"], height = c["height"], steps = c["steps"];
  auto world = c.inout<Cell>("world", {height, width}, lab::HOST);
  auto digests = c.output<Digest>("frames", steps + 1, lab::HOST);
  auto calls = c.output<int>("the calls", 1, lab::HOST);
  fill_world(c, world.before, width, height);
  c.work(2.0 * sizeof(Cell) * width * height * steps);
  if (steps == 0) c.no_kernel_needed();
  c.run([&] {
    film = {digests.ptr, calls.ptr, steps + 1, world.count};
    *calls.ptr = 0;
    simulate(world.ptr, width, height, steps, encode);
  });
  if (c.failed() || c.has_finding()) return;

  c.require(calls.after[0] == steps + 1, "%d steps have %d frames, but `encode` got %d", steps,
            steps + 1, calls.after[0]);
  c.help("the start is a frame, and so is the last world, which has no step to run beside it");
  Digest *wanted = serial_film(world.before, width, height, steps);
  require_frames(c, digests.after, wanted, steps);
  free(wanted);
  c.require(memcmp(world.after, world.before, world.count * sizeof(Cell)) == 0,
            "the frames are right, but `world` does not end as the last of them");
  c.help("the last frame is in a buffer of your own: copy it to `world` before you free that");
  c.require_all_freed();
  if (c.traced() && steps >= 4) require_overlap(c, steps);
}

void lab::plan() {
  title("Circle of Life with overlap");
  // The starter is right, so each group ends on a case in which overlap is required.
  group("small worlds");
  const int cases[][3] = {{13, 11, 1}, {32, 32, 2}, {1, 1, 3}, {5, 3, 0}, {31, 33, 3}, {67, 45, 8}};
  for (auto &one : cases)
    check(simulates, {{"width", one[0]}, {"height", one[1]}, {"steps", one[2]}});
  group("a large world");
  check(simulates, {{"width", 263}, {"height", 257}, {"steps", 5}});
  int side = on_card() ? 2048 : 512;
  if (on_card()) check(simulates, {{"width", 2053}, {"height", 1031}, {"steps", 9}});
  bench(simulates, {{"width", side}, {"height", side}, {"steps", 32}});
}
