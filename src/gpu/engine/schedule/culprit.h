// A block that has used up its launch's work comes in, and the loop to blame goes out.
#pragma once
#include "gpu/engine/schedule/warp.h"

// Runs the block a little further. Gives the kernel's own place if no loop goes on.
SourceLoc block_find_culprit(Block *block);
