#include "toolchain/embed.h"

#include <elf.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"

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
static EmbedResult rewrite(Arena *arena, const char *path, const char *ptx, Diag *diag) {
  size_t length, ptx_bytes = strlen(ptx) + 1;
  char *object = file_read(arena, path, &length, diag);
  if (!object) return EMBED_FAILED;
  if (length < sizeof(Elf64_Ehdr) || memcmp(object, ELFMAG, SELFMAG) != 0 ||
      object[EI_CLASS] != ELFCLASS64) {
    diag_error(diag, "clang did not make a 64-bit ELF object");
    return EMBED_FAILED;
  }
  Elf64_Shdr *section = find_section(object, PTX_SECTION);
  if (!section) return EMBED_NO_SECTION;
  section->sh_offset = align_up(length, 16);
  section->sh_size = ptx_bytes;
  size_t grown_bytes = section->sh_offset + ptx_bytes;
  char *grown = memcpy(arena_alloc(arena, grown_bytes), object, length);
  memcpy(grown + section->sh_offset, ptx, ptx_bytes);
  return file_write(path, grown, grown_bytes, diag) ? EMBED_DONE : EMBED_FAILED;
}

EmbedResult embed_ptx(const char *object_path, const char *ptx, Diag *diag) {
  Arena arena = {0};
  EmbedResult result = rewrite(&arena, object_path, ptx, diag);
  arena_free(&arena);
  return result;
}
