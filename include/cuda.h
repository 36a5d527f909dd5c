// The header of CUDA's driver API, which many programs include out of habit or for CUDA_VERSION.
// The virtual GPU has only the runtime API.
#pragma once

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 13000
