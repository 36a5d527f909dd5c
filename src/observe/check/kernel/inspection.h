// What the checkers gather during one launch. Events arrive from all workers and are merged by
// site; when the launch ends, each file here turns its share into findings.
#pragma once
#include <pthread.h>

#include "base/arena.h"
#include "observe/check/race/detector.h"
#include "report/channel.h"

// The earliest thread that did something at one site, and how often any did.
typedef struct {
  Actor actor;
  uint64_t count;
} Sighting;

typedef struct {
  Sighting seen;
  Fault fault; // its `region` is not valid
  bool has_region;
  Region region;
  uint64_t lowest, highest; // addresses
} FaultSighting;

typedef struct {
  Sighting seen;
  BadIndex index;
} IndexSighting;

typedef struct {
  Sighting seen; // of the use
  UseKind use;
  Origin origin;
} UseSighting;

typedef struct {
  Sighting seen;
  LaneMask mask;
} MaskSighting;

typedef struct {
  uint32_t site;
  uint64_t count;
  char conversion[16];
} PrintSighting;

typedef struct {
  VEC(Waiter) waiters;
  uint64_t count;
} WaitSighting;

typedef struct {
  const Launch *launch;
  const KernelInfo *kernel;
  const void *launched_by;
  pthread_mutex_t lock; // of the rest
  Arena arena;
  VEC(FaultSighting) faults;
  VEC(IndexSighting) indices;
  VEC(UseSighting) uses;
  VEC(MaskSighting) masks;
  VEC(PrintSighting) prints;
  WaitSighting divergence, deadlock;
  Races races;
} Inspection;

// Counts the actor's lanes. True if it is the earliest so far, and so becomes the example.
bool sighting_add(Sighting *sighting, const Actor *actor);
bool actor_is_earlier(const Actor *a, const Actor *b);

// With the lock held.
void faults_add(Inspection *inspection, const Fault *fault);
void indices_add(Inspection *inspection, const BadIndex *index);
void uses_add(Inspection *inspection, const Actor *actor, UseKind use, const Origin *origin);
void masks_add(Inspection *inspection, const Actor *actor, LaneMask mask);
void prints_add(Inspection *inspection, const Actor *actor, const char *conversion);
void waits_add(WaitSighting *sighting, const Waiter *waiters, size_t count);

void faults_report(Inspection *inspection);
void indices_report(Inspection *inspection);
void prints_report(Inspection *inspection);
void races_report(Inspection *inspection);
void uses_report(Inspection *inspection);
void waits_report(Inspection *inspection);

// Whether a store meant for the region was dropped, in this launch or an earlier one.
bool faults_dropped_store(const Inspection *inspection, const Region *region);

static inline const Site *site_at(const Inspection *inspection, uint32_t site) {
  return &inspection->kernel->sites[site];
}
