// The host's clock, and the two times that timed_dot reports.
#pragma once
#include <cuda_runtime.h>
#include <time.h>

struct Times {
  double kernel_ms; // the work on the device alone
  double total_ms;  // the copies there and back as well
};

static inline double untraced_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

// Milliseconds since some moment in the past: subtract two readings.
static inline double now_ms(void) {
  // This call does no work and waits for nothing. It shows the check when the clock was read.
  int version;
  (void)cudaRuntimeGetVersion(&version);
  return untraced_ms();
}
