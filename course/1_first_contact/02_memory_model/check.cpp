#include "lab.h"

void round_trip(const float *in, float *out, int n);

static void require_copy(lab::Case &c, lab::Direction direction, const char *route,
                         const char *kind) {
  size_t bytes = c["n"] * sizeof(float);
  double copied = c.copied_bytes(direction);
  c.require(copied > 0, "nothing was copied %s", route);
  c.help("that is cudaMemcpy(destination, source, bytes, %s)", kind);
  c.require(copied >= (double)bytes, "only %.0f of the array's %zu bytes went %s", copied, bytes,
            route);
  c.help("sizes are in bytes, not elements: n * sizeof(float)");
}

// Whether an earlier copy brought this one's source from elsewhere on the device.
static bool reads_second_buffer(const lab::Case &c, const lab::Event &copy) {
  for (const lab::Event *e = c.trace().begin(); e != &copy; e++)
    if (e->direction == lab::DEVICE_TO_DEVICE && e->to.address != e->from.address &&
        copy.from.address - e->to.address < e->bytes)
      return true;
  return false;
}

static void require_route(lab::Case &c) {
  require_copy(c, lab::HOST_TO_DEVICE, "from the host to the device", "cudaMemcpyHostToDevice");
  require_copy(c, lab::DEVICE_TO_DEVICE, "from one device buffer to the other",
               "cudaMemcpyDeviceToDevice");
  require_copy(c, lab::DEVICE_TO_HOST, "from the device to the host", "cudaMemcpyDeviceToHost");
  bool from_second = false;
  for (const lab::Event &e : c.trace())
    from_second |= e.direction == lab::DEVICE_TO_HOST && reads_second_buffer(c, e);
  c.require(from_second, "the copy to the host does not read what the copy on the device wrote");
  c.help("the data goes from in to d_first, to d_second, to out, and each cudaMemcpy names its "
         "destination first");
}

static void trip(lab::Case &c) {
  int n = c["n"];
  auto in = c.input<float>("in", n, lab::HOST);
  auto out = c.output<float>("out", n, lab::HOST);
  c.no_kernel_needed();
  c.work(3.0 * n * sizeof(float));
  c.run([&] { round_trip(in.ptr, out.ptr, n); });
  if (c.traced()) require_route(c);
  c.expect(out, [&](size_t i) { return in.before[i]; });
  c.help("follow the data: from in to d_first, to d_second, to out, n * sizeof(float) bytes each "
         "time, and in that order");
  c.require_all_freed();
}

void lab::plan() {
  title("Memory model");
  group("small sizes");
  for (int n : {1, 5, 32}) check(trip, {{"n", n}});
  group("large sizes");
  for (int n : {257, 1031, 100003}) check(trip, {{"n", n}});
  if (on_card()) check(trip, {{"n", 1 << 25}});
  bench(trip, {{"n", 1 << 23}});
}
