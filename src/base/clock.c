#include "base/clock.h"

#include <dlfcn.h>
#include <stdatomic.h>

typedef int GetTime(clockid_t, struct timespec *);

int64_t clock_read_real_ns(clockid_t clock) {
  static GetTime *_Atomic from_libc;
  if (!from_libc) from_libc = (GetTime *)dlsym(RTLD_NEXT, "clock_gettime");
  struct timespec now = {0};
  from_libc(clock, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

uint64_t clock_real_ns(void) { return (uint64_t)clock_read_real_ns(CLOCK_MONOTONIC); }
