// Where the kernel's graph shows why a pointer was bad, these put that in place of the general
// advice.
#pragma once
#include "gpu/observe/check/kernel/words.h"

// For an access to host memory.
void explain_virtual_call(Inspection *inspection, const Fault *fault, Finding *finding);
// For an access through a null pointer. False if no malloc can be to blame.
bool explain_full_heap(Inspection *inspection, const Fault *fault, Finding *finding);
// An observer's `heap_full`.
void note_full_heap(void *self, const Actor *actor, uint64_t bytes);
