// What the warden's descendants use at this moment, from /proc and from their folders. No rlimit
// can stand in: the virtual GPU reserves terabytes of addresses, and rlimits are per process.
#pragma once
#include "tool/sandbox/warden/orders.h"

// The limit on processes or memory that they have passed, or STOP_NONE.
StopReason usage_check_processes(const Orders *orders);
// Likewise for the files under the NULL-terminated `paths`, and those that are open but unnamed.
StopReason usage_check_files(const Orders *orders, char *const *paths);
void usage_signal_all(int signal);
