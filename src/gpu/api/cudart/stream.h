// Streams. All work that runs passes through stream_submit; capture.h takes what does not.
#pragma once
#include "gpu/api/cudart/handles.h"

typedef struct CUstream_st Stream;

// The stream that a handle stands for: null, cudaStreamLegacy and cudaStreamPerThread included.
cudaError_t stream_resolve(cudaStream_t handle, Stream **stream);

// The same, failing if a capture keeps work from it.
cudaError_t stream_resolve_for_work(cudaStream_t handle, Stream **stream);
bool stream_is_legacy(const Stream *stream);
// Whether it and the legacy stream wait for each other.
bool stream_is_blocking(const Stream *stream);
// A hidden stream, for a branch of the graphs that are launched into `stream`.
Stream *stream_branch(Stream *stream, unsigned index);

// Announces what the default stream's rules put before the stream's next step.
StreamId stream_advance(Stream *stream);

// Runs `work` at once, between the observers' two events, unless a kernel has failed. Returns
// whether it ran.
bool stream_submit(Stream *stream, Work *work, void (*run)(Work *work));

cudaError_t stream_call_host(Stream *stream, cudaHostNodeParams function);

// Destroys the streams that the program created.
void streams_reset(void);
