#include "lab.h"

void add_subtract(int a, int b, int *result);

static void require_one_thread(lab::Case &c) {
  c.require(c.launches() > 0, "no kernel was launched");
  c.help("a launch is a call with two more numbers: kernel<<<blocks, threads>>>(arguments)");
  double threads = 0;
  for (const lab::Event &e : c.trace())
    if (e.kind == lab::LAUNCH) threads += e.blocks() * e.block_threads();
  c.require(threads == 1, "%.0f threads were launched, for the work of one", threads);
  c.help("every thread runs the whole kernel: launch it once, with <<<1, 1>>>");
  c.require(c.counts().global_store_bytes >= 2 * sizeof(int),
            "the kernel does not store both results");
  c.help("it should set out[0] and out[1]");
}

static void compute(lab::Case &c, int a, int b) {
  auto result = c.output<int>("result", 2, lab::HOST);
  c.run([&] { add_subtract(a, b, result.ptr); });
  if (c.traced()) require_one_thread(c);
  c.expect(result, [&](size_t i) { return i == 0 ? a + b : a - b; });
  c.help("after the launch, copy 2 * sizeof(int) bytes from d_result to result, and see that the "
         "kernel stores a + b and a - b there");
  c.suspect(
      result, [&](size_t i) { return i == 0 ? a + b : b - a; }, "result[1] is b - a, not a - b");
  c.suspect(
      result, [&](size_t i) { return i == 0 ? a - b : a + b; },
      "the two have changed places: the sum comes first");
  c.require_all_freed();
  if (c.failed() && (a != 2 || b != 7)) c.note("a was %d, and b was %d", a, b);
}

static void given_numbers(lab::Case &c) {
  int a = c["a"], b = c["b"];
  compute(c, a, b);
  if (!c.failed()) c.note("%d + %d = %d, and %d - %d = %d", a, b, a + b, a, b, a - b);
}

static void random_numbers(lab::Case &c) {
  int limit = c["limit"];
  int a = (int)c.random_int(-limit, limit), b = (int)c.random_int(-limit, -1);
  compute(c, a, b);
}

void lab::plan() {
  title("Add and subtract");
  group("2 and 7");
  check(given_numbers, {{"a", 2}, {"b", 7}});
  group("other numbers");
  for (int limit : {100, 100000, 1000000000})
    check("random numbers", random_numbers, {{"limit", limit}});
}
