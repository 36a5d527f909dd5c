// The touches of each recorded launch (see Work.recording), for when it is replayed.
#pragma once
#include "gpu/observe/check/host/touch.h"

typedef struct {
  bool in_all_regions; // as for touches_begin
  Touches touches;
} KeptLaunch;

// A zeroed one is empty.
typedef VEC(KeptLaunch) KeptTouches;

// Copies the touches, in place of those that had this number.
void kept_touches_put(KeptTouches *kept, uint32_t recording, const Touches *touches,
                      bool in_all_regions);
// Appends copies.
void kept_touches_get(const KeptTouches *kept, uint32_t recording, Touches *touches);
