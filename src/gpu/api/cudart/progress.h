// What the user sees of a launch that takes long.
#pragma once
#include "gpu/engine/launch.h"

// For Launch.progress.
void progress_show(const Launch *launch, const Progress *progress);
// After each launch.
void progress_clear(void);
