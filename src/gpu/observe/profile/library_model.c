#include "gpu/observe/profile/library_model.h"

#include <math.h>

// Dense multiply-adds of an SM's tensor cores per clock, from NVIDIA's whitepapers. A card takes
// the last row that is not newer than it. 0: the ordinary units do that type.
static const struct {
  int capability;
  double of[ARITHMETIC_TENSOR_BYTE + 1 - ARITHMETIC_TENSOR_DOUBLE]; // double, TF32, half, byte
} tensor_rates[] = {
    {70, {0, 0, 512, 256}},     {75, {0, 0, 512, 1024}},       {80, {64, 512, 1024, 2048}},
    {86, {0, 128, 256, 1024}},  {90, {128, 1024, 2048, 4096}}, {100, {0, 2048, 4096, 8192}},
    {120, {0, 128, 256, 1024}},
};

static double peak_flops(const Device *device, LibraryArithmetic arithmetic) {
  double rate = 0;
  for (size_t i = 0; i < COUNT_OF(tensor_rates) && arithmetic >= ARITHMETIC_TENSOR_DOUBLE; i++)
    if (tensor_rates[i].capability <= device_capability(device))
      rate = tensor_rates[i].of[arithmetic - ARITHMETIC_TENSOR_DOUBLE];
  bool is_double = arithmetic == ARITHMETIC_DOUBLE || arithmetic == ARITHMETIC_TENSOR_DOUBLE;
  return rate > 0 ? 2 * rate * device->multiprocessors * device->clock_khz * 1e3
                  : device_peak_flops(device, is_double);
}

// Arithmetic and memory overlap as they do in a kernel.
double model_library_ns(const Device *device, const LibraryCost *cost, double copy_ns) {
  double start_ns = device->speed.start_ns;
  double flops_per_ns = peak_flops(device, cost->arithmetic) / 1e9;
  double computing = cost->flops / flops_per_ns / (cost->efficiency > 0 ? cost->efficiency : 1);
  return (1 + cost->extra_kernels) * start_ns +
         hypot(computing, (copy_ns - start_ns) * (1 + cost->extra_passes));
}
