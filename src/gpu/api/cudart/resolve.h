// The handles that a program passes come in, and the streams and events that they stand for go out.
#pragma once
#include "gpu/api/cudart/runtime.h"

// Null, cudaStreamLegacy and cudaStreamPerThread included.
cudaError_t stream_resolve(cudaStream_t handle, Stream **stream);
// The same, failing if a capture keeps work from it.
cudaError_t stream_resolve_for_work(cudaStream_t handle, Stream **stream);
cudaError_t event_resolve(cudaEvent_t handle, Event **event);
