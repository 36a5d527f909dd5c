// Programs include this by habit. The declarations come with cuda_runtime.h.
#pragma once

#include "../cuda_runtime.h"
