// A launch that has not begun comes in, and a guess at its length goes out.
#pragma once
#include "gpu/engine/launch.h"

// Roughly how many warp instructions a block executes; more often too many than too few.
double launch_guess_work(const Launch *launch);
