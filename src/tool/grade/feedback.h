// A verdict comes in, and goes out as JSON that a student may see, and that needs no file to show.
#pragma once
#include "tool/course/verdict.h"

// verdict_json, with "graded", "printed", the whole verdict as "text", and for each location in
// `folder` an "excerpt". No other file is read, since a #line directive can name any, and no path
// of this machine's folders is left. `folder` holds the student's files; it is NULL if none do.
json_t *feedback_json(Verdict *verdict, const char *folder);
