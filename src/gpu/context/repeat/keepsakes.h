// Spares part of a library's call that adds to its output, and so cannot be replayed. The call
// comes in with its arrays, and memory goes out that still holds what an equal call left there.
#pragma once
#include "gpu/context/repeat/changes.h"
#include "gpu/observe/library_work.h"

typedef struct {
  uint8_t *bytes;  // NULL if there is no room
  bool is_current; // what the last equal call stored there follows from the same inputs
} Keepsake;

typedef struct {
  void *key;
  size_t key_bytes;
  uint8_t *bytes; // only once the key has come twice
  uint64_t size;
  ChangeTime stored;
} KeptResult;

// A zeroed one is empty. The newest come first.
typedef struct {
  KeptResult results[4];
} Keepsakes;

// The inputs are the arrays that the call only reads. The caller fills a keepsake that is not
// current.
Keepsake keepsakes_find(Keepsakes *kept, Changes *changes, AddressSpace *memory, const void *key,
                        size_t key_bytes, const LibraryWork *call, uint64_t size);
