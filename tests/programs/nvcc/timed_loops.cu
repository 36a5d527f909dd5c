// A handout's baselines, whose results nobody reads. Only they multiply and divide.
#include <chrono>
#include <cstdio>
#include <cstdlib>

static void squares(const float *in, float *out, int count) {
  for (int i = 0; i < count; i++) out[i] = in[i] * in[i];
}

int main(int count, char **) {
  float *in = (float *)calloc(count, sizeof *in), *out = (float *)malloc(count * sizeof *out);
  for (int i = 0; i < count; i++) in[i] = (float)rand();
  auto start = std::chrono::steady_clock::now();
  squares(in, out, count);
  double sum = 0;
  for (int i = 1; i <= count; i++) sum = 1.0 / i + sum;
  printf("%ld\n", (long)(std::chrono::steady_clock::now() - start).count());
  free(in), free(out);
}
