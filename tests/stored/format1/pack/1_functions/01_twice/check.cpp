#include "lab.h"
#include "twice.h"

static void doubles(lab::Case &c) {
  int n = c["n"];
  auto in = c.input<int>("in", n);
  auto out = c.output<int>("out", n);
  c.run([&] { twice(in.ptr, out.ptr, n); });
  c.expect(out, [&](size_t i) { return 2 * in.before[i]; });
}

void lab::plan() {
  title("Twice");
  group("one block", 1);
  check(doubles, {{"n", 32}});
  group("several", 2);
  // BEGIN HIDDEN
  check("hidden", doubles, {{"n", random_size(40, 90)}});
  // END HIDDEN
  check(doubles, {{"n", 100}});
  bench(doubles, {{"n", 1024}});
}
