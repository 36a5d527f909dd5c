// Puts PTX into a host object that was compiled with a placeholder for it, which is what lets the
// host and device passes run side by side.
#pragma once
#include "base/diag.h"

// Clang keeps the device code, and nothing else, in a section of this name.
#define PTX_SECTION ".nv_fatbin"

typedef enum { EMBED_DONE, EMBED_NO_SECTION, EMBED_FAILED } EmbedResult;

EmbedResult embed_ptx(const char *object_path, const char *ptx, Diag *diag);
