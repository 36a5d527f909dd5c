// The host waits for work, or asks whether it is done. Other threads may use the platform
// meanwhile.
#pragma once
#include "gpu/context/event.h"

// The host goes on only after this work, and learns of a fault. `id` is a stream's or an event's.
void context_wait(Context *context, HostWaitKind kind, uint32_t id);
// Whether a card would have finished the work by now. Asking takes a little time.
bool context_is_done(Context *context, HostWaitKind kind, uint32_t id);
