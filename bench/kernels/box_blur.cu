// The mean of each colour over the pixels of a window that lie inside the image.
#include "../driver/bench.h"

BOTH int mean_around(GLOBAL const unsigned char *in, int w, int h, int x, int y, int colour,
                     int radius) {
  int sum = 0, count = 0;
  for (int row = y - radius; row <= y + radius; row++)
    for (int column = x - radius; column <= x + radius; column++)
      if (row >= 0 && row < h && column >= 0 && column < w)
        sum += in[(row * w + column) * 3 + colour], count++;
  return sum / count;
}

#if DEVICE
KERNEL box_blur(GLOBAL const unsigned char *in, GLOBAL unsigned char *out, int w, int h,
                int radius) {
  if (GID >= w || GID_Y >= h) return;
  for (int colour = 0; colour < 3; colour++)
    out[(GID_Y * w + GID) * 3 + colour] = mean_around(in, w, h, GID, GID_Y, colour, radius);
}
#endif

#if HOST
int main() {
  int w = 800, h = 600;
  Array<unsigned char> in(w * h * 3, below(256)), out(w * h * 3);
  timed([&] {
    LAUNCH(box_blur, dim3(blocks_for(w, 32), blocks_for(h, 8)), dim3(32, 8), in, out, w, h, 2);
  });
  expect(out, [&](int i) { return mean_around(&in[0], w, h, i / 3 % w, i / 3 / w, i % 3, 2); });
}
#endif
