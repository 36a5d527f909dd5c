#include "lab.h"

void fill(int *a, int n);

static void require_stream(lab::Case &c) {
  const lab::Event *allocation = nullptr;
  for (const lab::Event &e : c.trace())
    if (strcmp(e.name, "cudaMallocAsync") == 0) allocation = &e;
  c.require(allocation, "no memory was allocated with cudaMallocAsync");
  c.help("it is cudaMalloc with one more argument: cudaMallocAsync(&d_a, bytes, stream)");
  if (!allocation) return;
  c.require(allocation->stream != 0, "the memory was allocated in the default stream");
  c.help("the last argument of cudaMallocAsync is the stream that you created");
  c.require(c.launches() > 0, "no kernel was launched");
  c.help("a launch in a stream is fill_kernel<<<blocks, threads, 0, stream>>>(...)");
  for (const lab::Event &e : c.trace()) {
    c.require(e.kind != lab::LAUNCH || e.stream == allocation->stream,
              "the kernel was not launched in the stream of the allocation");
    c.help("the stream is the fourth item of a launch: <<<blocks, threads, 0, stream>>>");
  }
  c.require(c.counts().global_store_bytes > 0, "the kernel stores nothing");
  c.help("each thread works out its number i, and sets a[i] if i < n");
  size_t bytes = c["n"] * sizeof(int);
  c.require(c.copied_bytes(lab::DEVICE_TO_HOST) >= (double)bytes,
            "%.0f of the array's %zu bytes were copied back to the host",
            c.copied_bytes(lab::DEVICE_TO_HOST), bytes);
  c.help("the kernel fills the device buffer, and cudaMemcpyAsync brings n * sizeof(int) bytes of "
         "it to `a`");
}

static void require_thread_per_element(lab::Case &c) {
  int n = c["n"];
  double threads = 0;
  for (const lab::Event &e : c.trace())
    if (e.kind == lab::LAUNCH) threads += e.blocks() * e.block_threads();
  c.require(threads >= n, "%.0f threads were launched, for %d elements", threads, n);
  c.help("give each element a thread: round the number of blocks up, as in launch_1d");
}

// The virtual GPU reports this too, but at the line of the check that reads the result.
static void require_wait(lab::Case &c) {
  bool is_pending = false;
  for (const lab::Event &e : c.trace()) {
    if (e.direction == lab::DEVICE_TO_HOST) is_pending = strstr(e.name, "Async");
    if (strstr(e.name, "Synchronize") || strstr(e.name, "Query") || !strcmp(e.name, "cudaFree"))
      is_pending = false;
  }
  c.require(!is_pending,
            "fill returns without waiting for the copy, so its caller reads `a` too soon");
  c.help("call cudaStreamSynchronize(stream) after the last order");
}

static void numbers(lab::Case &c) {
  int n = c["n"];
  auto a = c.output<int>("a", n, lab::PINNED);
  c.work((double)n * sizeof(int));
  c.run([&] { fill(a.ptr, n); });
  if (c.traced()) require_stream(c);
  if (c.traced()) require_thread_per_element(c);
  if (c.has_trace()) require_wait(c);
  c.expect(a, [](size_t i) { return (int)i + 42; });
  c.help("a thread's number is i = blockIdx.x * blockDim.x + threadIdx.x, and it stores i + 42 "
         "in the device buffer; the copy comes after the launch, and the wait after the copy");
  c.require_no_repeats((double)n * sizeof(int));
  c.help("the kernel needs no loop: each thread sets one element");
  if (c.traced() && n > 50000) c.require_parallel();
  c.require_all_freed();
}

void lab::plan() {
  title("First kernel");
  group("small sizes");
  for (int n : {1, 10, 32, 33}) check(numbers, {{"n", n}});
  group("large sizes", 2);
  for (int n : {256, 257, 1031, random_size(2000, 60000), (1 << 20) + 1031})
    check(numbers, {{"n", n}});
  if (on_card()) check(numbers, {{"n", 10000019}});
}
