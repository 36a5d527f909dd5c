// The program's calls of the allocator come in, and a table keeps each block's exact size. It has a
// row for each power of two, so that a lookup from inside a block tries few slots, and it takes no
// lock. A block that loses its slot to another is not checked.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "channel/host_hooks.h"
#include "gpu/observe/check/host/host_objects.h"

enum { SIZE_CLASSES = 44, CLASS_SLOTS = 1 << 12, SMALLEST_BLOCK_BYTES = 16, SLOT_IN_CHANGE = 1 };

typedef struct {
  _Atomic uint64_t start, bytes;
  const void *_Atomic allocated_by;
} BlockSlot;

static struct {
  BlockSlot slots[SIZE_CLASSES][CLASS_SLOTS];
  _Atomic uint64_t used_classes;
} heap_blocks;

#define CALLER __builtin_return_address(0)
#define RELAXED memory_order_relaxed

// A block has fewer than twice 2 to the power of its class bytes.
static unsigned class_of_size(size_t bytes) {
  return (63U - (unsigned)__builtin_clzll(bytes | SMALLEST_BLOCK_BYTES)) % SIZE_CLASSES;
}

static BlockSlot *slot_for(unsigned size_class, uint64_t address) {
  return &heap_blocks.slots[size_class][(address >> size_class) % CLASS_SLOTS];
}

static void *remember(void *block, size_t bytes, const void *caller) {
  if (!block) return NULL;
  unsigned size_class = class_of_size(bytes);
  if (!(heap_blocks.used_classes >> size_class & 1))
    heap_blocks.used_classes |= UINT64_C(1) << size_class;
  BlockSlot *slot = slot_for(size_class, (uintptr_t)block);
  if (atomic_exchange(&slot->start, SLOT_IN_CHANGE) == SLOT_IN_CHANGE) return block;
  atomic_store_explicit(&slot->bytes, bytes, RELAXED);
  atomic_store_explicit(&slot->allocated_by, caller, RELAXED);
  atomic_store_explicit(&slot->start, (uintptr_t)block, memory_order_release);
  return block;
}

// NULL if it has none. Small blocks are the many, and come first.
static BlockSlot *slot_of_block(const void *block) {
  for (uint64_t left = block ? heap_blocks.used_classes : 0; left; left &= left - 1) {
    BlockSlot *slot = slot_for((unsigned)__builtin_ctzll(left), (uintptr_t)block);
    if (slot->start == (uintptr_t)block) return slot;
  }
  return NULL;
}

static void *forget(void *block) {
  BlockSlot *slot = slot_of_block(block);
  if (slot) atomic_compare_exchange_strong(&slot->start, &(uint64_t){(uintptr_t)block}, 0);
  return block;
}

// Of two that overlap one is stale, and the one with more room raises no false alarm.
bool heap_block_at(uint64_t address, HostObject *block) {
  *block = (HostObject){.kind = OBJECT_BLOCK};
  for (uint64_t left = heap_blocks.used_classes; left; left &= left - 1) {
    unsigned size_class = (unsigned)__builtin_ctzll(left);
    for (uint64_t back = 0; back < 3; back++) {
      const BlockSlot *slot = slot_for(size_class, address - (back << size_class));
      uint64_t start = slot->start, end = start + slot->bytes;
      const void *caller = slot->allocated_by;
      if (start > SLOT_IN_CHANGE && start <= address && address <= end && end > block->bytes.end &&
          slot->start == start)
        *block = (HostObject){OBJECT_BLOCK, {start, end}, .allocated_by = caller};
    }
  }
  return block->bytes.end;
}

static void *followed_malloc(size_t bytes) { return remember(malloc(bytes), bytes, CALLER); }

static void *followed_calloc(size_t count, size_t bytes) {
  return remember(calloc(count, bytes), count * bytes, CALLER);
}

static void *followed_realloc(void *block, size_t bytes) {
  return remember(realloc(forget(block), bytes), bytes, CALLER);
}

static void *followed_reallocarray(void *block, size_t count, size_t bytes) {
  return remember(reallocarray(forget(block), count, bytes), count * bytes, CALLER);
}

static void *followed_aligned_alloc(size_t alignment, size_t bytes) {
  return remember(aligned_alloc(alignment, bytes), bytes, CALLER);
}

static int followed_posix_memalign(void **block, size_t alignment, size_t bytes) {
  int error = posix_memalign(block, alignment, bytes);
  if (!error) remember(*block, bytes, CALLER);
  return error;
}

static void followed_free(void *block) { free(forget(block)); }

// The C library grows the line's block itself.
static ssize_t followed_getdelim(char **line, size_t *bytes, int end, FILE *file) {
  if (line) forget(*line);
  return getdelim(line, bytes, end, file);
}

static ssize_t followed_getline(char **line, size_t *bytes, FILE *file) {
  return followed_getdelim(line, bytes, '\n', file);
}

// The C++ library's own calls malloc, so all that is left to learn is the line.
__attribute__((weak)) void *library_new_array(size_t bytes) __asm__("_Znam");

static void *followed_new_array(size_t bytes) {
  void *block = library_new_array(bytes);
  BlockSlot *slot = slot_of_block(block);
  if (slot) atomic_store_explicit(&slot->allocated_by, CALLER, RELAXED);
  return block;
}

static AnyFunction followed_version(const char *name, void *unused) {
  (void)unused;
  static const struct {
    const char *name;
    AnyFunction function;
  } versions[] = {{"malloc", (AnyFunction)followed_malloc},
                  {"calloc", (AnyFunction)followed_calloc},
                  {"realloc", (AnyFunction)followed_realloc},
                  {"reallocarray", (AnyFunction)followed_reallocarray},
                  {"aligned_alloc", (AnyFunction)followed_aligned_alloc},
                  {"posix_memalign", (AnyFunction)followed_posix_memalign},
                  {"free", (AnyFunction)followed_free},
                  {"getline", (AnyFunction)followed_getline},
                  {"getdelim", (AnyFunction)followed_getdelim},
                  {"__getdelim", (AnyFunction)followed_getdelim}};
  for (size_t i = 0; i < COUNT_OF(versions); i++)
    if (*name == *versions[i].name && !strcmp(name, versions[i].name)) return versions[i].function;
  return library_new_array && !strcmp(name, "_Znam") ? (AnyFunction)followed_new_array : NULL;
}

void heap_blocks_follow(void) { imports_visit(followed_version, NULL, true); }

static AnyFunction note_dlopen(const char *name, void *loads_libraries) {
  *(bool *)loads_libraries |= !strcmp(name, "dlopen");
  return NULL;
}

// What warplab loads frees none of the program's blocks. A program that loaded warplab may load
// more.
bool heap_blocks_are_current(void) {
  bool loads_libraries = !dlsym(dlopen(NULL, RTLD_LAZY), HOOK_PREFIX "Main");
  imports_visit(note_dlopen, &loads_libraries, false);
  if (!loads_libraries || !imports_visit(followed_version, NULL, true)) return true;
  for (size_t i = 0; i < (size_t)SIZE_CLASSES * CLASS_SLOTS; i++) {
    BlockSlot *slot = &heap_blocks.slots[i / CLASS_SLOTS][i % CLASS_SLOTS];
    if (slot->start > SLOT_IN_CHANGE) slot->start = 0;
  }
  return false;
}
