// Events: marks in a stream that other streams and the host wait for, and that tell the time.
#pragma once
#include "gpu/api/cudart/stream.h"

// For the runtime's own use. It outlives a reset.
cudaEvent_t event_create_private(void);
void event_destroy(cudaEvent_t event);
// Destroys those that the program created.
void events_reset(void);

cudaError_t event_check(cudaEvent_t event);
// The stream is not being captured.
void event_record(cudaEvent_t event, Stream *stream);
void event_await(cudaEvent_t event, Stream *stream);
