// An .ini file comes in, and its sections and keys go out, each with its line.
#pragma once
#include "base/arena.h"
#include "base/diag.h"

typedef struct IniEntry {
  const char *path;
  int line;
  const char *section;
  const char *key, *value; // NULL on the line that opens the section
  struct IniEntry *next;
} IniEntry;

// After a failure `first` still leads to the entries that could be read.
bool pack_ini_read(Arena *arena, const char *path, const IniEntry **first, Diag *diag);
// Sets the message to "FILE:LINE: " and the cause, and returns false.
bool pack_ini_error(const IniEntry *entry, Diag *diag, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
