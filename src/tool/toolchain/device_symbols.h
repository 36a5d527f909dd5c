// A file's parsed PTX comes in, and the functions and variables that it declares go out: as a list,
// or as symbols for its host object. Through those the host's linker takes from an archive a file
// that only device code needs, and finds a device variable that another file declared `extern`.
#pragma once
#include <elf.h>

#include "base/text.h"
#include "base/vec.h"
#include "gpu/ptx/module.h"

typedef struct {
  const char *name;
  const PtxFunction *function; // one of these two
  const PtxVariable *variable;
  bool is_kernel;
  bool is_exported; // defined here, for other files too
  bool is_imported; // another file must define it
} DeviceSymbol;

static inline size_t device_symbol_count(const PtxModule *module) {
  return module->function_count + module->variable_count;
}
// The functions come first, and then the variables.
DeviceSymbol device_symbol_at(const PtxModule *module, size_t index);
bool device_symbols_exports_any(const PtxModule *module);

// Appends to the object's symbol table and to its names. `section` is the one that holds the PTX.
void device_symbols_add(const PtxModule *module, uint16_t section, Text *symbols, Text *names);

typedef VEC(const PtxModule *) PtxModules;
// Adds those that lie in a program, a library or an object. False if one does not parse.
bool device_modules_read(Arena *arena, const char *path, PtxModules *modules);
