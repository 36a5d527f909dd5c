// What the user sees of a launch that takes long.
#pragma once
#include "gpu/engine/launch.h"

typedef struct {
  Launch launch; // first, since the engine hands only that back
  bool shows_line, line_is_shown, warned_of_hours, warned_of_silence;
  Progress last_advance; // when a block was last seen to have finished
  double long_since;     // the time from which every estimate was over an hour, or 0
} ShownLaunch;

// Has the launch warn if it may need hours. With `shows_line`, standard error is a terminal, and a
// line on it counts the blocks.
void progress_watch(ShownLaunch *shown, bool shows_line);
// Takes that line away, whenever the launch stops running.
void progress_erase(ShownLaunch *shown);
