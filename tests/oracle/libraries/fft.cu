// cuFFT's transforms and layouts. Each line has a weighted sum of the whole output array, over the
// square root of the number of points times that of elements.
#include <cufftXt.h>

#include <cmath>

#include "arrays.h"

void show(const char *name, int status, double sum, double size) { printf(" %s %d:%.6f", name, status, sum / std::sqrt(size)); }

// Forward out of place and back in place; then real to complex and back, both ways.
template <class R, class Z> void packed(std::vector<int> n, int batch) {
  const bool wide = sizeof(R) == 8;
  size_t points = 1;
  printf("%s batch %d of", wide ? "double" : "float", batch);
  for (int each : n) points *= each, printf(" %d", each);
  size_t count = points * batch, halves = count / n.back() * (n.back() / 2 + 1);
  cufftHandle both, forward, back;
  auto plan = [&](cufftHandle *made, cufftType type) {
    if (n.size() == 1) return cufftPlan1d(made, n[0], type, batch);
    if (batch > 1) return cufftPlanMany(made, n.size(), n.data(), nullptr, 0, 0, nullptr, 0, 0, type, batch);
    return n.size() == 2 ? cufftPlan2d(made, n[0], n[1], type) : cufftPlan3d(made, n[0], n[1], n[2], type);
  };
  plan(&both, wide ? CUFFT_Z2Z : CUFFT_C2C), plan(&forward, wide ? CUFFT_D2Z : CUFFT_R2C), plan(&back, wide ? CUFFT_Z2D : CUFFT_C2R);
  Array<Z> in(count, 1), out(count, 2), spectrum(halves, 3);
  Array<R> real(count, 4), padded(2 * halves, 5);
  double size = (double)points * count;
  int status = cufftXtExec(both, in, out, CUFFT_FORWARD);
  show("forward", status, out.sum(), size);
  status = cufftXtExec(both, in, in, CUFFT_INVERSE);
  show("inverse", status, in.sum(), size);
  if constexpr (sizeof(R) == 8) status = cufftExecD2Z(forward, real, spectrum); else status = cufftExecR2C(forward, real, spectrum);
  show("real", status, spectrum.sum(), size);
  if constexpr (sizeof(R) == 8) status = cufftExecZ2D(back, spectrum, real); else status = cufftExecC2R(back, spectrum, real);
  show("back", status, real.sum(), size * points);
  status = cufftXtExec(forward, padded, padded, CUFFT_FORWARD);
  show("in place", status, padded.sum(), size);
  status = cufftXtExec(back, padded, padded, CUFFT_INVERSE);
  auto after = padded.fetch();
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += after[i / n.back() * (n.back() / 2 + 1) * 2 + i % n.back()] * (1 + scramble(i) % 16);
  show("back", status, sum, size * points);
  printf("\n");
  cufftDestroy(both), cufftDestroy(forward), cufftDestroy(back);
}

void strided(const char *name, std::vector<int> n, std::vector<int> in_embed, int in_stride, int in_distance,
             std::vector<int> out_embed, int out_stride, int out_distance, cufftType type, bool in_place = false) {
  Array<cuComplex> in(2000, 1), other(2000, 2), &out = in_place ? in : other;
  cufftHandle plan;
  size_t bytes;
  cufftCreate(&plan);
  int status = cufftMakePlanMany(plan, n.size(), n.data(), in_embed.data(), in_stride, in_distance, out_embed.data(), out_stride, out_distance, type, 3, &bytes);
  status |= type == CUFFT_C2C ? cufftExecC2C(plan, in, out, CUFFT_FORWARD) : cufftExecR2C(plan, (float *)in.device, out);
  printf("strided"), show(name, status, out.sum(), 2000), printf("\n");
  cufftDestroy(plan);
}

int main() {
  for (int n : {1, 2, 4, 6, 15, 49, 127, 1009, 1024, 2018, 1 << 16}) packed<float, cuComplex>({n}, 1);
  packed<float, cuComplex>({100}, 700), packed<float, cuComplex>({8, 12}, 1), packed<float, cuComplex>({131, 7}, 2);
  packed<float, cuComplex>({256, 512}, 1), packed<float, cuComplex>({4, 6, 9}, 1), packed<float, cuComplex>({5, 1, 8}, 3);
  packed<double, cuDoubleComplex>({360}, 2), packed<double, cuDoubleComplex>({10, 211}, 1), packed<double, cuDoubleComplex>({8, 4, 6}, 2);
  strided("columns", {20}, {20}, 3, 1, {20}, 3, 1, CUFFT_C2C, true);
  strided("transposing", {20}, {20}, 3, 1, {20}, 1, 24, CUFFT_C2C);
  strided("window", {4, 6}, {5, 9}, 2, 100, {4, 7}, 1, 30, CUFFT_C2C);
  strided("box", {3, 4, 5}, {4, 6, 7}, 2, 400, {3, 5, 6}, 3, 300, CUFFT_C2C);
  strided("real", {4, 6}, {4, 10}, 1, 44, {4, 5}, 2, 50, CUFFT_R2C);
  strided("overlapping", {16}, {16}, 1, 4, {9}, 1, 9, CUFFT_R2C);
}
