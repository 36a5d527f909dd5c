// The work that cannot run when it is issued. A kernel or callback that can go no further by itself
// *holds* its stream's line, and whatever must follow it queues there as a *job*. A thread of the
// backlog's own, the *tender*, keeps trying both, and gives up holders that nothing can release.
#pragma once
#include "gpu/context/host_threads.h"
#include "gpu/context/platform.h"

typedef enum {
  URGE_FOLLOWER, // work has queued: start the callbacks that were put off
  URGE_TICK,     // time has passed: resume kernels, and start the callbacks that are due
  URGE_WAITER,   // the host waits: do all that can be done
} Urge;

typedef enum { HOLDER_STILL, HOLDER_MOVED, HOLDER_DONE } HolderState;

// The first member of what holds a line. It frees itself when it is done or given up.
typedef struct Holder {
  const char
      *kernel; // its name; NULL for a callback, or a kernel that has ended before its children
  HolderState (*go_on)(struct Holder *holder, Urge urge);
  // If it is no deadlock, the process is ending. `awaited_by` is a return address, or NULL.
  void (*give_up)(struct Holder *holder, bool is_deadlock, const void *awaited_by);
} Holder;

// A stream's part of the backlog. A zeroed one is clear.
typedef struct {
  struct Stream *stream;
  Holder *holder;
  struct QueuedJob *first, *last;
  uint64_t issued, finished; // jobs, and holders that were none
  bool is_listed, runs_job;
} WorkLine;

// All that a line had been given at some time. A zeroed one stands for nothing.
typedef struct {
  const WorkLine *line;
  uint64_t count;
} Ticket;
typedef VEC(Ticket) Tickets;

typedef struct Backlog {
  VEC(WorkLine *) lines; // those that may not be clear
  ThreadIds waiters;
  const void *awaited_by;
  uint64_t changes; // how often anything was added, or moved
  bool has_tender, is_advancing, is_closed;
  pthread_cond_t has_lines;
  VEC(struct CallbackThread *) idle_threads; // callback.c
  unsigned callback_head_starts;
} Backlog;

typedef void JobFunction(struct Stream *stream, void *data);

static inline Ticket line_ticket(const WorkLine *line) { return (Ticket){line, line->issued}; }
static inline bool ticket_is_served(Ticket ticket) {
  return !ticket.line || ticket.line->finished >= ticket.count;
}
static inline bool backlog_is_empty(const Platform *platform) {
  return !platform->backlog || !platform->backlog->lines.count;
}

Backlog *backlog_of(Platform *platform);
// The job gets a copy of the data, and takes `after` over. It runs as part of the current call.
void backlog_add(Platform *platform, WorkLine *line, Tickets after, JobFunction *function,
                 const void *data, size_t bytes);
// For work that is running in the line's stream.
void backlog_hold(Platform *platform, WorkLine *line, Holder *holder);
void backlog_advance(Platform *platform, Urge urge);

// These let other threads use the platform meanwhile. In the first two the program's clocks run on,
// since it waits for the doing of those threads.
void backlog_wait(Platform *platform, const Tickets *tickets);
void backlog_nap(Platform *platform, uint64_t ns);
void backlog_give_way(Platform *platform, uint64_t ns);

// As the process ends: gives up the holders, and runs no more jobs.
void backlog_close(Platform *platform);
