// Tells the failures for which the machine is at fault, and not the source: a full disk, or a limit
// on memory or on the size of files.
#pragma once
#include "base/process.h"

// Follows the name of the compiler in a message about a shortage.
#define SHORTAGE_PHRASE " could not run: "

// Why a compiler failed, or NULL if no shortage did it. `folder` is where it wrote. A sandbox's own
// limits are no shortage, and what a compiler says inside one may be the submission's words.
const char *shortage_explain(Arena *arena, const char *messages, const ProcessResult *result,
                             const char *folder, bool is_contained);

// Whether a little can still be written in the folder, which also tests a quota.
bool shortage_spares_folder(Arena *arena, const char *folder);
