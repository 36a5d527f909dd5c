// The pieces in which a multiprocessor reaches its memories.
#pragma once
#include <string.h>

#include "device/sm.h"

typedef struct {
  uint32_t fetch_bytes;   // of global memory: NVIDIA's sector, or a line of AMD's first cache
  const char *fetch_name; // what a report calls that
  uint32_t banks;         // of shared memory, each 4 bytes wide
} MemoryGeometry;

// AMD's figures are from its ISA guides and whitepapers.
static inline MemoryGeometry sm_geometry(const SmLimits *sm) {
  if (!sm->is_amd) return (MemoryGeometry){32, "sector", 32};
  return (MemoryGeometry){strcmp(sm->name, "gfx90a") == 0 ? 64 : 128, "cache line",
                          strcmp(sm->name, "gfx950") == 0 ? 64 : 32};
}
