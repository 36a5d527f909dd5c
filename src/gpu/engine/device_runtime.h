// The seam between a kernel and the runtime that it calls to launch others. The engine passes each
// thread's call on, and knows nothing of what it means.
#pragma once
#include "gpu/engine/events.h"

enum { DEVICE_CALL_ARGUMENTS = 5 };

typedef struct DeviceCall DeviceCall;
struct DeviceCall {
  Actor actor; // one lane
  uint64_t arguments[DEVICE_CALL_ARGUMENTS];
  // Reads what the thread can reach, with a value or not, as a struct's padding has none. False
  // after a fault.
  bool (*read)(const DeviceCall *call, uint64_t address, void *out, uint32_t bytes);
};

typedef struct DeviceRuntime {
  // Returns the thread's result. Calls come one at a time.
  uint64_t (*call)(struct DeviceRuntime *runtime, const DeviceCall *call);
} DeviceRuntime;
