// A file that is written piece by piece, and replaces the old one only once it is whole.
#pragma once
#include <stdio.h>

#include "base/arena.h"
#include "base/diag.h"
#include "base/text.h"

typedef struct {
  const char *path, *temporary;
  FILE *stream;
  int error; // the first errno, or 0
} Draft;

// A failure here or in draft_write shows in draft_close.
Draft draft_open(Arena *arena, const char *folder, const char *name);
// Frees the text.
void draft_write(Draft *draft, Text *text);
// Whether all of it is on the disk.
bool draft_close(Draft *draft, Diag *diag);
// Puts a closed draft in place.
bool draft_publish(Draft *draft, Diag *diag);
// Removes whatever is left of it.
void draft_discard(Draft *draft);
