// Programs include this by habit. The declarations come with cuda_runtime_api.h.
#ifndef __HOST_CONFIG_H__
#define __HOST_CONFIG_H__

#include "cuda_runtime_api.h"

#endif
