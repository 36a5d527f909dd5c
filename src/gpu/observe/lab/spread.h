// Launches come in, and what goes out is whether their work was spread over threads. A thread's
// work is the bytes of global memory that it loads and stores. A launch lasts as long as its
// busiest thread does, so all the work over the sum of those is how many threads work at a time.
//
// Whenever the answer changes it also goes to the channel.
#pragma once
#include "gpu/observe/work.h"

typedef struct SpreadMeter SpreadMeter;

SpreadMeter *spread_create(void);
WorkObserver spread_observer(SpreadMeter *spread);

// Forgets the launches so far.
void spread_restart(SpreadMeter *spread);
// The texts last until the next launch.
SpreadFault spread_fault(SpreadMeter *spread);
