// Stream capture: while a stream is being captured, its work becomes nodes of a graph instead of
// running. A call that is not allowed meanwhile fails, and spoils the capture.
#pragma once
#include "gpu/api/cudart/graph.h"

// What an event stands for when it was last recorded in a capture.
typedef struct {
  uint64_t capture; // 0 if it was not
  Nodes nodes;
} CapturePoint;

bool capture_includes(const Stream *stream);
// The operation was checked, and the stream is being captured.
void capture_add(const Stream *stream, Operation operation);
// Does nothing unless the stream is being captured. Returns `error`.
cudaError_t capture_spoil(const Stream *stream, cudaError_t error);

// Each of these fails if a capture stands in the way of the current call.

// Of any work for the stream.
cudaError_t capture_admit(const Stream *stream);
// Of a call that a graph cannot hold. `help` may be NULL.
cudaError_t capture_forbid_in(const Stream *stream, const char *help);
// Of the host's waiting for the stream.
cudaError_t capture_forbid_waiting(const Stream *stream);
// Of a call that allocates, frees or waits, which the capture's mode and the thread's may allow.
cudaError_t capture_forbid_unsafe(void);
// Of a call that no mode allows.
cudaError_t capture_forbid_anywhere(void);
// Of a call that asks for an event's state or time. `spoils` says whether that spoils its capture.
cudaError_t capture_forbid_point(const CapturePoint *point, bool spoils);

// The stream is being captured.
void capture_mark(const Stream *stream, CapturePoint *point);
// The stream or the point, or both, are in a capture. This is how other streams come to join one.
cudaError_t capture_wait(const Stream *stream, const CapturePoint *point);

// The stream is being destroyed.
void capture_forget(const Stream *stream);
// Ends them all.
void captures_reset(void);
