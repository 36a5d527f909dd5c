// Spares a launch that would only do again what it did before, as in a loop that times it. Each
// launch comes in before it runs, and after. docs/profiling.md says when one is replayed.
#pragma once
#include "base/map.h"
#include "channel/channel.h"
#include "gpu/context/repeat/conduct.h"
#include "gpu/context/repeat/recording.h"
#include "gpu/observe/work.h"

enum { MOST_RECORDINGS = 512 };

// A recording, and all else that is needed to trust and replay it.
typedef struct {
  Recording memory;
  FindingTape findings;
  unsigned agreements; // earlier runs that are known to have had the same result
} Take;

typedef struct {
  // Set once, and the rest zeroed:
  Changes *changes;
  const WorkObservers *observers;

  Map series; // by key
  VEC(struct LaunchSeries *) all_series;
  struct LaunchSeries *recorded[MOST_RECORDINGS]; // by Work.recording; the first is not used
  uint64_t kept_bytes;
  VEC(uint8_t) key;

  // Of the launch in progress:
  struct LaunchSeries *current;
  Conduct conduct;
  Take take;
  bool confirms; // the series' own take fitted
} RepeatedLaunches;

// After `begin_work`. Either sets `work->is_replayed`, having given memory and the findings the
// launch's effect; or else the launch must run, and then launches_end be called.
void launches_begin(RepeatedLaunches *launches, Work *work);
void launches_end(RepeatedLaunches *launches, const Work *work);

// Drops the recordings that involve a region.
void launches_lose(RepeatedLaunches *launches, const Region *region);
// For when the kernels are gone.
void launches_forget(RepeatedLaunches *launches);
