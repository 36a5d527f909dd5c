// Pairs of racing sites to findings: one for each set of pairs that share source lines.
#pragma once
#include "gpu/observe/check/kernel/inspection.h"
#include "gpu/observe/check/race/detector.h"

// race_events.c: the detector's state in one address space.
typedef struct RaceWatch RaceWatch;
RaceWatch *race_watch_create(AddressSpace *memory);
void race_watch_destroy(RaceWatch *watch);
// Of the kernel that is running.
const RaceFacts *race_watch_facts(const RaceWatch *watch);
// Whether its launch's shared memory was checked only in the first block, which races there.
bool race_watch_skipped_blocks(const RaceWatch *watch);

void races_report(Inspection *inspection);

// race_advice.c. A finding leads with the first: a read if there is one, else the later line.
typedef struct {
  const Site *first, *second;
} RacingSites;
const char *race_headline(Inspection *inspection, const Race *race, RacingSites sites);
const char *race_help(Inspection *inspection, const Race *race, RacingSites sites);
