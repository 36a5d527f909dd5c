// A pack comes in, and a copy for students goes out.
#pragma once
#include "course/pack.h"

// `folder` must not exist. It gets only what a workspace and its checks need.
bool handout_write(Arena *arena, const Pack *pack, const char *folder, Diag *diag);
