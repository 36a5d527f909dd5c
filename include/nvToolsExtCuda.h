// Where NVTX had this header before its version 3.
#pragma once
#include "nvtx3/nvToolsExtCuda.h"
