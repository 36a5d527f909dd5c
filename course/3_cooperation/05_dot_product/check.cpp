#include "lab.h"
#include "stopwatch.h"

void dot(const float *a, const float *b, int n, float *result);
float timed_dot(const float *a, const float *b, int n, Times *times);

using Floats = lab::Buffer<float>;

static lab::Sum<float> prepare(lab::Case &c, Floats &a, Floats &b) {
  if (a.count > 300) {
    c.fill_whole(a, 7);
    c.fill_whole(b, 7);
    c.thin_out(a, 1 << 19);
  }
  lab::Sum<float> sum;
  for (size_t i = 0; i < a.count; i++) sum.add((double)a.before[i] * b.before[i]);
  return sum;
}

static void multiplies(lab::Case &c) {
  int n = c["n"];
  auto a = c.input<float>("a", n), b = c.input<float>("b", n);
  auto result = c.output<float>("the dot product", 1);
  lab::Sum<float> sum = prepare(c, a, b);
  c.work(2.0 * n * sizeof(float), 2.0 * n);
  c.run([&] { dot(a.ptr, b.ptr, n, result.ptr); });

  c.expect(result, [&](size_t) { return sum; });
  if (c.has_finding()) return;
  if (!isnan(result.after[0]))
    c.help("each of the products a[i] * b[i] must reach *result exactly once: by way of its "
           "thread's sum, and then its block's");
  if (!c.traced() || n < 100000) return;
  c.require_parallel();
  double atomics = c.counts().global_atomics + c.counts().shared_atomics;
  double threads = c.widest_launch().threads();
  c.require(atomics <= threads / 8, "it is right, but took %.0f atomics for %.0f threads", atomics,
            threads);
  c.help("atomics on one address take turns: make a partial sum in each block, and add only that");
}

// Zeros could run faster than real data, so none are timed. Whole numbers of random sign keep every
// partial sum far below 2^24, and so exact.
static void multiplies_without_zeros(lab::Case &c) {
  int n = c["n"];
  auto a = c.input<float>("a", n), b = c.input<float>("b", n);
  auto result = c.output<float>("the dot product", 1);
  c.fill_whole(a, 7);
  c.fill_whole(b, 7);
  c.work(2.0 * n * sizeof(float), 2.0 * n);
  c.run([&] { dot(a.ptr, b.ptr, n, result.ptr); });

  double sum = 0;
  for (int i = 0; i < n; i++) sum += a.before[i] * b.before[i];
  c.expect(result, [&](size_t) { return sum; });
}

// Where the time was taken, as the trace shows it: by now_ms(), or by an event.
struct Readings {
  bool any = false;
  bool around_kernel = false; // two of them have a launch between them, and no transfer
  bool waited = false;        // and the second came after the kernel's end
  bool ever_waited = false;   // for a clock that the trace does not show
};

static Readings find_readings(const lab::Case &c) {
  Readings found;
  bool started = false, launched = false, running = false;
  for (const lab::Event &e : c.trace()) {
    bool is_event = strstr(e.name, "EventRecord") != nullptr;
    if (e.kind == lab::LAUNCH) {
      running = true;
      launched = started;
    } else if (e.direction == lab::HOST_TO_DEVICE && e.bytes <= sizeof(double)) {
      continue; // a zero for the result
    } else if (e.direction == lab::HOST_TO_DEVICE) {
      started = launched = false;
    } else if (e.direction == lab::DEVICE_TO_HOST) {
      // `dot` may finish on the host, so this copy can be part of it. It waits for the kernel.
      found.ever_waited |= running && e.bytes > sizeof(float);
      if (e.bytes <= sizeof(float)) started = launched = false;
      running = false;
    } else if (strstr(e.name, "Synchronize") || strcmp(e.name, "cudaFree") == 0) {
      found.ever_waited |= running;
      running = false;
    } else if (is_event || strcmp(e.name, "cudaRuntimeGetVersion") == 0) {
      found.around_kernel |= launched;
      found.waited |= launched && (is_event || !running);
      found.any = started = true;
      launched = false;
    }
  }
  return found;
}

static void require_fair_times(lab::Case &c, Times times, double bytes) {
  Readings readings = find_readings(c);
  c.require(!readings.any || readings.around_kernel, "kernel_ms does not time the kernel alone");
  c.help("read the clock just before `dot` and again after it, with no copy between the two");
  c.require(readings.any ? readings.waited : readings.ever_waited,
            "the clock is read without waiting for the kernel, so kernel_ms times only the launch");
  c.help("a launch returns at once: call cudaDeviceSynchronize() after `dot`, and before now_ms()");
  // Delays on the host can only lengthen a time, so this bound is safe. No bus carries 100 GB/s.
  c.require(times.total_ms - times.kernel_ms > bytes / 100e6,
            "total_ms leaves out the copies to the device, or kernel_ms has them in: they are %.3g "
            "and %.3g",
            times.total_ms, times.kernel_ms);
  c.help("total_ms starts before the first cudaMemcpy, and kernel_ms only after the second");
}

static void times_it(lab::Case &c) {
  int n = c["n"];
  auto a = c.input<float>("a", n, lab::HOST), b = c.input<float>("b", n, lab::HOST);
  auto result = c.output<float>("timed_dot's result", 1, lab::HOST);
  auto measured = c.output<Times>("times", 1, lab::HOST);
  lab::Sum<float> sum = prepare(c, a, b);
  auto call_ms = c.output<double>("the call's time", 1, lab::HOST);
  c.run([&] {
    double start = untraced_ms();
    *result.ptr = timed_dot(a.ptr, b.ptr, n, measured.ptr);
    *call_ms.ptr = untraced_ms() - start;
  });

  if (!c.expect(result, [&](size_t) { return sum; })) return;
  Times times = measured.after[0];
  double bytes = 2.0 * n * sizeof(float);
  c.require(times.kernel_ms > 0 && fmax(times.kernel_ms, times.total_ms) < 2 * call_ms.after[0],
            "kernel_ms is %.3g and total_ms is %.3g, but the whole call took %.3g ms",
            times.kernel_ms, times.total_ms, call_ms.after[0]);
  c.help("a time is the later reading of the clock minus the earlier one");
  if (c.failed()) return;
  c.note("kernel alone %.4f ms (%.0f GB/s), with transfers %.4f ms", times.kernel_ms,
         bytes / times.kernel_ms / 1e6, times.total_ms);
  if (c.traced()) require_fair_times(c, times, bytes);
  // Without a trace, only a speed that no memory has can give a missing wait away.
  c.require(bytes / times.kernel_ms / 1e6 < 12000, "kernel_ms is too short to be true");
  c.help("a launch returns at once: wait for the kernel before you read the clock");
  c.require(times.total_ms > times.kernel_ms, "total_ms is %.3g, which is no more than kernel_ms",
            times.total_ms);
  c.help("read the clock before the first cudaMemcpy, and again after the last");
}

void lab::plan() {
  title("Dot product");
  group("small sizes");
  for (int n : {1, 2, 31, 33, 255, 256}) check(multiplies, {{"n", n}});
  group("several blocks");
  for (int n : {257, 1031, 10007}) check(multiplies, {{"n", n}});
  group("large arrays");
  check(multiplies, {{"n", 300007}});
  if (on_card()) check(multiplies, {{"n", (1 << 26) + 5}});
  group("timing", 2);
  check("timed", times_it, {{"n", on_card() ? 1 << 24 : 1 << 20}});
  bench(multiplies_without_zeros, {{"n", on_card() ? 1 << 28 : 1 << 23}});
}
