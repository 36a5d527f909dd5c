// A lab's files come in, and go out without what their author hid from students. What was meant to
// be hidden, but is not quite marked so, is an error: a guess could give it away.
#pragma once
#include "tool/course/files.h"

// Cuts the lines from BEGIN HIDDEN to END HIDDEN, and drops the headers and data that only those
// lines or hidden cases name. It fails on a mark that is misspelled or has no partner, and cuts the
// other files all the same.
bool hidden_remove(Arena *arena, const Lab *lab, Files *files, Diag *diag);
// Whether lab.ini hides every case that it seems to mean to.
bool hidden_check_cases(Arena *arena, const Lab *lab, Diag *diag);
// Whether a name, or a folder in it, says no more than "hidden", as "Hiden_tests/1.txt" does.
bool hidden_is_named(const char *path);
