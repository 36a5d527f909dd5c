// Three bytes of colour to one of grey, in blocks of 20x12 threads.
#include "../driver/bench.h"

#if DEVICE
KERNEL grayscale(GLOBAL const unsigned char *rgb, GLOBAL unsigned char *grey, int width,
                 int height) {
  int x = GID, y = GID_Y;
  if (x < width && y < height) {
    int i = y * width + x;
    grey[i] = 0.25f * rgb[3 * i] + 0.625f * rgb[3 * i + 1] + 0.125f * rgb[3 * i + 2];
  }
}
#endif

#if HOST
int main() {
  int width = 3841, height = 2161;
  Array<unsigned char> rgb(3 * width * height, below(256)), grey(width * height);
  timed([&] {
    LAUNCH(grayscale, dim3(blocks_for(width, 20), blocks_for(height, 12)), dim3(20, 12), rgb, grey,
           width, height);
  });
  expect(grey, [&](int i) { return (2 * rgb[3 * i] + 5 * rgb[3 * i + 1] + rgb[3 * i + 2]) / 8; });
}
#endif
