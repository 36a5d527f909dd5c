// A folder for a lab of `kind = make` comes in, and a copy that make has built goes out.
#pragma once
#include "tool/course/attempt.h"

// Begins the last line of a build's messages if make succeeded, and what it left is at fault.
#define MAKE_LEFT "make left "

// The copy is in the build's temporary folder. `executable` is the lab's program, which need not
// exist if every case has a target of its own.
Build make_build(Arena *arena, const Attempt *attempt);
const char *make_folder(Arena *arena, const Build *build);
// Sets the arguments and the environment. `target` may be NULL.
void make_command(Arena *arena, const Lab *lab, const char *target, ProcessSpec *process);
