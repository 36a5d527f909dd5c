// The host's own clock, whatever the program's clocks have been made to say.
#pragma once
#include <stdint.h>
#include <time.h>

int64_t clock_read_real_ns(clockid_t clock);
// CLOCK_MONOTONIC.
uint64_t clock_real_ns(void);
static inline double clock_real_seconds(void) { return 1e-9 * (double)clock_real_ns(); }
