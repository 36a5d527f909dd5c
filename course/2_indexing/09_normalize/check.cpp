#include "lab.h"

double combine_and_normalize(const double *a, const double *b, double *c, int n);

static const char *const LOST_DIGITS =
    "only the first few digits are right, so there is a float on the way: look at the variables, "
    "the kernel's parameters and sqrtf";

static void require_second_kernel(lab::Case &c, int n) {
  c.require(c.launches() >= 2, "the numbers are right, but no second kernel was launched");
  c.help("the host works out the norm, and a kernel does the scaling");
  c.require(n < 1000 || c.copied_bytes(lab::HOST_TO_DEVICE) < (double)n * sizeof(double),
            "the numbers are right, but a whole vector was copied to the device");
  c.help("c is still there: send only the factor, as an argument of the second kernel");
}

static void normalize(lab::Case &c, bool cancels) {
  int n = c["n"];
  auto a = c.input<double>("a", n);
  auto b = c.input<double>("b", n);
  auto out = c.output<double>("c", n);
  auto returned = c.output<double>("the norm", 1, lab::HOST);
  for (int i = 0; cancels && i < n; i++) b.before[i] = i % 2 == 0 ? -a.before[i] : a.before[i];
  c.work(5.0 * n * sizeof(double), 4.0 * n);
  c.run([&] { *returned.ptr = combine_and_normalize(a.ptr, b.ptr, out.ptr, n); });

  auto combined = [&](size_t i) { return a.before[i] + (i % 2 ? -b.before[i] : b.before[i]); };
  double squares = 0;
  for (int i = 0; i < n; i++) squares += combined(i) * combined(i);
  double length = sqrt(squares);
  // Any order of adding n squares is within n roundings. The rest is for the root and the scaling.
  double precise = (n + 8) * 0x1p-52, rough = 1e-4;
  auto just = [](double value, double error) {
    return [=](size_t) { return lab::Expected(value, value * error); };
  };
  auto scaled = [&](double factor, double error) {
    return [=](size_t i) {
      return lab::Expected(combined(i) * factor, fabs(combined(i) * factor) * error);
    };
  };

  c.expect(returned, just(length, precise));
  c.help("copy all n * sizeof(double) bytes of c to the host, add up their squares from 0, and "
         "return the square root");
  c.suspect(returned, just(length, rough), LOST_DIGITS);
  c.suspect(returned, just(squares, rough), "that is the sum of the squares: take its square root");
  if (cancels) {
    c.expect(out, [](size_t) { return 0; });
    c.help("1 / 0 is infinite, and 0 times that is NaN, not a number: scale only if norm > 0");
    return;
  }
  c.expect(out, scaled(1 / length, precise));
  c.help("the second kernel must multiply each element by 1 / norm exactly once, whatever n is: "
         "give it a grid-stride loop");
  c.suspect(out, scaled(1 / length, rough), LOST_DIGITS);
  c.suspect(out, scaled(1, precise), "c was never scaled: launch the second kernel on it");
  c.suspect(out, scaled(length, rough), "c was multiplied by the norm: the factor is 1 / norm");
  if (c.traced()) require_second_kernel(c, n);
  if (c.traced() && n > 50000) c.require_parallel();
}

static void any_vector(lab::Case &c) { normalize(c, false); }
static void zeros(lab::Case &c) { normalize(c, true); }

void lab::plan() {
  title("Normalize");
  group("small sizes", 2);
  for (int n : {1, 2, 33, 128, 129}) check(any_vector, {{"n", n}});
  check("a vector of zeros", zeros, {{"n", 5}});
  group("large sizes", 3);
  for (int n : {1031, 16385, 100003}) check(any_vector, {{"n", n}});
  if (on_card()) check(any_vector, {{"n", 10000019}});
  bench(any_vector, {{"n", 1 << 22}});
}
