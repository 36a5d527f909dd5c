// The touches of work that the host has not waited for, by region, in bounded memory. The program's
// own threads read them when they fault, so all use of them, and of order.h, is under one lock.
#pragma once
#include "gpu/observe/check/host/touch.h"

// A thread may take it more than once.
void pending_lock(void);
void pending_unlock(void);

// Oldest first; NULL if there never was any.
const Touches *pending_in(const Region *region);
// Takes the touch over.
void pending_add(Touch touch);
// Drops what the host has waited for, and tells `dropped` which bytes of which region that was.
void pending_retire(void (*dropped)(const Region *region, ByteRange hull));
void pending_forget(const Region *region);

// Calls `visit` for each region that has touches.
void pending_for_each_region(void (*visit)(const Region *region));
