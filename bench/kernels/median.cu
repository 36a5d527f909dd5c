// A 3x3 median filter over bytes, by an insertion sort of a local array.
#include "../driver/bench.h"

BOTH unsigned char median_at(GLOBAL const unsigned char *image, int width, int height, int x,
                             int y) {
  unsigned char window[9];
  int count = 0;
  for (int j = y - 1; j <= y + 1; j++)
    for (int i = x - 1; i <= x + 1; i++)
      if (i >= 0 && i < width && j >= 0 && j < height) window[count++] = image[j * width + i];
  for (int i = 1; i < count; i++) {
    unsigned char value = window[i];
    int j = i;
    for (; j > 0 && window[j - 1] > value; j--) window[j] = window[j - 1];
    window[j] = value;
  }
  return window[count / 2];
}

#if DEVICE
KERNEL median(GLOBAL const unsigned char *in, GLOBAL unsigned char *out, int width, int height) {
  int x = GID, y = GID_Y;
  if (x < width && y < height) out[y * width + x] = median_at(in, width, height, x, y);
}
#endif

#if HOST
int main() {
  int width = 1280, height = 720;
  Array<unsigned char> in(width * height, below(256)), out(width * height);
  timed([&] { LAUNCH(median, dim3(width / 32, height / 8), dim3(32, 8), in, out, width, height); });
  expect(out, [&](int i) { return median_at(&in[0], width, height, i % width, i / width); });
}
#endif
