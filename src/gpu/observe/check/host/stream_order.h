// The checks on the order of work. stream_order.c keeps order.h and pending.h up to date, and calls
// these with pending_lock held.
#pragma once
#include "gpu/observe/check/host/checks.h"
#include "gpu/observe/check/host/work_wording.h"

// stream-race, between a piece of work and the pending work of other streams.
void stream_race_check(HostChecks *checks, const Touches *touches);

// The caller of the host's latest wait, if that came after the work was issued; else NULL.
const void *stream_order_wait_since(HostChecks *checks, const Issue *work);

// missing-sync
void missing_sync_note(HostChecks *checks, const Work *work, Issue issue);
void missing_sync_check_timer(HostChecks *checks, EventId event, Call call);
void missing_sync_check_exit(HostChecks *checks, int status, uint64_t unprinted_bytes);

// parent_race.c
void parent_race_check(const Work *work, const Touches *touches);
