// The host's variables: local ones as its hooks announce them, and global ones from the table of
// symbols.
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include "base/vec.h"
#include "gpu/observe/check/host/host_objects.h"
#include "gpu/observe/check/host_hooks.h"

enum { MOST_LOCALS = 1 << 14, STACK_REACH_BYTES = 1 << 30 };

// Where one variable of the source lay last. Nothing says when it dies.
typedef struct {
  _Atomic uint64_t begin, end, time;
  const char *_Atomic name;
  const void *_Atomic noted_at;
} LocalPlace;

static struct {
  LocalPlace locals[MOST_LOCALS];
  _Atomic uint32_t local_count;
  VEC(HostObject) globals;
  ByteRange globals_hull;
  bool has_read_globals;
} host_variables;

static _Thread_local uint64_t local_time;

// Threads in one function overwrite each other's places. A mixture of two lies in no single frame.
void hook_local(uint32_t *number, uint64_t address, uint64_t bytes, const char *name,
                const void *caller) {
  uint32_t own = __atomic_load_n(number, __ATOMIC_RELAXED);
  if (!own) __atomic_store_n(number, own = ++host_variables.local_count, __ATOMIC_RELAXED);
  if (own > MOST_LOCALS) return;
  LocalPlace *place = &host_variables.locals[own - 1];
  atomic_store_explicit(&place->begin, address, memory_order_relaxed);
  atomic_store_explicit(&place->end, address + bytes, memory_order_relaxed);
  atomic_store_explicit(&place->time, ++local_time, memory_order_relaxed);
  atomic_store_explicit(&place->name, name, memory_order_relaxed);
  atomic_store_explicit(&place->noted_at, caller, memory_order_relaxed);
}

typedef struct {
  uint64_t address, end;
  uintptr_t function;
} FrameSearch;

// Each context gives the end of the frame before its own.
static _Unwind_Reason_Code find_frame(struct _Unwind_Context *context, void *argument) {
  FrameSearch *search = argument;
  if (_Unwind_GetCFA(context) > search->address) {
    search->end = _Unwind_GetCFA(context);
    return _URC_END_OF_STACK;
  }
  search->function = _Unwind_GetRegionStart(context);
  return _URC_NO_REASON;
}

// The youngest there; with a `frame`, only among its own.
static bool find_local(uint64_t address, const FrameSearch *frame, HostObject *local) {
  uint64_t latest = 0;
  for (uint32_t i = 0; i < host_variables.local_count && i < MOST_LOCALS; i++) {
    const LocalPlace *place = &host_variables.locals[i];
    ByteRange bytes = {place->begin, place->end};
    if (address < bytes.begin || address >= bytes.end || place->time <= latest) continue;
    if (frame &&
        (bytes.end > frame->end || bytes.begin < (uintptr_t)frame ||
         (uintptr_t)_Unwind_FindEnclosingFunction((void *)place->noted_at) != frame->function))
      continue;
    latest = place->time;
    *local = (HostObject){OBJECT_LOCAL, bytes, place->name, NULL};
  }
  return latest;
}

bool local_at(uint64_t address, uint64_t needed, HostObject *local) {
  FrameSearch frame = {.address = address};
  if (address - (uintptr_t)&frame > STACK_REACH_BYTES) return false;
  if (find_local(address, NULL, local) && needed <= local->bytes.end - address) return true;
  _Unwind_Backtrace(find_frame, &frame);
  if (frame.end && !find_local(address, &frame, local))
    *local = (HostObject){OBJECT_FRAME, {address, frame.end}, "", NULL};
  return frame.end;
}

static void add_globals(const char *file, const Elf64_Shdr *sections, const Elf64_Shdr *table,
                        uint64_t base) {
  const Elf64_Sym *symbols = (const Elf64_Sym *)(file + table->sh_offset);
  const char *names = file + sections[table->sh_link].sh_offset;
  for (const Elf64_Sym *each = symbols; each < symbols + table->sh_size / sizeof *each; each++) {
    if (ELF64_ST_TYPE(each->st_info) != STT_OBJECT || !each->st_size) continue;
    ByteRange bytes = {base + each->st_value, base + each->st_value + each->st_size};
    VEC_PUSH(&host_variables.globals,
             (HostObject){OBJECT_GLOBAL, bytes, names + each->st_name, NULL});
    host_variables.globals_hull = range_hull(host_variables.globals_hull, bytes);
  }
}

// The file stays mapped, for the names.
static void read_globals(void) {
  int descriptor = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  size_t bytes = (size_t)lseek(descriptor, 0, SEEK_END);
  const char *file = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (file == MAP_FAILED) return;
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
  const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + header->e_shoff);
  if (header->e_shoff + header->e_shnum * sizeof *sections > bytes) return;
  for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++)
    if (section->sh_type == SHT_SYMTAB)
      add_globals(file, sections, section, _r_debug.r_map->l_addr);
}

bool global_at(uint64_t address, HostObject *global) {
  if (!host_variables.has_read_globals) read_globals();
  host_variables.has_read_globals = true;
  *global = (HostObject){.kind = OBJECT_GLOBAL};
  if (address < host_variables.globals_hull.begin || address >= host_variables.globals_hull.end)
    return false;
  VEC_FOR_EACH (each, &host_variables.globals)
    if (each->bytes.begin <= address && address < each->bytes.end &&
        each->bytes.end > global->bytes.end)
      *global = *each;
  return global->bytes.end;
}
