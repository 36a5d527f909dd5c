// A file's PTX and the symbols of its host object come in, and further symbols go out, through
// which the host's linker sees what device code defines and uses. It then takes from an archive a
// file that only device code needs, and finds a device variable that another file declared
// `extern`.
#pragma once
#include <elf.h>

#include "base/text.h"

// Appends to the object's symbol table and to its names. `section` is the one that holds the PTX.
void device_symbols_add(const char *ptx, uint16_t section, Text *symbols, Text *names);
