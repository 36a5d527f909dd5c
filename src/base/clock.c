#include "base/clock.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <time.h>

typedef int GetTime(clockid_t, struct timespec *);

uint64_t clock_real_ns(void) {
  static GetTime *_Atomic from_libc;
  if (!from_libc) from_libc = (GetTime *)dlsym(RTLD_NEXT, "clock_gettime");
  struct timespec now;
  from_libc(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
