// Finds races: two accesses to one byte, at least one a write, that nothing orders, unless both are
// atomic or both store the same value. Accesses come in, and pairs of racing sites go out.
#pragma once
#include "gpu/observe/check/race/log.h"
#include "gpu/observe/check/race/order.h"
#include "gpu/observe/check/race/ownership.h"
#include "gpu/observe/check/race/shadow.h"

typedef struct {
  Ownership *ownership;
  const Site *sites;
  RaceLog *log;
  Shadows *shadows;
  SideTable shared_shadows;    // of its block's variables
  const uint32_t *current_era; // what `launch_era` becomes at the next barrier
  uint32_t launch_era;         // differs from launch to launch, and after each barrier of the grid
  uint32_t shared_era;         // differs after each barrier
  struct Signalled {
    const Region *region; // or NULL
    uint32_t site;
    bool may_race;
  } signalled[16];   // by site: where it last went, in a kernel with fences
  bool skips_shared; // its block's races there are not wanted
  bool is_lockstep;
  uint32_t last_sites[MAX_BLOCK_WARPS]; // of each warp's accesses, if it is
  BlockOrder order;
} Detector;

// False if the graph proves that the site has no race there.
bool race_is_possible(Ownership *ownership, uint32_t site, const Region *region);
void race_on_access(Detector *detector, const Access *access);
// Nothing that came before in shared memory can race with what follows. Also at a block's start.
static inline void race_forget_shared(Detector *detector) {
  detector->shared_era = ++detector->log->shared_eras;
}
