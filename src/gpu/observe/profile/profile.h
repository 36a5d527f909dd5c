// The profiler as the runtime sees it. The program's work comes in; modelled times go out to its
// events and clocks, and with --profile counters go to the report. Call everything under the
// runtime's lock.
#pragma once
#include "channel/channel.h"
#include "device/device.h"
#include "gpu/observe/work.h"

// Decides whether the model is needed: only to profile, or if the program can time its work. Call
// it at the start, and again whenever more of the program was loaded. Until it says yes, the other
// functions do nothing.
void profile_prepare(const Device *device);

extern const WorkObserver profile_observer;

// Around each call of the API: the time between the two is the emulator's, not the program's.
void profile_enter_runtime(void);
void profile_leave_runtime(void);

// Fills in the estimate and the profile of the launch that has just ended.
void profile_describe_launch(LaunchRecord *record);
// The modelled time between two recorded events. False if events keep the host's time.
bool profile_elapsed_ms(EventId start, EventId stop, float *ms);
