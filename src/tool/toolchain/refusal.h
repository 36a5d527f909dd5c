// Tells a program that needs something that the virtual GPU lacks from one that is wrong. The
// tables matter only once a build has failed, so a feature works as soon as its header exists.
#pragma once
#include <stdbool.h>

#include "base/strings.h"

// If the messages of a failed compile or link show an unsupported feature, one short diagnostic
// that names it; else NULL.
const char *refusal_from_messages(Arena *arena, const char *messages);
// The same if one of the files that were read is from a vendor's toolkit.
const char *refusal_from_headers(Arena *arena, const Strings *files);

// Whether a folder is, or is inside, the headers of a CUDA toolkit or of ROCm.
bool refusal_is_vendor_folder(Arena *arena, const char *folder);
// Whether "-lNAME" is one of the vendors' libraries, which the virtual GPU never links.
bool refusal_is_vendor_library(const char *name);

#define REFUSAL_AMD_CODE "AMD's instructions and machine code"

// The wording of a refusal. `place` may be "", and `cause` is what the user wrote.
const char *refusal_of(Arena *arena, const char *place, const char *feature, const char *cause);
