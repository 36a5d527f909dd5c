// A pack comes in, and a copy for students goes out: without solutions and hidden cases.
#pragma once
#include "tool/course/pack.h"

// `folder` must not exist. It gets only what a workspace and its checks need.
bool handout_write(Arena *arena, const Pack *pack, const char *folder, Diag *diag);
// One of the lab's files of code, without its lines from BEGIN HIDDEN to END HIDDEN. NULL on
// failure, with the line of a mark that has no partner.
const char *handout_code(Arena *arena, const Lab *lab, const char *name, Diag *diag);
