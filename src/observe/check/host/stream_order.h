// The checks on the order of work. stream_order.c keeps order.h and pending.h up to date, and calls
// these with pending_lock held.
#pragma once
#include "observe/check/host/checks.h"
#include "observe/check/host/pending.h"

// stream-race, between a piece of work and the pending work of other streams.
void stream_race_check(const Touches *touches);

// Notes a wait for host_race.c's findings; returns how many there were, with NULL for none more.
uint64_t host_race_count_wait(const Call *wait);

// missing-sync
void missing_sync_note(const Work *work, Issue issue);
void missing_sync_check_timer(EventId event, Call call);
void missing_sync_check_exit(int status, uint64_t unprinted_bytes);

// "kernel `scale`" or "`cudaMemcpyAsync`".
const char *issue_phrase(Arena *arena, const Issue *issue);
// Where and into which stream the program issued it: for a node, that is its graph's launch.
const void *issue_caller(const Issue *issue);
StreamId issue_stream(const Issue *issue);
// "the default stream" or "stream 2".
const char *stream_phrase(Arena *arena, StreamId stream);
// Adds the line of the kernel that touches this byte, if it is a kernel's touch.
void add_site_location(Arena *arena, Finding *finding, const Touch *touch, uint64_t offset);
