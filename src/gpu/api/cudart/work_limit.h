// Bounds a process by the instructions that its kernels execute, which unlike its time is the same
// on every machine and under any load.
#pragma once
#include "gpu/engine/launch.h"

// For the next launch's `work_limit`.
uint64_t work_limit_left(void);
// Ends the process, with a finding, if the launch used up what was left.
void work_limit_charge(const Launch *launch, const LaunchResult *result);
