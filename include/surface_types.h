// Programs include this by habit. The declarations come with cuda_runtime_api.h.
#ifndef __SURFACE_TYPES_H__
#define __SURFACE_TYPES_H__

#include "cuda_runtime_api.h"

#endif
