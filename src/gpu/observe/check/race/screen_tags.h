// A sweep meets the tags of its granules, and leaves new ones.
//
// Threads form *teams*, whose barriers order their members: blocks in global memory, and warps or
// their tiles in shared memory. An *id* is a tick, a team's slot and a member, from the highest
// bits down. A team takes a later tick at each barrier.
#pragma once
#include "gpu/engine/screen.h"

enum {
  TAG_KIND = 3,    // an AccessKind, or ACCESS_NONE for a mixture
  TAG_SEVERAL = 4, // threads, of which the id names one
  TAG_CLAIMED = 8, // by its team: any access by another would race with an earlier one
  TAG_ID_SHIFT = 4,
  ID_BITS = 32 - TAG_ID_SHIFT,
};

typedef struct {
  uint32_t *tags;
  unsigned granule_bits;
  uint32_t floor; // lower ids are ordered before everything. It stands for several teams itself
  uint32_t team_floor; // lower ids with this slot are those of another team
  uint32_t slot_mask, tick;
  uint32_t first_id; // of lane 0
  bool claims;       // the access is atomic only for its own team
  bool has_other_workers;
} TagVisit;

// For some of its lanes, whose teams have one tick.
Screening tags_visit(const TagVisit *visit, const Sweep *sweep, uint64_t lanes);
// For an access by no team. A store `differs` if it changes the bytes.
void tags_note(const TagVisit *visit, ByteRange range, AccessKind kind, bool differs);
