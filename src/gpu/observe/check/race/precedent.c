#include "gpu/observe/check/race/precedent.h"

enum { FEWEST_WARPS = 64, MOST_PRECEDENTS = 4096 };

bool precedents_cover(Precedents *precedents, const Launch *launch) {
  Bearing *bearing = &precedents->bearing;
  bearing->key.count = 0;
  if (dim3_volume(launch->grid) * warps_in(launch->block) < FEWEST_WARPS) return false;
  uintptr_t kernel = (uintptr_t)kernel_info(launch->kernel);
  Steering **steering = (Steering **)map_slot(&precedents->kernels, &kernel, sizeof kernel);
  if (!*steering) {
    *steering = ARENA_NEW(&precedents->kernels.keys, Steering, 1);
    **steering = steering_make(launch->kernel);
    VEC_PUSH(&precedents->steerings, *steering);
  }
  if ((*steering)->depends_on_data) return false;
  bearing_take(bearing, *steering, launch);
  VEC_PUSH(&bearing->key, kernel);
  VEC_FOR_EACH (region, &bearing->regions) VEC_PUSH(&bearing->key, (*region)->id);
  return map_get(&precedents->clean, bearing->key.items, bearing->key.count * sizeof(uint64_t));
}

void precedents_add(Precedents *precedents) {
  const Bearing *bearing = &precedents->bearing;
  if (!bearing->key.count) return;
  if (precedents->clean.count == MOST_PRECEDENTS) map_free(&precedents->clean);
  *map_slot(&precedents->clean, bearing->key.items, bearing->key.count * sizeof(uint64_t)) =
      precedents;
}

void precedents_free(Precedents *precedents) {
  VEC_FOR_EACH (steering, &precedents->steerings) VEC_FREE(&(*steering)->parameters);
  VEC_FREE(&precedents->steerings);
  VEC_FREE(&precedents->bearing.key);
  VEC_FREE(&precedents->bearing.regions);
  map_free(&precedents->kernels);
  map_free(&precedents->clean);
}
