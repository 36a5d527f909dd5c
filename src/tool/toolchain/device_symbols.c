#include "tool/toolchain/device_symbols.h"

#include <dlfcn.h>
#include <string.h>

#include "base/map.h"
#include "base/pattern.h"

static void add(Text *symbols, Text *names, Elf64_Sym symbol, const char *name) {
  symbol.st_name = (Elf64_Word)names->length;
  text_append(names, name, strlen(name) + 1);
  text_append(symbols, (const char *)&symbol, sizeof symbol);
}

DeviceSymbol device_symbol_at(const PtxModule *module, size_t index) {
  // The runtime answers these, or refuses them by name. A class may have no table for the device.
  static const char NO_FILES_OWN[] = "__* vprintf malloc free cuda[A-Z]* _ZT*";
  DeviceSymbol symbol = {0};
  PtxLinkage linkage;
  if (index < module->function_count) {
    const PtxFunction *function = symbol.function = module->functions[index];
    symbol.name = function->name;
    symbol.is_kernel = function->is_kernel && function->has_body;
    linkage = function->linkage;
  } else {
    const PtxVariable *variable = module->variables[index - module->function_count];
    symbol = (DeviceSymbol){.name = variable->name, .variable = variable};
    linkage = variable->space == PTX_SHARED ? LINK_PRIVATE : variable->linkage;
  }
  symbol.is_exported = linkage == LINK_VISIBLE || linkage == LINK_WEAK;
  symbol.is_imported = linkage == LINK_EXTERN && !pattern_matches(NO_FILES_OWN, symbol.name);
  return symbol;
}

bool device_symbols_exports_any(const PtxModule *module) {
  for (size_t i = 0; i < device_symbol_count(module); i++)
    if (device_symbol_at(module, i).is_exported) return true;
  return false;
}

// Clang keeps a device variable's twin on the host local to its file. A name such as `read` stays
// so, since it would take the place of the C library's.
static void export_variables(Arena *arena, const Map *defined, Text *symbols, Text *names) {
  for (size_t i = 0, count = symbols->length / sizeof(Elf64_Sym); i < count; i++) {
    Elf64_Sym symbol;
    memcpy(&symbol, symbols->bytes + i * sizeof symbol, sizeof symbol);
    const char *name = names->bytes + symbol.st_name;
    if (symbol.st_info != ELF64_ST_INFO(STB_LOCAL, STT_OBJECT) || !map_get_name(defined, name) ||
        dlsym(RTLD_DEFAULT, name))
      continue;
    symbol.st_info = ELF64_ST_INFO(STB_WEAK, STT_OBJECT);
    symbol.st_other = STV_HIDDEN;
    add(symbols, names, symbol, arena_format(arena, "%s", name));
  }
}

void device_symbols_add(const PtxModule *module, uint16_t section, Text *symbols, Text *names) {
  Arena arena = {0};
  Map defined = {0};
  for (size_t i = 0; i < device_symbol_count(module); i++) {
    DeviceSymbol next = device_symbol_at(module, i);
    bool is_defined = next.is_exported && !next.is_kernel;
    if (!is_defined && !next.is_imported) continue;
    if (is_defined) map_put_name(&defined, next.name, &defined);
    add(symbols, names,
        (Elf64_Sym){.st_info = is_defined ? ELF64_ST_INFO(STB_WEAK, STT_NOTYPE)
                                          : ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE),
                    .st_shndx = is_defined ? section : SHN_UNDEF},
        arena_format(&arena, "__warplab_device_%s", next.name));
  }
  export_variables(&arena, &defined, symbols, names);
  map_free(&defined);
  arena_free(&arena);
}
