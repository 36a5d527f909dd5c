// What the checks on a kernel share. Each merges its events by site, and turns them into findings
// when the launch ends.
#pragma once
#include "base/map.h"
#include "base/vec.h"
#include "channel/channel.h"
#include "gpu/engine/launch.h"
#include "gpu/observe/check/race/log.h"

#define CHECK(name) extern const Observer name##_check;
#include "gpu/observe/check/kernel/checks.def"
#undef CHECK

// The earliest thread that did something at one site, and how often any did.
typedef struct {
  Actor actor;
  uint64_t count;
} Sighting;

typedef struct {
  VEC(Waiter) waiters;
  uint64_t count;
} WaitSighting;

typedef struct {
  Sighting seen;
  uint32_t frame_bytes;
  bool is_sure;
} OverflowSighting;

// The `self` of every check.
typedef struct {
  // Of the launch:
  const Launch *launch;
  const KernelInfo *kernel;
  const void *launched_by;
  Arena arena; // for the words of findings
  struct {
    VEC(struct FailureSighting) failures;
    VEC(struct MatrixSighting) matrices;
    VEC(struct FaultSighting) faults;
    VEC(struct MaskSighting) masks;
    WaitSighting divergence, deadlock;
    Races races;
    VEC(struct UseSighting) uses;
    VEC(struct PrintSighting) prints;
    OverflowSighting overflow;
    VEC(struct PlacementSighting) placements;
  } seen;
  // From launch to launch:
  Map damaged; // the regions that lost a store, by address and size
  Map glanced; // see glance.c
  struct {
    SourceLoc where; // of the last malloc that found no room in a kernel's heap
    uint64_t bytes;
  } refused;
  Map source_lines;
  struct RaceWatch *race_watch;
} Inspection;

// Counts the actor's lanes. True if it is the earliest so far, and so becomes the example.
bool sighting_add(Sighting *sighting, const Actor *actor);
bool actor_is_earlier(const Actor *a, const Actor *b);

// What one check needs to know of another's sightings.
void matrices_explain_partial_warp(Finding *finding);
bool waits_found_outsiders(const Inspection *inspection);
bool races_involve(const Inspection *inspection, SourceLoc where, const Region *region);
bool faults_overran_at(const Inspection *inspection, SourceLoc where);
void faults_forget_local_overruns(Inspection *inspection);
// Whether a store meant for the region was dropped, in this launch or an earlier one.
bool faults_dropped_store(const Inspection *inspection, const Region *region);

static inline const Site *site_at(const Inspection *inspection, uint32_t site) {
  return &inspection->kernel->sites[site];
}
