// A lab's files come in on their way to students, in a handout or a workspace. They go out without
// what is hidden, or are refused for what they would give away.
#pragma once
#include "tool/course/files.h"

// It fails on a faulty mark, an editor's backup, a copy of a solution, and a file or case that
// seems meant to be hidden. `files` are in that dialect.
bool leaks_screen(Arena *arena, const Lab *lab, Dialect dialect, Files *files, Diag *diag);
