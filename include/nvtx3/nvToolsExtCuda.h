// NVTX's names for the driver API's objects, which the virtual GPU lacks. Programs include it for
// the rest of NVTX.
#pragma once
#include "../cuda.h"
#include "nvToolsExt.h"
