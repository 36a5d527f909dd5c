// What the user sees of a launch that takes long.
#pragma once
#include "gpu/engine/launch.h"

// launch_run, with warnings if the launch may need hours. With `shows_line`, standard error is a
// terminal, and a line on it counts the blocks.
LaunchResult progress_run(const Launch *launch, bool shows_line);
