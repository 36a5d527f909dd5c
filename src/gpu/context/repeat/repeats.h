// All that spares work which a program repeats. The program cannot tell, but by the time it takes.
#pragma once
#include "gpu/context/repeat/keepsakes.h"
#include "gpu/context/repeat/launches.h"
#include "gpu/context/repeat/transfers.h"

typedef struct {
  Changes changes;
  RepeatedLaunches launches;
  RepeatedTransfers transfers;
  Keepsakes keepsakes;
} Repeats;

// Adds an observer to `observers`, and goes on using them.
Repeats *repeats_create(AddressSpace *memory, WorkObservers *observers);
