// What steers a kernel, by deciding its branches and addresses, and so all that is counted of it.
// Its graph comes in. What tells one launch's counts from another's goes out.
#pragma once
#include "gpu/engine/launch.h"
#include "gpu/ir/graph.h"

typedef struct {
  bool depends_on_data; // on what memory holds, or on what other threads do
  VEC(Preset) parameters;
} Steering;

Steering steering_make(const Kernel *kernel);

typedef struct {
  VEC(uint64_t) key;
  VEC(const Region *) regions; // that the steering parameters point to
} Bearing;

// Launches with one key have the same counts, unless those depend on data. They may differ in their
// regions, which then correspond in order. `bearing` is zeroed or was used before.
void bearing_take(Bearing *bearing, const Steering *steering, const Launch *launch);
