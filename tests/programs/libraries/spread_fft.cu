// Transforms on three cards, against the sums that define them.
#include <cufftXt.h>

#include <complex>
#include <cstdio>
#include <vector>

using Number = std::complex<double>;

void check(int batch, int rows, int columns) {
  int size = rows * columns, cards[] = {1, 2, 0}, sizes[] = {rows, columns};
  std::vector<Number> in(batch * size), expected(in.size()), out(in.size());
  for (size_t i = 0; i < in.size(); i++) in[i] = {i % 7 - 3.0, i % 4 * 0.5};
  for (size_t i = 0; i < in.size(); i++)
    for (int j = 0; j < size; j++) {
      size_t row = i % size / columns, other_row = j / columns;
      double turns = 1.0 * row * other_row / rows + 1.0 * (i % columns) * (j % columns) / columns;
      expected[i] += in[i / size * size + j] * std::polar(1.0, -2 * M_PI * turns);
    }
  cufftHandle plan;
  size_t work[3];
  cudaLibXtDesc *array;
  cufftCreate(&plan);
  cufftXtSetGPUs(plan, 3, cards);
  cufftMakePlanMany(plan, 2, sizes, nullptr, 1, 0, nullptr, 1, 0, CUFFT_Z2Z, batch, work);
  cufftXtMalloc(plan, &array, CUFFT_XT_FORMAT_INPLACE);
  cufftXtMemcpy(plan, array, in.data(), CUFFT_COPY_HOST_TO_DEVICE);
  cufftXtExecDescriptorZ2Z(plan, array, array, CUFFT_FORWARD);
  cufftXtMemcpy(plan, out.data(), array, CUFFT_COPY_DEVICE_TO_HOST);
  int wrong = 0, second = -1, device = -1;
  Number start;
  cudaMemcpy(&start, array->descriptor->data[1], sizeof start, cudaMemcpyDefault);
  for (size_t i = 0; i < in.size(); i++) {
    wrong += abs(out[i] - expected[i]) > 1e-9;
    if (second < 0 && out[i] == start) second = i;
  }
  int format = array->subFormat;
  cufftXtExecDescriptor(plan, array, array, CUFFT_INVERSE);
  cufftXtMemcpy(plan, out.data(), array, CUFFT_COPY_DEVICE_TO_HOST);
  for (size_t i = 0; i < in.size(); i++) wrong += abs(out[i] - in[i] * (double)size) > 1e-9;
  cudaGetDevice(&device);
  printf("%d wrong, second piece from %d, formats %d %d, device %d\n", wrong, second, format,
         array->subFormat, device);
  cufftXtFree(array);
  cufftDestroy(plan);
}

int main() {
  check(1, 7, 11);
  check(4, 3, 5);
}
