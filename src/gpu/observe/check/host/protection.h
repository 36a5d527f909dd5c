// Makes the host fault when it touches pinned or managed pages that pending work touches. Call
// these with pending_lock held.
#pragma once
#include <sys/mman.h>

#include "gpu/observe/check/host/pending.h"
#include "gpu/observe/check/host/watch.h"

enum { OPEN = PROT_READ | PROT_WRITE };

typedef struct {
  AddressSpace *memory;
  Pending *pending;
  PageWatch watch;
  VEC(const Region *) mapped_once; // those that may have touches
  bool device_is_admitted;
  uint64_t steps, steps_since_change;
  VEC(uint8_t) allowed; // room for protection_update
} Protection;

// Drops the touches that the host has waited for, and opens their pages.
void protection_retire(Protection *guard, WorkOrder *order);
// The pending touches changed in these bytes.
void protection_update(Protection *guard, const Region *region, ByteRange bytes);
// The region is about to go.
void protection_lift(Protection *guard, const Region *region);
// Around work: memory that is mapped only once must be open while the virtual GPU uses it.
void protection_admit_device(Protection *guard, bool admit);

// Whether this file may have protected the page.
bool protection_owns(Protection *guard, uint64_t page);
// What the host can do anywhere on the page without racing: PROT_NONE, PROT_READ or OPEN.
int protection_needed(Protection *guard, uint64_t page);
bool protection_set(Protection *guard, uint64_t page, int protection);

// Whether the host may be led through one more access to a page that must stay protected. That
// costs microseconds, so after many of them only the first few at each change of protection are
// allowed. Code with hooks (watch.h) is checked all the same.
bool protection_may_step(Protection *guard);
