// A function of the program's as work in a stream. It runs on a thread of its own, so that it can
// wait for the program's threads.
#pragma once
#include "gpu/context/stream.h"

typedef struct Callback {
  // The API's way to call `function`, without the platform's lock. `fault` is its context's.
  void (*call)(const struct Callback *callback, LaunchStatus fault);
  void (*function)(void);
  void *data, *handle;
  bool runs_after_fault;
} Callback;

void stream_callback(Stream *stream, Callback callback);
