// A solution's or a vendor file's text comes in, and what its `// NEEDS:` and `// LINK:` lines ask
// for goes out. docs/check-cpp.md has the format.
#pragma once
#include "base/process.h"
#include "tool/toolchain/card.h"

typedef struct {
  uint64_t capability;      // of an NVIDIA GPU, at least: 80 for sm_80. With 0, any GPU will do
  const char *purpose;      // "for its tensor cores"
  const char *card_purpose; // why it is timed only on a real GPU, or NULL
  Strings link_flags;
} Needs;

bool needs_read(Arena *arena, const char *path, Needs *needs, Diag *diag);
// Why the file cannot run on that GPU, or NULL if it can.
const char *needs_unmet(Arena *arena, const Needs *needs, const Card *card);
