#include "lab.h"

void measure_bus(size_t bytes, double *to_device, double *to_host);
void process(const float *in, float *out, float *device, int n, int chunks);

static bool is_transfer(const lab::Event &e) {
  return e.direction == lab::HOST_TO_DEVICE || e.direction == lab::DEVICE_TO_HOST;
}

// Not one of the harness's buffers, which it would transfer as part of the time.
template <class F> static void with_device_memory(lab::Case &c, size_t bytes, F use) {
  void *memory = c.observe<void *>([&](void *&made) { (void)cudaMalloc(&made, bytes); });
  use(memory);
  c.observe<int>([&](int &) { (void)cudaFree(memory); });
}

static void measures(lab::Case &c) {
  size_t bytes = c["megabytes"] * (size_t)1000000;
  auto rates = c.output<double>("rates", 2, lab::HOST);
  c.no_kernel_needed();
  c.run([&] { measure_bus(bytes, &rates.ptr[0], &rates.ptr[1]); });

  if (c.failed()) return;
  c.note("to the device %.1f GB/s, to the host %.1f GB/s", rates.after[0], rates.after[1]);
  for (int back = 0; back < 2; back++) {
    const char *name = back ? "*to_host" : "*to_device";
    lab::Direction direction = back ? lab::DEVICE_TO_HOST : lab::HOST_TO_DEVICE;
    c.require(!c.traced() || c.copied_bytes(direction) >= (double)bytes,
              "no copy of %zu bytes was made for %s", bytes, name);
    c.help("time the way back with copy_rate too: swap the pointers, and change the kind");
    // Wide enough for any bus and a busy host, but not for a wrong unit or a missing wait.
    c.require(rates.after[back] > 0.1 && rates.after[back] < 1000,
              "%s is %.3g, and no bus has that many GB/s", name, rates.after[back]);
    c.help("it is bytes / milliseconds / 1e6, for a copy that has been waited for");
  }
  for (lab::Direction direction : {lab::HOST_TO_DEVICE, lab::DEVICE_TO_HOST}) {
    bool pinned = false;
    for (const lab::Event &e : c.trace()) pinned |= e.direction == direction && e.pinned;
    c.require(!c.traced() || pinned, "both ways are timed, but the host buffer is pageable");
    c.help("note the two rates, then get the buffer from cudaMallocHost, and compare");
  }
  c.require_all_freed();
}

// Whether `between`, issued after `earlier`, keeps all later work from starting until that is done.
static bool separates(const lab::Event &between, const lab::Event &earlier) {
  if (between.kind != lab::CALL) return between.stream == 0;
  if (strcmp(between.name, "cudaStreamSynchronize") == 0) return between.stream == earlier.stream;
  return strcmp(between.name, "cudaDeviceSynchronize") == 0 ||
         strcmp(between.name, "cudaFree") == 0;
}

static bool may_overlap(const lab::Event *earlier, const lab::Event *later) {
  bool same_stream = earlier->stream == later->stream;
  for (const lab::Event *e = earlier + 1; e < later; e++) {
    if (separates(*e, *earlier)) return false;
    // A new stream may get the number of a destroyed one.
    if (strstr(e->name, "StreamCreate") && e->stream == later->stream) same_stream = false;
  }
  return !same_stream;
}

static bool has_copy_beside_it(const lab::Case &c, const lab::Event *launch) {
  for (const lab::Event &e : c.trace())
    if (is_transfer(e) && (&e < launch ? may_overlap(&e, launch) : may_overlap(launch, &e)))
      return true;
  return false;
}

static void require_overlap(lab::Case &c, int chunks) {
  c.require(c.launches() >= chunks, "`out` is right, but %d chunks call for %d launches, not %d",
            chunks, chunks, c.launches());
  c.help("give each chunk its own copy in, launch and copy out");
  int overlapping = 0, largest = 0;
  bool one_stream = true;
  for (const lab::Event &e : c.trace()) {
    if (e.kind != lab::LAUNCH && !is_transfer(e)) continue;
    c.require(e.stream != 0, "`out` is right, but %s runs in the default stream", e.name);
    c.help("%s", e.kind == lab::LAUNCH
                     ? "that one takes turns with all the others: launch with <<<blocks, threads, "
                       "0, stream>>>"
                     : "that one takes turns with all the others: use cudaMemcpyAsync, with the "
                       "chunk's stream as its last argument");
    c.require(e.kind == lab::LAUNCH || e.pinned, "`out` is right, but a copy uses pageable memory");
    c.help("copy straight from `in` and to `out`, which are pinned");
    one_stream &= e.stream == c.widest_launch().stream;
    overlapping += e.kind == lab::LAUNCH && has_copy_beside_it(c, &e);
    if (e.kind == lab::COPY && (int)e.bytes > largest) largest = (int)e.bytes;
  }
  c.require(2 * overlapping >= c.launches(),
            "`out` is right, but only %d of the %d kernels can overlap with a copy", overlapping,
            c.launches());
  c.help("%s", one_stream ? "work in one stream takes turns: deal the chunks out to several"
                          : "the host waits for one chunk before it queues the next: queue them "
                            "all, and wait after the loop");
  c.require(largest <= 2 * c["n"] / chunks * (int)sizeof(float),
            "`out` is right, but one copy moves %d bytes, which is far more than a chunk", largest);
  c.help("nothing can start until that copy is done: let each chunk copy only its own part");
}

static void processes(lab::Case &c) {
  int n = c["n"], chunks = c["chunks"];
  auto in = c.input<float>("in", n, lab::PINNED);
  auto out = c.output<float>("out", n, lab::PINNED);
  c.work(2.0 * n * sizeof(float));
  with_device_memory(c, n * sizeof(float), [&](void *device) {
    c.run([&] { process(in.ptr, out.ptr, (float *)device, n, chunks); });
  });

  c.expect(out, [&](size_t i) { return 2 * in.before[i] + 1; });
  if (c.has_finding()) return;
  if (!isnan(out.after[0]) && isnan(out.after[n - 1]) && n % chunks != 0)
    c.help("%d does not divide by %d: round the size of a chunk up, and give the last chunk what "
           "is left. Sizes of copies are in bytes",
           n, chunks);
  else if (!isnan(out.after[0]))
    c.help("a chunk that starts at `first` must use in + first, device + first and out + first, "
           "and its kernel only that chunk's elements");
  if (c.traced() && n > 50000 && chunks > 1) require_overlap(c, chunks);
}

struct Megabyte {
  char bytes[1000000];
};

static void transfers(lab::Case &c) {
  size_t bytes = c["megabytes"] * sizeof(Megabyte);
  auto host = c.input<Megabyte>("host", c["megabytes"], c["pinned"] ? lab::PINNED : lab::HOST);
  bool back = c["back"];
  c.work((double)bytes);
  with_device_memory(c, bytes, [&](void *device) {
    c.observe<int>([&](int &) { (void)cudaMemset(device, 0, bytes); });
    c.run([&] {
      (void)(back ? cudaMemcpy(host.ptr, device, bytes, cudaMemcpyDeviceToHost)
                  : cudaMemcpy(device, host.ptr, bytes, cudaMemcpyHostToDevice));
    });
  });
}

static void sweep_bus() {
  lab::chart("The bus, by the size of a copy", "MB", lab::TOTAL_BANDWIDTH);
  const char *const names[] = {"pageable in", "pageable out", "pinned in", "pinned out"};
  double rates[4];
  for (int i = 0; i < 4; i++)
    for (int size : {1, 10, 100})
      rates[i] = lab::point(names[i], size, transfers,
                            {{"megabytes", size}, {"pinned", i / 2}, {"back", i % 2}});
  lab::conclude("100 MB of pinned memory take %.1f ms to the device and %.1f ms back. Pageable "
                "memory takes %.1f and %.1f ms.",
                100 / rates[2], 100 / rates[3], 100 / rates[0], 100 / rates[1]);
}

static void sweep_chunks(int n) {
  lab::chart("Copy in, kernel and copy out, by the number of chunks", "chunks", lab::TOTAL_TIME);
  double whole = 0, best = INFINITY;
  int best_chunks = 0;
  for (int chunks : {1, 2, 4, 8, 16, 64, 256, 1024}) {
    double ms = lab::point("process", chunks, processes, {{"n", n}, {"chunks", chunks}});
    if (chunks == 1) whole = ms;
    if (ms < best) best_chunks = chunks;
    best = fmin(best, ms);
  }
  lab::conclude("The best number of chunks is %d: %.2f times as fast as one, at n = %d.",
                best_chunks, whole / best, n);
}

void lab::plan() {
  title("Async copy");
  group("the bus", 2);
  check("the bus", measures, {{"megabytes", 100}});
  group("overlap", 3);
  const int cases[][2] = {{1, 1},   {32, 2},   {33, 4},    {3, 8},     {9, 8},
                          {257, 2}, {1031, 7}, {70001, 4}, {100003, 9}};
  for (auto &one : cases) check(processes, {{"n", one[0]}, {"chunks", one[1]}});
  int n = on_card() ? 25000000 : 1 << 23;
  if (on_card()) check(processes, {{"n", n + 1}, {"chunks", 16}});
  bench(processes, {{"n", n}, {"chunks", 8}});
  sweep_bus();
  sweep_chunks(n);
}
