// The touches of work that the host has not waited for, by region. The program's
// own threads read them when they fault, so all use of them, and of order.h, is under one lock.
#pragma once
#include "base/map.h"
#include "gpu/observe/check/host/touch.h"

typedef struct {
  pthread_mutex_t lock; // recursive
  Map by_region;
  VEC(struct RegionTouches *) listed; // those that may have touches
  size_t count;                       // of touches, with some that were dropped
  Epoch oldest, newest;               // roughly
  size_t credit;                      // see pending_retire
  WorkOrder *unretired;               // while it has touches that the host has waited for
} Pending;

typedef void RangeVisitor(void *context, const Region *region, ByteRange bytes);

// A thread may take it more than once.
void pending_lock(Pending *pending);
void pending_unlock(Pending *pending);

// Goes through the touches whose hulls overlap some bytes of a region, newest first.
typedef struct {
  const struct RegionTouches *entry;
  ByteRange bytes;
  size_t left, steps;
  WorkOrder *order; // by which to skip what is over, or NULL
} PendingWalk;

PendingWalk pending_walk(Pending *pending, const Region *region, ByteRange bytes);
// NULL after the last.
Touch *pending_next(PendingWalk *walk);
// Takes the touch over.
void pending_add(Pending *pending, Touch touch);
// Drops what the host has waited for, and tells `dropped` which bytes of which region that was.
// With many touches it may put that off, and walks skip them meanwhile.
void pending_retire(Pending *pending, WorkOrder *order, RangeVisitor *dropped, void *context);
void pending_forget(Pending *pending, const Region *region);

typedef struct {
  ByteRange read, written;
} PendingHulls;

// About how many touches the region has, and where they lie.
size_t pending_count(Pending *pending, const Region *region, PendingHulls *hulls);
