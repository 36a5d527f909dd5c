// The map of the virtual GPU's addresses: the windows, and then device memory. It all lies in a
// part of the host's address space that Linux leaves empty unless asked.
#pragma once
#include "gpu/ir/windows.h"

#define DEVICE_BEGIN (48 * TERABYTE)
#define HEAP_BEGIN (81 * TERABYTE)
#define DEVICE_END (84 * TERABYTE)
