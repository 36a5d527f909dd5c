// An address in the host's ordinary memory comes in, and the variable or block that holds it goes
// out. Each function is false if it knows of none.
#pragma once
#include "gpu/memory/region.h"
#include "gpu/observe/imports.h"

typedef enum { OBJECT_BLOCK, OBJECT_LOCAL, OBJECT_FRAME, OBJECT_GLOBAL } HostObjectKind;

typedef struct {
  HostObjectKind kind;
  ByteRange bytes;          // of a frame, only the end is known
  const char *symbol;       // of a variable; it may be empty
  const void *allocated_by; // of a block; it may be NULL
} HostObject;

// From now on, the blocks that malloc and `new` give out are known.
void heap_blocks_follow(void);
bool heap_block_at(uint64_t address, HostObject *block);
// False, and all blocks are forgotten, if a library that was loaded since may have freed some.
bool heap_blocks_are_current(void);

// On this thread's stack. Being sure takes microseconds, and is spared if `needed` bytes seem to
// fit.
bool local_at(uint64_t address, uint64_t needed, HostObject *local);
// In the executable, unless it is stripped. Callers take turns.
bool global_at(uint64_t address, HostObject *global);
