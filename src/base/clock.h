// The host's own clock, whatever the program's clocks have been made to say.
#pragma once
#include <stdint.h>

// CLOCK_MONOTONIC.
uint64_t clock_real_ns(void);
