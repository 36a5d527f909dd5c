// A launch's shape comes in, and the card's verdict on it goes out, with the limit that it breaks.
#pragma once
#include "gpu/context/code.h"

// Sets `resident_blocks`, and may raise the limit of the stack.
// `shared_bytes` is the dynamic size as the program gave it.
bool launch_fit(Launch *launch, const KernelFunction *function, size_t shared_bytes,
                Failure *failure);
