#include "lab.h"

void add_or_subtract(const float *a, const float *b, float *c, int n);

static void require_shape(lab::Case &c) {
  for (const lab::Event &e : c.trace()) {
    c.require(e.kind != lab::LAUNCH || (e.blocks() == 128 && e.block_threads() == 128),
              "the launch is <<<%.0f, %.0f>>>, not <<<128, 128>>>", e.blocks(), e.block_threads());
    c.help("keep the launch as it is, and let the kernel loop");
  }
  c.require(c.launches() <= 1, "there are %d launches, not one", c.launches());
  c.help("the loop belongs in the kernel");
}

// Separate branches for even and odd elements may each use half of every sector.
static void require_coalescing(lab::Case &c) {
  lab::Counts counts = c.counts();
  double used = counts.global_load_bytes / (32 * counts.global_load_sectors);
  c.require(used >= 0.375,
            "the numbers are right, but the loads are not coalesced: the warps use %.0f %% of the "
            "bytes that they fetch",
            100 * used);
  c.help("in a grid-stride loop, a thread starts at blockIdx.x * blockDim.x + threadIdx.x, and "
         "steps by the number of threads in the grid");
}

static void alternate(lab::Case &c) {
  int n = c["n"];
  auto a = c.input<float>("a", n);
  auto b = c.input<float>("b", n);
  auto out = c.output<float>("c", n);
  c.work(3.0 * n * sizeof(float), n);
  c.run([&] { add_or_subtract(a.ptr, b.ptr, out.ptr, n); });

  auto adding_at = [&](size_t parity) {
    return [=](size_t i) {
      return i % 2 == parity ? a.before[i] + b.before[i] : a.before[i] - b.before[i];
    };
  };
  if (c.traced()) require_shape(c);
  c.expect(out, adding_at(0));
  c.help("each thread starts at its own number in the grid, and steps by gridDim.x * blockDim.x "
         "while i < n; it adds where i is even, and subtracts where i is odd");
  c.suspect(out, adding_at(1), "even and odd have changed places: add where i % 2 == 0");
  c.require_no_repeats((double)n * sizeof(float));
  // A wrong start shows while there are fewer elements than any likely stride.
  c.help(n <= 128 ? "threads start at the same element: each must start at its own, blockIdx.x * "
                    "blockDim.x + threadIdx.x, and then step over all the others"
                  : "the stride is too short: it is the number of threads in the whole grid, "
                    "gridDim.x * blockDim.x");
  if (c.traced() && n > 65536) c.require_parallel();
  if (c.traced() && n > 65536) require_coalescing(c);
}

void lab::plan() {
  title("Grid stride");
  group("up to a second lap");
  for (int n : {1, 2, 33, 128, 129, 1031, 16384, 16385}) check(alternate, {{"n", n}});
  group("many laps");
  check(alternate, {{"n", 200003}});
  if (on_card()) check(alternate, {{"n", 50000017}});
  bench(alternate, {{"n", on_card() ? 1 << 28 : 1 << 23}});
}
