// Clang has no launches from kernels, and sees the runtime's calls as the host's. Its complaints of
// either come in, and what include/warplab/device_runtime.h needs to give them meaning goes out.
#pragma once
#include "tool/toolchain/repair_rules.h"

// Adds the edits for a complaint that is about a launch.
void repair_launch(const Complaint *complaint);
// Whether the compiler's messages show that the source needs that header.
bool repair_needs_device_runtime(const char *messages);
