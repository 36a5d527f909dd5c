// The threads that help the launching thread. They are made once and sleep between launches.
#pragma once
#include <stdbool.h>

typedef void PoolJob(void *context, unsigned worker);

// One for each core that the process may use.
unsigned pool_default_size(void);
// Offers the job to workers 1 to count - 1. Some may never take it.
void pool_offer(PoolJob *job, void *context, unsigned count);
// Withdraws the offer, and waits up to `seconds` for those who took it. False if some go on.
bool pool_wait(double seconds);
