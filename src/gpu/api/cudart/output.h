// What kernels print. As on a card, the text appears when the host next waits, or once the host has
// been busy for so long that a card would have finished; a program that exits before then loses it.
#pragma once
#include "gpu/engine/launch.h"

// Takes over the result's texts.
void output_collect(LaunchResult *result);
void output_flush(void);
// The same with no allocation, for a signal handler that is about to end the process.
void output_flush_dying(void);
// Flushes only what is old or large.
void output_flush_overdue(void);
// At exit. Returns how many bytes are lost.
uint64_t output_finish(void);
// By all launches so far.
uint64_t output_printed_bytes(void);
