// Streams. All work passes through stream_submit, described well enough to be kept and run later.
#pragma once
#include "cudart/handles.h"

typedef struct CUstream_st Stream;

// The stream that a handle stands for: null, cudaStreamLegacy and cudaStreamPerThread included.
cudaError_t stream_resolve(cudaStream_t handle, Stream **stream);

// Announces what the default stream's rules put before the stream's next step.
StreamId stream_advance(Stream *stream);

// Runs `work` at once, between the observers' two events, unless a kernel has failed. Returns
// whether it ran.
bool stream_submit(Stream *stream, Work *work, void (*run)(Work *work));

// Destroys the streams that the program created.
void streams_reset(void);
