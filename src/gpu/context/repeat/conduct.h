// What a launch may do, by its kernel's code, and what it did: which regions it read and wrote,
// and whether it met anything that could turn out otherwise the next time.
#pragma once
#include "gpu/engine/launch.h"

typedef enum {
  TEMPER_STEADY,   // without a race, the same memory always gives the same result
  TEMPER_VOLATILE, // the same, but it shares memory in ways that no check vouches for
  TEMPER_UNSTEADY, // it prints, allocates or reads a clock, or the order of its threads shows
} Temper;

Temper kernel_temper(const Kernel *kernel);

enum { MOST_REACHED = 64 };

// Any thread adds to it during a launch.
typedef struct {
  const Site *sites;
  Region *_Atomic regions[MOST_REACHED]; // up to the first NULL; none of a kernel's heap
  _Atomic uint64_t read, written;        // a bit for each of those
  _Atomic bool overflows;                // it may have written to any region
  _Atomic bool is_unsteady;
  Observer observer;
} Conduct;

void conduct_watch(Conduct *conduct, Launch *launch);
unsigned conduct_region_count(const Conduct *conduct);
