// A pack's regular expression comes in, and goes out with what is wrong with it, if anything.
#pragma once
#include "base/arena.h"

// NULL if it is sound. Otherwise words that follow the pattern in a message.
const char *pack_pattern_fault(Arena *arena, const char *pattern);
