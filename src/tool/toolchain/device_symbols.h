// A file's PTX comes in, and the functions and variables that it declares go out: as a list, or as
// symbols for its host object. Through those the host's linker takes from an archive a file that
// only device code needs, and finds a device variable that another file declared `extern`.
#pragma once
#include <elf.h>

#include "base/text.h"

typedef struct {
  const char *line; // where it starts in the PTX
  const char *name;
  bool is_kernel, is_variable;
  bool is_defined, is_exported; // in this file, and for others too
  bool is_imported;             // another file must define it
} DeviceSymbol;

// Moves on to the first declaration after `symbol->line`, which begins as the PTX itself. Returns
// false at the end.
bool device_symbols_next(Arena *arena, DeviceSymbol *symbol);

// Appends to the object's symbol table and to its names. `section` is the one that holds the PTX.
void device_symbols_add(const char *ptx, uint16_t section, Text *symbols, Text *names);
