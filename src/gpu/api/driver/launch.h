// A kernel's arguments as the driver takes them come in, and go out as the runtime takes them.
#pragma once
#include "gpu/api/driver/entry.h"

// They are in `*arguments`, or packed in a buffer that `extra` names. `*arguments` then points into
// that buffer, from `arena`.
cudaError_t launch_unpack(Arena *arena, const void *function, void ***arguments, void **extra);
