#include "lab.h"

void saxpy(int n, float a, const float *x, float *y);

static void require_checks(lab::Case &c) {
  c.require(c.calls("cudaGetLastError") + c.calls("cudaPeekAtLastError") > 0,
            "the numbers are right, but saxpy never asks whether the launch was accepted");
  c.help("a launch returns nothing: follow it with CHECK(cudaGetLastError())");
  c.require(c.calls("cudaDeviceSynchronize") + c.calls("cudaStreamSynchronize") > 0,
            "the numbers are right, but saxpy never waits to see whether the kernel failed");
  c.help("a kernel's own errors come later: add CHECK(cudaDeviceSynchronize())");
}

static void update(lab::Case &c) {
  int n = c["n"];
  float a = (float)c.random_real(2, 3);
  auto x = c.input<float>("x", n);
  auto y = c.inout<float>("y", n);
  c.work(3.0 * n * sizeof(float), 2.0 * n);
  c.run([&] { saxpy(n, a, x.ptr, y.ptr); });

  // The product may or may not be rounded before it is added. A Sum allows for both.
  auto result = [&](float scale_x, float scale_y) {
    return [=](size_t i) {
      lab::Sum<float> sum;
      sum.add((double)scale_x * x.before[i]);
      sum.add((double)scale_y * y.before[i]);
      return sum;
    };
  };
  c.expect(y, result(a, 1));
  c.suspect(y, result(a, 0), "y holds a*x alone: add the old value of y");
  c.suspect(y, result(1, a), "y holds x + a*y: it is x that a scales");
  if (c.traced()) require_checks(c);
  if (c.traced() && n > 50000) c.require_parallel();
}

void lab::plan() {
  title("SAXPY", true);
  group("small sizes");
  for (int n : {1, 33}) check(update, {{"n", n}});
  group("around a block", 2);
  for (int n : {255, 256, 257}) check(update, {{"n", n}});
  group("large sizes", 2);
  for (int n : {1031, 70001, 1 << 20}) check(update, {{"n", n}});
  check(update, {{"n", on_card() ? (1 << 26) + 5 : (1 << 20) + 5}});
  bench(update, {{"n", on_card() ? 1 << 28 : 1 << 24}});
}
