#include "gpu/engine/roots.h"

#include "gpu/engine/kernel.h"
#include "gpu/engine/texture/fetch.h"
#include "gpu/memory/address.h"

// The handle of a texture or surface leads to its memory too.
static bool leads_to(AddressSpace *memory, uint64_t address, const Region *region) {
  // A kernel may visit thousands of pieces of its heap, and each search takes a lock.
  if (region->kind == REGION_HEAP && address < HEAP_BEGIN) return false;
  const Region *nearest = memory_nearest(memory, address);
  const Texture *texture = texture_in(nearest);
  return nearest == region ||
         (texture &&
          memory_nearest(memory, texture_data_address(texture, nearest->address)) == region);
}

uint64_t launch_roots_into(const Launch *launch, const Region *region) {
  const Roots *roots = &launch->kernel->roots;
  LaunchConstants constants = launch_constants(launch);
  uint64_t found = UNKNOWN_ROOT;
  for (unsigned i = 0; i < roots->count; i++) {
    uint64_t address;
    if (launch_constant(&constants, roots->presets[i], &address) &&
        leads_to(launch->memory, address, region))
      found |= UINT64_C(1) << i;
  }
  return found;
}

bool launch_may_write(const Launch *launch, const Region *region) {
  if (region->kind == REGION_CONSTANT || region->kind == REGION_PARAMETERS) return false;
  return region->kind >= REGION_SHARED ||
         launch->kernel->roots.written & launch_roots_into(launch, region);
}
