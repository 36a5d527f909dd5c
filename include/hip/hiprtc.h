// hipRTC is NVRTC under other names.
#pragma once
#include <nvrtc.h>

#include "hip_runtime_api.h"
