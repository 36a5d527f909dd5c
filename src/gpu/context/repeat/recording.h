// A launch's effect on memory: what it needs each of its regions to hold, and which bytes it then
// changes. Only those bytes are kept that it changes, or that other work writes between launches.
#pragma once
#include "base/vec.h"
#include "gpu/context/repeat/changes.h"

// Some of a region's bytes.
typedef struct {
  ByteRange range;
  uint8_t *bytes;
} Excerpt;

typedef struct {
  Region *region;
  bool is_read, is_written;
  Excerpt before; // the rest of the region must not have been written since
  Excerpt after;  // from the first byte that the launch changed to the last; inside `before`
} Imprint;

typedef struct {
  VEC(Imprint) imprints;
  ChangeTime time;   // when the memory was last as the launch leaves it
  bool found_values; // all that it both reads and writes had been written before
} Recording;

// The caller lists the regions, each with the range of `before` that other work writes to.
// These many bytes are then needed until recording_finish.
uint64_t recording_peak_bytes(const Recording *recording);
// Before the launch and after it. False if it cannot be recorded.
bool recording_start(Recording *recording);
bool recording_finish(Recording *recording);
void recording_free(Recording *recording);

uint64_t recording_bytes(const Recording *recording);
bool recording_changes_nothing(const Recording *recording);
// Whether two recordings of the same regions changed the same bytes to the same values.
bool recordings_agree(const Recording *a, const Recording *b);

// How many bytes the next two functions would compare and copy.
uint64_t recording_replay_bytes(const Recording *recording, const Changes *changes);
// Whether all its regions hold what they held before the launch.
bool recording_fits(const Recording *recording, const Changes *changes);
// It must fit.
void recording_replay(Recording *recording, Changes *changes);
