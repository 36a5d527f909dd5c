// The virtual device, as the stand-ins tell of it.
#pragma once
#include "base/arena.h"
#include "device/device.h"

// The one that `exec` chose, or the default one.
const Device *standin_device(void);
// Answers a plain call, -L and --query-gpu. Returns the exit status.
int standin_nvidia_smi(Arena *arena, const char *const *arguments);
