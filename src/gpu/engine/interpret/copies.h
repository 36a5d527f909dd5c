// Asynchronous copies to shared memory. The bytes arrive at once, but with checks on they are
// marked as in flight until the thread that copies them has waited.
#pragma once
#include "gpu/engine/schedule/warp.h"

// For a warp that has made copies, and starts a new block.
void copies_forget(Warp *w);
void copies_free(Warp *w);
