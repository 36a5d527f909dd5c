// hip_runtime.h has all that this header is included for.
#pragma once
#include "hip_runtime.h"
