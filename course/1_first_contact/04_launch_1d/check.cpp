#include "lab.h"

void to_fahrenheit(const float *celsius, float *fahrenheit, int n);

static void require_launch(lab::Case &c, const char *kernel) {
  int n = c["n"];
  double threads = 0;
  bool is_launched = false;
  for (const lab::Event &e : c.trace()) {
    if (e.kind != lab::LAUNCH || strcmp(e.name, kernel) != 0) continue;
    is_launched = true;
    threads += (double)e.grid.x * e.block.x;
  }
  c.require(is_launched, "the kernel `%s` was never launched", kernel);
  c.help("kernels.h says what it takes: %s<<<blocks, threads>>>(...)", kernel);
  c.require(threads >= n, "`%s` was launched with %.0f threads in all, for %d elements", kernel,
            threads, n);
  c.help("round the number of blocks up: (n + threads - 1) / threads");
}

static void require_copy(lab::Case &c, lab::Direction direction, const char *route) {
  size_t bytes = c["n"] * sizeof(float);
  c.require(c.copied_bytes(direction) >= (double)bytes,
            "%.0f of the array's %zu bytes were copied %s", c.copied_bytes(direction), bytes,
            route);
  c.help("the kernels work on a device buffer: copy n * sizeof(float) bytes to it before them, and "
         "from it after them");
}

static void convert(lab::Case &c) {
  int n = c["n"];
  auto celsius = c.input<float>("celsius", n, lab::HOST);
  auto fahrenheit = c.output<float>("fahrenheit", n, lab::HOST);
  for (int i = 0; i < n; i++) celsius.before[i] = (float)c.random_int(-400, 1000) / 10;
  c.work(2.0 * n * sizeof(float), 2.0 * n);
  c.run([&] { to_fahrenheit(celsius.ptr, fahrenheit.ptr, n); });
  if (c.has_trace()) {
    require_launch(c, "multiply_each");
    require_launch(c, "add_to_each");
    require_copy(c, lab::HOST_TO_DEVICE, "to the device");
    require_copy(c, lab::DEVICE_TO_HOST, "back to the host");
  }

  // A float near 200 is rounded by less than 0.00001, so this allows for ten such roundings.
  auto line = [&](double factor, double amount) {
    return [=](size_t i) { return lab::Expected(celsius.before[i] * factor + amount, 1e-4); };
  };
  c.expect(fahrenheit, line(1.8, 32));
  c.help("multiply by 1.8f and then add 32.0f, in the same buffer, and give both kernels n");
  c.suspect(fahrenheit, line(1.8, 32 * 1.8),
            "32 was added before the multiplication: kernels run in the order of their launches");
  c.suspect(fahrenheit, line(1, 32), "the factor was 1: in C, 9 / 5 is 1, so write 1.8f");
  c.suspect(fahrenheit, line(1, 0),
            "these are still the degrees Celsius: copy back after the launches, and from the "
            "buffer that the kernels were given");
  c.require_all_freed();
}

// The last size needs more than 1024 blocks of 256, which catches <<<threads, blocks>>>.
void lab::plan() {
  title("Launch 1-D");
  group("small sizes");
  for (int n : {1, 10, 32, 33}) check(convert, {{"n", n}});
  group("large sizes", 2);
  for (int n : {256, 257, 1031, 300007}) check(convert, {{"n", n}});
  if (on_card()) check(convert, {{"n", 10000019}});
  bench(convert, {{"n", 1 << 23}});
}
