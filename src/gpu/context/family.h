// What a kernel issues: its *children*. They are noted while it runs, and run when it ends or steps
// aside, in hidden streams that stand for the kernel's own. Then the kernel's stream follows those.
#pragma once
#include "gpu/context/event.h"
#include "gpu/context/transfer.h"
#include "gpu/engine/device_runtime.h"
#include "gpu/observe/lineage.h"

typedef struct Family Family;

// What the API does for a launch and for all its descendants.
typedef struct {
  // A kernel's own failure becomes its context's fault. Only LAUNCH_INTERRUPTED and
  // LAUNCH_OUT_OF_WORK are told here, on any thread: the work is left unfinished, and no more may
  // be issued. `where` is the place of a thread that was running then.
  void (*stop)(const Launch *launch, LaunchStatus status, SourceLoc where);
  // A thread's call of the device's runtime. It comes on a worker, while another thread holds the
  // platform's lock for it.
  uint64_t (*answer)(Family *family, const DeviceCall *call);
  // The kernel has ended. This frees `notes`.
  void (*finish)(Family *family);
} LaunchApi;

typedef enum { CHILD_LAUNCH, CHILD_COPY, CHILD_FILL, CHILD_RECORD, CHILD_AWAIT } ChildKind;
// Other streams count up from 0.
#define TAIL_STREAM UINT32_MAX

typedef struct {
  ChildKind kind;
  uint32_t stream, event;
  const char *call_name;
  uint64_t block, arrival; // who issued it, and when among the others
  Lineage lineage;
  Launch *launch; // with its parameters
  WorkRange to, from;
  uint8_t value;
} ChildWork;

typedef void ChildLauncher(Stream *stream, const Launch *launch, const LaunchApi *api,
                           const Family *parent);

struct Family {
  DeviceRuntime runtime; // first, since the engine hands only that back
  const LaunchApi *api;
  void *notes; // the API's
  ChildLauncher *launcher;
  Stream *stream; // the kernel's
  const Launch *launch;
  unsigned depth; // how many grids above it are unfinished
  uint64_t serial;
  const void *launched_by; // the host's call, at the root of the family
  ParentLog log;
  VEC(ChildWork *) children;
  size_t issued, finished; // of those
  VEC(ChildWork *) tails;
  VEC(struct HiddenStream) streams;
  VEC(uint32_t) unjoined;
  VEC(Event *) events;
  struct TailLine *tail_line; // its parent's, if the kernel is a tail launch
  bool is_tail, has_ended;
};

// For a kernel that is about to run in the stream. `parent` is NULL if the host launched it.
Family *family_create(Stream *stream, Launch *launch, const LaunchApi *api, ChildLauncher *launcher,
                      const Family *parent);

// These three are for the API's `answer`.
uint32_t family_add_stream(Family *family);
uint32_t family_add_event(Family *family);
// Takes a copy, and fills in who issued it.
void family_add(Family *family, const DeviceCall *call, uint32_t place, ChildWork child);

// Runs the children so far, but for tail launches. Returns whether more have finished.
bool family_run(Family *family);
// Once the kernel has ended: runs all that is left. False while some of it waits; otherwise the
// family is gone.
bool family_finish(Family *family);
