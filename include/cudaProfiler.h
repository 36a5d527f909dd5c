// cuProfilerStart and cuProfilerStop, which do nothing.
#pragma once
#include "cuda.h"
