// The dynamic linker keeps a slot with the address of each import, named by a relocation. Writing
// to the slots works whichever compiler linked the program, and needs no exported symbol.
#include "gpu/observe/imports.h"

#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#include "base/alloc.h"
#include "base/pattern.h"

typedef struct {
  uintptr_t base;
  const Elf64_Dyn *dynamic;
  uintptr_t read_only_start, read_only_end; // the pages that the linker protected
  bool is_warplab;
} Object;

typedef struct {
  ImportVisitor visit;
  void *context;
  bool in_system_libraries, has_replaced;
} ImportWalk;

static void *pointer_to(uintptr_t address) { return (void *)address; }

static uintptr_t page_of(uintptr_t address) { return address & -host_page_bytes(); }

static bool holds(const struct dl_phdr_info *info, const void *address) {
  for (const Elf64_Phdr *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum; part++)
    if (part->p_type == PT_LOAD &&
        (uintptr_t)address - info->dlpi_addr - part->p_vaddr < part->p_memsz)
      return true;
  return false;
}

static Object describe(const struct dl_phdr_info *info) {
  Object object = {.base = info->dlpi_addr, .is_warplab = holds(info, (const void *)describe)};
  for (const Elf64_Phdr *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
       part++) {
    uintptr_t start = object.base + part->p_vaddr;
    if (part->p_type == PT_DYNAMIC) object.dynamic = pointer_to(start);
    if (part->p_type == PT_GNU_RELRO) {
      object.read_only_start = page_of(start);
      object.read_only_end = page_of(start + part->p_memsz);
    }
  }
  return object;
}

static uintptr_t dynamic_number(const Object *object, Elf64_Sxword tag) {
  for (const Elf64_Dyn *entry = object->dynamic; entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == tag) return entry->d_un.d_val;
  return 0;
}

// Some linkers have added the base to these addresses, and some have not.
static const void *dynamic_table(const Object *object, Elf64_Sxword tag) {
  uintptr_t address = dynamic_number(object, tag);
  return pointer_to(address && address < object->base ? address + object->base : address);
}

static bool replace(const Object *object, uintptr_t slot, AnyFunction function) {
  if (!memcmp(pointer_to(slot), &function, sizeof function)) return false;
  void *page = pointer_to(page_of(slot));
  bool is_protected = slot >= object->read_only_start && slot < object->read_only_end;
  if (is_protected && mprotect(page, host_page_bytes(), PROT_READ | PROT_WRITE) != 0) return false;
  *(AnyFunction *)pointer_to(slot) = function;
  if (is_protected) mprotect(page, host_page_bytes(), PROT_READ);
  return true;
}

static void visit_relocations(const Object *object, Elf64_Sxword table, Elf64_Sxword size,
                              ImportWalk *visit) {
  const Elf64_Rela *relocations = dynamic_table(object, table);
  const Elf64_Sym *symbols = dynamic_table(object, DT_SYMTAB);
  const char *names = dynamic_table(object, DT_STRTAB);
  if (!relocations || !symbols || !names) return;
  size_t count = dynamic_number(object, size) / sizeof *relocations;
  for (const Elf64_Rela *next = relocations; next < relocations + count; next++) {
    const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(next->r_info)];
    if (!symbol->st_name || symbol->st_shndx != SHN_UNDEF || next->r_addend) continue;
    AnyFunction function = visit->visit(names + symbol->st_name, visit->context);
    if (function) visit->has_replaced |= replace(object, object->base + next->r_offset, function);
  }
}

// Conda has a C++ library of its own.
bool is_system_library(const char *path) {
  return pattern_matches("/lib/* /lib64/* /usr/lib/* /usr/lib64/* */libstdc++.so*", path);
}

static int judge_owner(struct dl_phdr_info *info, size_t size, void *address) {
  (void)size;
  return holds(info, address) && !describe(info).is_warplab && !is_system_library(info->dlpi_name);
}

bool is_programs_own(const void *address) { return dl_iterate_phdr(judge_owner, (void *)address); }

static int visit_object(struct dl_phdr_info *info, size_t size, void *visit) {
  (void)size;
  Object object = describe(info);
  if (!object.dynamic || object.is_warplab) return 0;
  if (is_system_library(info->dlpi_name) && !((ImportWalk *)visit)->in_system_libraries) return 0;
  if (dynamic_number(&object, DT_TEXTREL)) return 0;
  visit_relocations(&object, DT_JMPREL, DT_PLTRELSZ, visit);
  visit_relocations(&object, DT_RELA, DT_RELASZ, visit);
  return 0;
}

bool imports_visit(ImportVisitor visit, void *context, bool in_system_libraries) {
  ImportWalk walk = {visit, context, in_system_libraries, false};
  dl_iterate_phdr(visit_object, &walk);
  return walk.has_replaced;
}
