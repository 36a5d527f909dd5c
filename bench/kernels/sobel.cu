// The strength of edges in an image of bytes, with clamped borders.
#include "../driver/bench.h"

BOTH int pixel(GLOBAL const unsigned char *in, int w, int h, int x, int y) {
  x = x < 0 ? 0 : x >= w ? w - 1 : x;
  y = y < 0 ? 0 : y >= h ? h - 1 : y;
  return in[y * w + x];
}
BOTH int edge(GLOBAL const unsigned char *in, int w, int h, int x, int y) {
  int gx = 0, gy = 0;
  for (int d = -1; d <= 1; d++) {
    gx += (d ? 1 : 2) * (pixel(in, w, h, x + 1, y + d) - pixel(in, w, h, x - 1, y + d));
    gy += (d ? 1 : 2) * (pixel(in, w, h, x + d, y + 1) - pixel(in, w, h, x + d, y - 1));
  }
  int strength = (int)sqrtf((float)(gx * gx + gy * gy));
  return strength > 255 ? 255 : strength;
}

#if DEVICE
KERNEL sobel(GLOBAL const unsigned char *in, GLOBAL unsigned char *out, int w, int h) {
  if (GID < w && GID_Y < h) out[GID_Y * w + GID] = edge(in, w, h, GID, GID_Y);
}
#endif

#if HOST
int main() {
  int w = 3000, h = 2000;
  Array<unsigned char> in(w * h, below(256)), out(w * h);
  timed([&] {
    LAUNCH(sobel, dim3(blocks_for(w, 16), blocks_for(h, 16)), dim3(16, 16), in, out, w, h);
  });
  expect(
      out, [&](int i) { return edge(&in[0], w, h, i % w, i / w); }, 0.02);
}
#endif
