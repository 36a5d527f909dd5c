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

// The name in a line such as ".extern .func (.param .b32 result) name(" or
// ".visible .global .align 4 .u32 name[8] = {".
static const char *declared_name(Arena *arena, const char *line) {
  const char *start = line, *result = strstr(line, "(.param");
  if (result && strchr(result, ')')) start = strchr(result, ')');
  const char *end = start + strcspn(start, "([=;");
  while (end > start && end[-1] == ' ') end--;
  const char *name = end;
  while (name > start && name[-1] != ' ') name--;
  return arena_string(arena, name, (size_t)(end - name));
}

// declaration = (".visible " | ".weak " | ".extern ")? (".entry" | ".func" | ".global" | ".const")
bool device_symbols_next(Arena *arena, DeviceSymbol *symbol) {
  // The runtime answers these, or refuses them by name. A class may have no table for the device.
  static const char NO_FILES_OWN[] = "__* vprintf malloc free cuda[A-Z]* _ZT*";
  for (const char *next = symbol->line; (next = strstr(next, "\n.")); next++) {
    const char *line = arena_string(arena, next + 1, strcspn(next + 1, "\n"));
    bool is_exported = pattern_matches(".visible?.* .weak?.*", line);
    bool is_extern = pattern_matches(".extern?.*", line);
    const char *kind = is_exported || is_extern ? strchr(line + 1, '.') : line;
    if (!pattern_matches(".entry* .func* .global* .const*", kind)) continue;
    const char *name = declared_name(arena, line);
    *symbol = (DeviceSymbol){.line = next + 1,
                             .name = name,
                             .is_kernel = text_starts_with(kind, ".entry") && !is_extern,
                             .is_variable = pattern_matches(".global* .const*", kind),
                             .is_defined = !is_extern,
                             .is_exported = is_exported,
                             .is_imported = is_extern && !pattern_matches(NO_FILES_OWN, name)};
    return true;
  }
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

void device_symbols_add(const char *ptx, uint16_t section, Text *symbols, Text *names) {
  Arena arena = {0};
  Map defined = {0};
  for (DeviceSymbol next = {.line = ptx}; device_symbols_next(&arena, &next);) {
    bool is_new = next.is_exported && !next.is_kernel && !map_get_name(&defined, next.name);
    if (!is_new && !next.is_imported) continue;
    if (is_new) map_put_name(&defined, next.name, &defined);
    add(symbols, names,
        (Elf64_Sym){.st_info = is_new ? ELF64_ST_INFO(STB_WEAK, STT_NOTYPE)
                                      : ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE),
                    .st_shndx = is_new ? section : SHN_UNDEF},
        arena_format(&arena, "__warplab_device_%s", next.name));
  }
  export_variables(&arena, &defined, symbols, names);
  map_free(&defined);
  arena_free(&arena);
}
