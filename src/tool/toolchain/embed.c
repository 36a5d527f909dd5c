#include "tool/toolchain/embed.h"

#include <elf.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tool/toolchain/device_symbols.h"

// The object comes from clang, a moment ago. Its bytes are aligned for any type.
static Elf64_Shdr *find_section(char *object, const char *name) {
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)object;
  Elf64_Shdr *sections = (Elf64_Shdr *)(object + header->e_shoff);
  // Numbers too large for the file's header are kept in the first section's.
  size_t count = header->e_shnum ? header->e_shnum : sections[0].sh_size;
  size_t names = header->e_shstrndx == SHN_XINDEX ? sections[0].sh_link : header->e_shstrndx;
  for (size_t i = 0; i < count; i++)
    if (!strcmp(object + sections[names].sh_offset + sections[i].sh_name, name))
      return &sections[i];
  return NULL;
}

// Code refers only to the section's start, so it can move to the end of the file and grow there.
static void move_to_end(Text *grown, const char *object, Elf64_Shdr *section, const char *bytes,
                        size_t length) {
  static const char PADDING[16];
  text_append(grown, PADDING, align_up(grown->length, sizeof PADDING) - grown->length);
  section->sh_offset = grown->length;
  section->sh_size = length;
  text_append(grown, bytes, length);
  memcpy(grown->bytes + ((const char *)section - object), section, sizeof *section);
}

// The new symbols are global, so they belong at the table's end.
static void add_symbols(Text *grown, char *object, const Elf64_Shdr *ptx_section,
                        const PtxModule *module) {
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)object;
  Elf64_Shdr *sections = (Elf64_Shdr *)(object + header->e_shoff);
  Elf64_Shdr *table = find_section(object, ".symtab");
  if (!table || !header->e_shnum) return; // with that many sections, a second table runs beside it
  Elf64_Shdr *strings = &sections[table->sh_link];
  Text symbols = {0}, names = {0};
  text_append(&symbols, object + table->sh_offset, table->sh_size);
  text_append(&names, object + strings->sh_offset, strings->sh_size);
  device_symbols_add(module, (uint16_t)(ptx_section - sections), &symbols, &names);
  move_to_end(grown, object, table, symbols.bytes, symbols.length);
  move_to_end(grown, object, strings, names.bytes, names.length);
  text_free(&symbols);
  text_free(&names);
}

static EmbedResult rewrite(Arena *arena, const char *path, const char *ptx, Diag *diag) {
  size_t length;
  char *object = file_read(arena, path, &length, diag);
  if (!object) return EMBED_FAILED;
  if (length < sizeof(Elf64_Ehdr) || memcmp(object, ELFMAG, SELFMAG) != 0 ||
      object[EI_CLASS] != ELFCLASS64) {
    diag_error(diag, "clang did not make a 64-bit ELF object");
    return EMBED_FAILED;
  }
  Elf64_Shdr *section = find_section(object, PTX_SECTION);
  // What does not parse, such as bad inline assembly, is for the runtime to explain.
  Diag ignored;
  const PtxModule *module = ptx_parse(arena, ptx, strlen(ptx), PTX_WARP_SIZE, &ignored);
  if (!section)
    return !module || device_symbols_exports_any(module) ? EMBED_NO_SECTION : EMBED_DONE;
  Text grown = {0};
  text_append(&grown, object, length);
  move_to_end(&grown, object, section, ptx, strlen(ptx) + 1);
  if (module) add_symbols(&grown, object, section, module);
  bool written = file_write(path, grown.bytes, grown.length, diag);
  text_free(&grown);
  return written ? EMBED_DONE : EMBED_FAILED;
}

EmbedResult embed_ptx(const char *object_path, const char *ptx, Diag *diag) {
  Arena arena = {0};
  EmbedResult result = rewrite(&arena, object_path, ptx, diag);
  arena_free(&arena);
  return result;
}
