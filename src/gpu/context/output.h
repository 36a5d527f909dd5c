// What kernels print. As on a card, the text appears when the host next waits, or once the host has
// been busy for so long that a card would have finished; a program that exits before then loses it.
#pragma once
#include "gpu/engine/launch.h"

// A zeroed one is empty.
typedef struct {
  Text waiting;
  int64_t collected_ms;   // when the newest launch ended
  uint64_t printed_bytes; // by all launches so far
  uint64_t dropped_calls, admitted_calls;
} KernelOutput;

// Takes over the result's texts.
void output_collect(KernelOutput *output, LaunchResult *result);
void output_flush(KernelOutput *output);
// The same with no allocation, for a signal handler that is about to end the process.
void output_flush_dying(KernelOutput *output);
// Flushes only what is old or large.
void output_flush_overdue(KernelOutput *output);
// At exit. Returns how many bytes are lost.
uint64_t output_finish(KernelOutput *output, bool warns_of_loss);
