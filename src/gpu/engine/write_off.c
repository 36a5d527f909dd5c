#include "gpu/engine/write_off.h"

#include "gpu/engine/kernel.h"
#include "gpu/memory/marks.h"

bool write_off_is_possible(const Launch *launch) {
  enum { FEWEST_BLOCKS = 8 * COUNTED_BLOCKS };
  return launch->checked && dim3_volume(launch->grid) >= FEWEST_BLOCKS && !launch->is_cooperative &&
         !kernel_info(launch->kernel)->polls;
}

// What is only warned of must not hide an error.
bool write_off_concerns(const Launch *launch, const Origin *origin) {
  return !origin->variable && !origin->from_shuffle && !origin->is_blank &&
         origin->region.kind < REGION_HEAP && write_off_is_possible(launch);
}

void using_blocks_add(UsingBlocks *all, uint64_t block) {
  unsigned place = 0;
  while (place < all->count && all->blocks[place] < block) place++;
  if (place == COUNTED_BLOCKS || (place < all->count && all->blocks[place] == block)) return;
  all->count += all->count < COUNTED_BLOCKS;
  memmove(&all->blocks[place + 1], &all->blocks[place], (all->count - 1 - place) * sizeof block);
  all->blocks[place] = block;
}

void write_off_memory(const Launch *launch) {
  const Roots *roots = &launch->kernel->roots;
  LaunchConstants constants = launch_constants(launch);
  uint64_t read = 0, address;
  FOR_EACH_STEP (step, &launch->kernel->graph)
    read |= step->op == OP_STORE ? 0 : roots_of_step(roots, step);
  for (unsigned i = 0; i < roots->count; i++) {
    if (!(read >> i & 1) || !launch_constant(&constants, roots->presets[i], &address)) continue;
    Region *region = memory_nearest(launch->memory, address);
    if (!region || !region->marks || region->kind >= REGION_HEAP || region_is_host_visible(region))
      continue;
    memory_read(region->bytes, region, 0, region->size);
    marks_set_written(region, 0, region->size);
    marks_extend_prefix(region);
  }
}
