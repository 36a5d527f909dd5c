// A name comes in, and a pack with a working lab of that name goes out, from course/templates.
#pragma once
#include "tool/course/pack.h"

// Makes the pack if `folder` is new or empty, and else adds the lab to the pack that is there.
// `kind` is that of lab.ini. Returns the lab's folder, or NULL on failure.
const char *scaffold_lab(Arena *arena, const char *folder, const char *name, const char *kind,
                         Diag *diag);
