// What a kernel may do to an allocation, given the pointers that it was launched with.
#include <string.h>

#include "gpu/engine/launch.h"
#include "gpu/engine/program.h"

static size_t count_roots(const Launch *launch, const Reach *reach, const Region *region) {
  size_t count = 0;
  for (size_t i = 0; i < reach->root_count; i++) {
    const Preset *root = &reach->roots[i];
    uint64_t address = root->bits;
    if (root->kind == PRESET_PARAMETER)
      memcpy(&address, (const char *)launch->parameters + root->bits, sizeof address);
    count += memory_nearest(launch->memory, address) == region;
  }
  return count;
}

static bool reaches(const Launch *launch, const Reach *reach, const Region *region) {
  return reach->anywhere || region->kind >= REGION_SHARED || count_roots(launch, reach, region);
}

bool launch_may_write(const Launch *launch, const Region *region) {
  return region->kind != REGION_CONSTANT && region->kind != REGION_PARAMETERS &&
         reaches(launch, &launch->kernel->writes, region);
}

// Two pointers into one allocation may make one thread's element another's.
static bool gives_each_thread_its_element(const Launch *launch, const Region *region) {
  uint64_t threads = (uint64_t)launch->grid.x * launch->block.x;
  return dim3_volume(launch->grid) == launch->grid.x &&
         dim3_volume(launch->block) == launch->block.x && threads <= INT32_MAX &&
         !reaches(launch, &launch->kernel->other_elements, region) &&
         count_roots(launch, &launch->kernel->own_elements, region) == 1;
}

bool launch_may_race_in(const Launch *launch, const Region *region) {
  return region->kind != REGION_LOCAL && launch_may_write(launch, region) &&
         reaches(launch, &launch->kernel->plain_accesses, region) &&
         !gives_each_thread_its_element(launch, region);
}
