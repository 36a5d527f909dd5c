// The program's modelled clock. It runs with the real one while the program's own code runs, stands
// still while the runtime works, and jumps where a card would keep the program waiting.
// Times are nanoseconds, counted like CLOCK_MONOTONIC's.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// For the runtime, under its lock. The clock stands still from `stop` to `resume`.
void host_clock_stop(void);
void host_clock_resume(void);
int64_t host_clock_stopped_at(void);
void host_clock_skip_to(int64_t time); // ignored if it has passed
// While set, the time between two calls counts only as far as the program measures it.
void host_clock_skip_unmeasured(bool skips);
// From now on host code takes no time at all, except a tick for each reading.
void host_clock_hold_steady(void);
// Also keep the process's CPU time, which costs two system calls for each stop.
void host_clock_keep_cpu_time(void);
// Whether the program has read it at `time` or later.
bool host_clock_was_read_since(int64_t time);

// For the program. These take no lock, so they are safe in a signal handler.
int64_t host_clock_read(void);
int64_t host_clock_read_cpu(void);
// The same as host_clock_read, but not counted as the program's looking at the time.
int64_t host_clock_peek(void);
// The calling thread slept until `time`, even if another kept the clock stopped meanwhile.
void host_clock_slept_until(int64_t time);
