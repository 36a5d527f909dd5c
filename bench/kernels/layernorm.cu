// A block normalizes each row, with two tree sums in shared memory.
#include "../driver/bench.h"

#if DEVICE
KERNEL layernorm(GLOBAL const float *in, GLOBAL float *out, int width) {
  __shared__ float sums[128], squares[128];
  GLOBAL const float *row = in + (size_t)BID * width;
  float sum = 0, square = 0;
  for (int i = TID; i < width; i += BLOCK_SIZE) sum += row[i], square += row[i] * row[i];
  sums[TID] = sum, squares[TID] = square;
  __syncthreads();
  for (int s = BLOCK_SIZE / 2; s > 0; s >>= 1) {
    if (TID < s) sums[TID] += sums[TID + s], squares[TID] += squares[TID + s];
    __syncthreads();
  }
  float mean = sums[0] / width, scale = rsqrtf(squares[0] / width - mean * mean + 1e-5f);
  for (int i = TID; i < width; i += BLOCK_SIZE)
    out[(size_t)BID * width + i] = (row[i] - mean) * scale;
}
#endif

#if HOST
int main() {
  int rows = 8192, width = 768;
  Array<float> in(rows * width, uniform), out(rows * width);
  timed([&] { LAUNCH(layernorm, rows, 128, in, out, width); });
  expect(
      out,
      [&](int i) {
        double sum = 0, square = 0;
        for (int k = i / width * width; k < (i / width + 1) * width; k++)
          sum += in[k], square += in[k] * in[k];
        return (in[i] - sum / width) / sqrt(square / width - sum * sum / width / width + 1e-5);
      },
      1e-4);
}
#endif
