// Programs include this by habit. The declarations come with cuda_runtime.h.
#ifndef __COMMON_FUNCTIONS_H__
#define __COMMON_FUNCTIONS_H__

#include "cuda_runtime.h"

#endif
