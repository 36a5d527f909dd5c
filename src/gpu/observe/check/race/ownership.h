// Proves that a launch cannot race in an allocation, so that the detector may ignore it.
#pragma once
#include <pthread.h>

#include "base/vec.h"
#include "gpu/observe/check/race/facts.h"

typedef struct {
  uint64_t roots;
  bool holds;
  bool *is_safe; // by site, or NULL
} OwnershipProof;

// Of one launch.
typedef struct {
  const Launch *launch;
  const RaceFacts *facts;
  pthread_mutex_t lock; // of the rest
  struct Forms *forms;  // NULL until they are needed
  VEC(OwnershipProof) proofs;
} Ownership;

Ownership ownership_begin(const Launch *launch, const RaceFacts *facts);
void ownership_end(Ownership *ownership);

// False only if the site cannot race in `region`, which is not in shared memory: each byte that it
// reaches is never written, or only accessed atomically, or only given one value, or reached by one
// thread. In a kernel that may be compiled, the answer is the same for all sites. Safe on any
// thread.
bool ownership_allows_race(Ownership *ownership, uint32_t site, const Region *region);
// False only if no site can race anywhere.
bool ownership_allows_any_race(Ownership *ownership);
