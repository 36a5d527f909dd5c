// A pack comes in, and a copy for students goes out: without solutions and hidden cases.
#pragma once
#include "tool/course/files.h"

// Only what a workspace and its checks need. It fails on what leaks.h refuses.
bool handout_list(Arena *arena, const Pack *pack, Files *files, Diag *diag);
// The same for one lab, without its lab.ini and its cases' files, and with names within its folder.
bool handout_list_lab(Arena *arena, const Lab *lab, Files *files, Diag *diag);
