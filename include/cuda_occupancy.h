// Thrust includes this and uses none of it. The runtime's own occupancy calls come with
// cuda_runtime.h.
#pragma once

#include "cuda_runtime.h"
