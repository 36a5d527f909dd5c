// Prints an array as a line: its first few numbers, and a summary of all. A line that starts with
// `~` is of numbers that need only agree to rounding.
#pragma once
#include <stdio.h>
#include <string.h>

template <class T> void show_exactly(const char *name, const T *numbers, size_t count) {
  unsigned long long hash = 0;
  for (size_t i = 0; i < count; i++) {
    unsigned long long bits = 0;
    memcpy(&bits, &numbers[i], sizeof(T));
    hash = (hash ^ hash >> 29 ^ bits) * 0x9e3779b97f4a7c15;
  }
  printf("%s:", name);
  for (size_t i = 0; i < 3 && i < count; i++) printf(" %.10g", (double)numbers[i]);
  printf(" #%016llx\n", hash);
}

// The weights tell whether each number is in its place.
template <class T> void show_roughly(const char *name, const T *numbers, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += numbers[i] * (i * 37 % 101 / 50.0 - 1);
  printf("~%s:", name);
  for (size_t i = 0; i < 3 && i < count; i++) printf(" %.8g", (double)numbers[i]);
  printf(" %.8g %.8g\n", (double)numbers[count - 1], sum / sqrt((double)count));
}
