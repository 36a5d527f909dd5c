// Chooses the pages on which the host's own loads and stores call a hook. Ranges are of addresses.
// Call these with pending_lock held.
#pragma once
#include "base/vec.h"
#include "gpu/observe/check/host_hooks.h"

typedef struct {
  VEC(uint32_t) contested; // slots
  _Atomic uint64_t era;    // what a hook has found out holds until this changes
} PageWatch;

// Pending work may touch a part of this page, so that protecting it is not enough, or not possible.
void watch_contest(PageWatch *watch, uint64_t address);
// No work is pending.
void watch_end_contests(PageWatch *watch);

// For as long as these bytes may be unset.
void watch_hold(PageWatch *watch, ByteRange bytes);
void watch_release(ByteRange bytes);
