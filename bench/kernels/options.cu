// Monte Carlo: each thread follows its own random path.
#include "../driver/bench.h"

BOTH float final_price(unsigned path) {
  unsigned state = path * 2654435761u + 1;
  float price = 1;
  for (int step = 0; step < 32; step++) {
    state = state * 1664525u + 1013904223u;
    float u = ((state >> 8) + 1) / 16777217.0f;
    price *= expf(0.02f * sqrtf(-2 * logf(u)) * cosf(6.2831853f * (state & 255) / 256));
  }
  return price;
}

#if DEVICE
KERNEL options(GLOBAL float *out) { out[GID] = final_price(GID); }
#endif

#if HOST
int main() {
  int n = 1 << 18;
  Array<float> out(n);
  timed([&] { LAUNCH(options, n / 256, 256, out); });
  expect(out, final_price, 1e-4);
}
#endif
