// The device's runtime: a kernel's calls come in, are checked as a card checks them, and go to its
// family as children. include/warplab/device_runtime.h is the other side.
#pragma once
#include "gpu/api/cudart/device_notes.h"

// A LaunchApi's `answer`.
uint64_t device_call_answer(Family *family, const DeviceCall *call);
