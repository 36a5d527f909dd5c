// The parts of CPU references that several kernels share.
#pragma once
#include "rounds.h"

// For square matrices of small whole numbers, whose products are exact.
template <class T>
void expect_product(const Array<float> &c, const Array<T> &a, const Array<T> &b, int n) {
  expect(c, [&](int i) {
    float sum = 0;
    for (int k = 0; k < n; k++) sum += (float)a[i / n * n + k] * (float)b[k * n + i % n];
    return sum;
  });
}

template <class T> T *sort(T *values, int count) {
  qsort(values, count, sizeof(T), [](const void *a, const void *b) {
    return (*(const T *)a > *(const T *)b) - (*(const T *)a < *(const T *)b);
  });
  return values;
}
