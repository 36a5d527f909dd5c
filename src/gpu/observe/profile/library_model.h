// The time model for a library's call. Its arithmetic and the time that its memory needs come in,
// and its time on the card goes out.
#pragma once
#include "device/device.h"
#include "gpu/observe/library_work.h"

// `copy_ns` is that of a copy within the device which moves as many bytes.
double model_library_ns(const Device *device, const LibraryCost *cost, double copy_ns);
