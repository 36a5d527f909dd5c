// Stream capture: while a stream is being captured, its work becomes nodes of a graph instead of
// running. A call that is not allowed meanwhile fails, and spoils the capture.
#pragma once
#include "gpu/api/cudart/graph.h"

typedef struct {
  const Stream *stream; // NULL once it is destroyed
  GraphNodes last;      // what its next node will depend on
} CapturedStream;

typedef struct Capture {
  uint64_t id;
  CudaGraph *graph;
  bool owns_graph, is_spoiled;
  cudaStreamCaptureMode mode;
  pthread_t thread;
  const void *began_at;
  VEC(CapturedStream) members; // the first began it
} Capture;

typedef struct {
  Capture *capture; // NULL if the stream is in none
  CapturedStream *member;
} Membership;

Membership capture_find(const Stream *stream);
bool capture_includes(const Stream *stream);
// The operation was checked, and the stream is being captured.
void capture_add(const Stream *stream, NodeOperation operation);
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
cudaError_t capture_forbid_event(const Event *event, bool spoils);

// Whether it was last recorded in a capture.
bool capture_holds_event(const Event *event);
// Records the event in a stream that is being captured.
void capture_mark(const Stream *stream, const Event *event);
// The stream or the event, or both, are in a capture. This is how other streams come to join one.
cudaError_t capture_wait(const Stream *stream, const Event *event);

// For capture_calls.c.

// A capture with a stream that the legacy stream would have to wait for, if this is that one.
Capture *capture_find_implicit(const Stream *stream);
// Fails, and points to where the capture began.
cudaError_t capture_explain(const Capture *capture, cudaError_t code, const char *reason,
                            const char *help);
// The same, and spoils it. Only its first mistake is explained, since the others may follow from
// it.
cudaError_t capture_fail(Capture *capture, cudaError_t code, const char *reason, const char *help);
// `capture` may be NULL.
cudaError_t capture_check_unspoiled(const Capture *capture);
void capture_finish(Capture *capture, bool keeps_graph);

// The stream is being destroyed.
void capture_forget(const Stream *stream);
// Ends them all.
void captures_reset(void);
