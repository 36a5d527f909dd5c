// The code that was picked for judging comes in, and is kept beside its result, so that a later
// grading into the same folder can compare it without the download.
#pragma once
#include "tool/grade/pick.h"

enum { LIKENESS_KEPT_KB = 128 }; // of each student's lab

// `key` names the student's folder in results/. Forgets the code if the pick has none.
bool likeness_keep(const char *out, const char *key, const Lab *lab, const Pick *pick, Diag *diag);
// Where it is, relative to the grading's folder.
const char *likeness_kept_name(Arena *arena, const char *key, const Lab *lab);
