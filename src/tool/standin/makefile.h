// The arguments of make come in, and the makefiles that it will read are searched for a fixed path
// to nvcc or hipcc, which no PATH can reach. Assignments that override such paths go out.
#pragma once
#include "base/strings.h"
#include "base/text.h"

// `notes` gets a line for each override, and a warning for a path that none can replace.
Strings makefile_overrides(Arena *arena, const char *const *arguments, Text *notes);
