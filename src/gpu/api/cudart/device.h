// The one device: its flags and limits, waiting for it, and resetting it.
#pragma once
#include "gpu/api/cudart/runtime.h"

size_t device_limit(cudaLimit limit);
