// The profiler as the runtime sees it. The program's work comes in; modelled times go out to its
// events and clocks, and with --profile counters go to the report. Callers serialize their calls.
#pragma once
#include "channel/settings.h"
#include "gpu/observe/work.h"

typedef struct Profiler Profiler;

Profiler *profiler_create(const Settings *settings, const Device *device);
WorkObserver profiler_observer(Profiler *profiler);
// Decides anew whether the model is needed: only to profile, or if the program can time its work.
// Call it within a call of the API, whenever more of the program was loaded. Until the answer is
// yes, the other functions do nothing.
void profiler_reconsider(Profiler *profiler);

// Around each call of the API: the time between the two is the emulator's, not the program's.
void profiler_enter_runtime(Profiler *profiler);
void profiler_leave_runtime(Profiler *profiler);
// The same around work that had to queue, which may run within a call or between two.
void profiler_begin_late_work(Profiler *profiler);
void profiler_end_late_work(Profiler *profiler);
// Moves the program's clock on to when the stream's work so far is done.
void profiler_catch_up(Profiler *profiler, StreamId stream);
// Whether a card would have done the work by now. If not, the question has taken some time.
bool profiler_poll(Profiler *profiler, const HostWait *wait);

// Fills in the estimate and the profile of the launch that has just ended.
void profiler_describe_launch(Profiler *profiler, LaunchRecord *record);
// The modelled time between two recorded events. False if events keep the host's time.
bool profiler_elapsed_ms(Profiler *profiler, EventId start, EventId stop, float *ms);
