// What all the devices of a host share: its address space, the observers of its work, what its
// kernels print, and the call that it is in. A program uses a card through a Context (context.h).
//
// Nothing in this folder knows an API, keeps state outside these two objects, or ends the process.
// Callers hold its lock for all use of a platform and of its contexts.
#pragma once
#include <pthread.h>

#include "channel/settings.h"
#include "gpu/context/handles.h"
#include "gpu/context/mapping.h"
#include "gpu/context/output.h"
#include "gpu/context/repeat/repeats.h"
#include "gpu/observe/check/kernel_check.h"
#include "gpu/observe/lab/audit.h"
#include "gpu/observe/lab/spread.h"
#include "gpu/observe/lab/trace.h"
#include "gpu/observe/profile/profile.h"
#include "gpu/observe/shelf.h"

// What the contexts on one card share.
typedef struct {
  uint64_t allocated_bytes;
  CardSet peers; // whose kernels may reach its memory
} CardState;

typedef struct {
  pthread_mutex_t lock; // recursive: an exit handler, or one API through another, may call in
  const Settings *settings;
  const Device *device; // what each of its devices stands for
  CardState cards[MOST_CARDS];
  unsigned context_count;
  AddressSpace *memory;
  Engine *engine;
  Mapper mapper;
  Map allocations;             // by Region
  HandleTable streams, events; // of all contexts, since work on one device can wait for another's
  uint64_t last_serial;        // of a stream
  KernelOutput output;
  uint64_t launch_count, spent_work;
  Arena lasting; // for names, which findings and freed regions go on using

  Call call;                     // the one in progress; it has no name between calls
  const struct Lineage *lineage; // while a kernel's child is issued
  GraphLaunch graph;             // the one that is running
  pthread_t last_issuer;         // wait.c: of a kernel or a copy
  bool has_new_work;
  unsigned head_starts;
  unsigned late_depth;     // how often late work has begun and not ended
  struct Backlog *backlog; // NULL until some work has had to wait
  WorkObservers observers;
  Repeats *repeats; // or NULL
  KernelChecks *kernel_checks;
  Shelf waiting_checks;
  Profiler *profiler;
  Trace *trace;
  Audit *audit;
  SpreadMeter *spread;
} Platform;

// With the observers that `settings` ask for, which must outlive it.
Platform *platform_create(const Settings *settings, const Device *device);

// Around each call of an API. Calls nest, when a callback makes one; so the first returns what the
// second takes.
Call platform_begin_call(Platform *platform, Call call);
void platform_end_call(Platform *platform, Call outer_call);
// Around work that the program issued in an earlier call, whether or not a call is in progress.
void platform_begin_late_work(Platform *platform);
void platform_end_late_work(Platform *platform);
// Once, within a call.
void platform_exit(Platform *platform, int status);

// Tells each observer that has that function.
#define NOTIFY(platform, event, ...)                                                               \
  VEC_FOR_EACH (observer, &(platform)->observers)                                                  \
  observer->event ? observer->event(observer->self, __VA_ARGS__) : (void)0
