#include "lab.h"

void develop(const float *negative, float *photo, int width, int height);

static void require_pitches(lab::Case &c, const char *route, lab::Place host, lab::Place device,
                            size_t pitch) {
  const char *advice =
      "the device pointer is followed by the pitch that cudaMallocPitch chose, and "
      "the host pointer by width * sizeof(float)";
  c.require(device.pitch == pitch,
            "the copy %s takes the device's rows to be %zu bytes apart, but the pitch is %zu",
            route, device.pitch, pitch);
  c.help("%s", advice);
  c.require(host.pitch != pitch || pitch == c["width"] * sizeof(float),
            "the copy %s uses the device's pitch for the host's array, which has no padding",
            route);
  c.help("%s", advice);
}

static void require_copy(lab::Case &c, lab::Direction direction, const char *route, size_t pitch) {
  size_t bytes = sizeof(float) * c["width"] * c["height"];
  for (const lab::Event &e : c.trace()) {
    if (e.direction != direction) continue;
    c.require(strstr(e.name, "2D"), "the image was copied %s with %s", route, e.name);
    c.help("the device's rows are padded and the host's are not: use cudaMemcpy2D");
    bool is_upload = direction == lab::HOST_TO_DEVICE;
    require_pitches(c, route, is_upload ? e.from : e.to, is_upload ? e.to : e.from, pitch);
  }
  c.require(c.copied_bytes(direction) >= (double)bytes,
            "%.0f of the image's %zu bytes were copied %s", c.copied_bytes(direction), bytes,
            route);
  c.help("cudaMemcpy2D takes the width in bytes, width * sizeof(float), and the height in rows");
}

static void require_launch(lab::Case &c, const char *kernel) {
  const lab::Event *launch = nullptr;
  for (const lab::Event &e : c.trace())
    if (e.kind == lab::LAUNCH && strcmp(e.name, kernel) == 0) launch = &e;
  c.require(launch, "the kernel `%s` was never launched", kernel);
  c.help("kernels.h says what it takes: %s<<<grid, block>>>(...)", kernel);
  if (!launch) return;
  int width = c["width"], height = c["height"];
  double across = (double)launch->grid.x * launch->block.x;
  double down = (double)launch->grid.y * launch->block.y;
  c.require(
      across >= width && down >= height,
      "the threads of `%s` cover %.0f across and %.0f down, but the image is %d across and %d "
      "down",
      kernel, across, down, width, height);
  c.help("x goes with the width and y with the height, and both counts of blocks are rounded up");
  c.require(width == 1 || height == 1 || (launch->block.x > 1 && launch->block.y > 1),
            "`%s` has blocks of %u x %u threads, which are not 2-D", kernel, launch->block.x,
            launch->block.y);
  c.help("use a dim3, as in dim3 block(16, 16)");
}

static void require_means(lab::Case &c, size_t pitch) {
  c.require(c.calls("cudaMallocPitch") > 0, "no memory was allocated with cudaMallocPitch");
  c.help("it sets a pointer and a pitch, given the bytes in a row and the number of rows");
  for (const lab::Event &e : c.trace()) {
    if (strcmp(e.name, "cudaMallocPitch") != 0) continue;
    c.require(e.bytes >= pitch * c["height"],
              "the device image has %zu bytes, too few for %d padded rows of %d floats", e.bytes,
              c["height"], c["width"]);
    c.help("cudaMallocPitch takes the width in bytes, width * sizeof(float), and then the height");
  }
  require_copy(c, lab::HOST_TO_DEVICE, "to the device", pitch);
  require_launch(c, "invert");
  require_launch(c, "draw_frame");
  require_copy(c, lab::DEVICE_TO_HOST, "back to the host", pitch);
}

static void picture(lab::Case &c) {
  int width = c["width"], height = c["height"];
  auto negative = c.input<float>("negative", {height, width}, lab::HOST);
  auto photo = c.output<float>("photo", {height, width}, lab::HOST);
  for (size_t i = 0; i < negative.count; i++)
    negative.before[i] = (float)c.random_int(1, 255) / 256;
  size_t pitch = c.observe<size_t>([&](size_t &chosen) {
    void *row = nullptr;
    (void)cudaMallocPitch(&row, &chosen, width * sizeof(float), 1);
    (void)cudaFree(row);
  });
  c.work(2.0 * width * height * sizeof(float));
  c.run([&] { develop(negative.ptr, photo.ptr, width, height); });
  if (c.has_trace()) require_means(c, pitch);

  auto framed_in = [&](float frame) {
    return [=](size_t i) {
      int x = (int)(i % width), y = (int)(i / width);
      bool is_edge = x == 0 || y == 0 || x == width - 1 || y == height - 1;
      return is_edge ? frame : 1 - negative.before[i];
    };
  };
  c.expect(photo, framed_in(1));
  c.help("give each kernel the pitch in bytes, then the width and the height in pixels");
  c.suspect(photo, framed_in(0), "the frame was inverted too: launch invert first");
  c.require_all_freed();
  if (!c.failed() && height > 256)
    c.note("a row of %d floats is %zu bytes, and its pitch is %zu", width, width * sizeof(float),
           pitch);
}

void lab::plan() {
  title("Launch 2-D");
  group("small images");
  const int small[][2] = {{1, 1}, {4, 4}, {5, 3}, {16, 16}};
  for (auto &shape : small) check(picture, {{"width", shape[0]}, {"height", shape[1]}});
  group("images of several blocks", 2);
  const int larger[][2] = {{33, 17}, {67, 19}, {19, 67}, {128, 5}, {257, 1}, {257, 263}};
  for (auto &shape : larger) check(picture, {{"width", shape[0]}, {"height", shape[1]}});
  if (on_card()) check(picture, {{"width", 4099}, {"height", 2161}});
  bench(picture, {{"width", 3841}, {"height", 2160}});
}
