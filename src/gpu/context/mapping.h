// Host memory that kernels can reach. With checks on it is mapped twice, so that the program's view
// can be protected while the virtual GPU works through its own.
#pragma once
#include "gpu/memory/memory.h"

typedef struct {
  uint8_t *address, *view; // the same if there is one mapping only
  size_t bytes;
} Mapping;

// So many freed mappings keep their addresses, so that a stale pointer faults.
enum { QUARANTINED_MAPPINGS = 256 };

typedef struct {
  AddressSpace *memory;
  bool maps_twice;
  Mapping quarantine[QUARANTINED_MAPPINGS];
  size_t oldest, end, held_bytes;
} Mapper;

// Zeroed. False if the host cannot provide it.
bool mapping_create(Mapper *mapper, Mapping *mapping, size_t bytes);
void mapping_destroy(Mapper *mapper, Mapping mapping);
// A second view of whole pages of the program's data, or `address` if there can be none.
uint8_t *mapping_add_view(Mapper *mapper, void *address, size_t bytes);
