#include "gpu/context/backlog.h"

#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/clock.h"

enum {
  // A nap takes this part of the time since anything moved, or of the time that the lock was held.
  NAP_SHARE = 8,
  SHORTEST_NAP_NS = 5000,
  LONGEST_NAP_NS = 1000000,
  // A deadlock is what looks like one so many times in a row.
  LOOK_EVERY_NS = 100000000,
  CONVINCING_LOOKS = 4,
  LOOKS_BEFORE_NOTE = 100,
};

typedef struct QueuedJob {
  struct QueuedJob *next;
  Tickets after;
  JobFunction *function;
  Call call;
  GraphLaunch graph;
  const struct Lineage *lineage;
  max_align_t data[];
} QueuedJob;

Backlog *backlog_of(Platform *platform) {
  if (!platform->backlog) {
    platform->backlog = alloc_zeroed(1, sizeof(Backlog));
    pthread_cond_init(&platform->backlog->has_lines, NULL);
  }
  return platform->backlog;
}

// ---- Running ----

static bool are_served(const Tickets *tickets) {
  VEC_FOR_EACH (ticket, tickets)
    if (!ticket_is_served(*ticket)) return false;
  return true;
}

static void run_job(Platform *platform, WorkLine *line) {
  QueuedJob *job = line->first;
  line->first = job->next;
  Call call = platform->call;
  GraphLaunch graph = platform->graph;
  const struct Lineage *lineage = platform->lineage;
  platform->lineage = job->lineage;
  platform->call = job->call;
  platform->graph = job->graph;
  platform_begin_late_work(platform);
  line->runs_job = true;
  job->function(line->stream, job->data);
  line->runs_job = false;
  platform_end_late_work(platform);
  platform->call = call;
  platform->graph = graph;
  platform->lineage = lineage;
  line->finished += !line->holder;
  VEC_FREE(&job->after);
  free(job);
}

// Returns whether anything ended.
static bool advance_line(Platform *platform, WorkLine *line, Urge urge, bool tries_holder) {
  uint64_t before = line->finished;
  for (;; tries_holder = true) {
    if (line->holder) {
      HolderState state = tries_holder ? line->holder->go_on(line->holder, urge) : HOLDER_STILL;
      platform->backlog->changes += state != HOLDER_STILL;
      if (state != HOLDER_DONE) break;
      line->holder = NULL;
      line->finished++;
    }
    if (!line->first || !are_served(&line->first->after)) break;
    platform->backlog->changes++;
    run_job(platform, line);
  }
  return line->finished != before;
}

void backlog_advance(Platform *platform, Urge urge) {
  Backlog *backlog = platform->backlog;
  if (backlog_is_empty(platform) || backlog->is_closed || backlog->is_advancing) return;
  backlog->is_advancing = true;
  for (bool is_first = true, has_ended = true; has_ended; is_first = false) {
    has_ended = false;
    for (size_t i = 0; i < backlog->lines.count; i++)
      has_ended |= advance_line(platform, backlog->lines.items[i], urge, is_first);
  }
  size_t kept = 0;
  VEC_FOR_EACH (line, &backlog->lines)
    if (((*line)->is_listed = (*line)->finished < (*line)->issued))
      backlog->lines.items[kept++] = *line;
  backlog->lines.count = kept;
  backlog->is_advancing = false;
}

// ---- Napping ----

// The lock is recursive, and says when this thread holds it no more.
static void sleep_unlocked(Platform *platform, uint64_t ns) {
  unsigned depth = 0;
  while (pthread_mutex_unlock(&platform->lock) == 0) depth++;
  nanosleep(&(struct timespec){.tv_nsec = (long)ns}, NULL);
  while (depth--) pthread_mutex_lock(&platform->lock);
}

void backlog_give_way(Platform *platform, uint64_t ns) {
  Call call = platform->call;
  GraphLaunch graph = platform->graph;
  platform->call = (Call){0};
  platform->graph = (GraphLaunch){0};
  sleep_unlocked(platform, ns);
  profiler_enter_runtime(platform->profiler);
  platform->call = call;
  platform->graph = graph;
}

void backlog_nap(Platform *platform, uint64_t ns) {
  profiler_leave_runtime(platform->profiler);
  backlog_give_way(platform, ns);
}

// Returns for how long to nap then. `moved_at` is when anything last did.
static uint64_t advance_and_pace(Platform *platform, Urge urge, uint64_t *moved_at) {
  uint64_t began = clock_real_ns(), changes = platform->backlog->changes;
  backlog_advance(platform, urge);
  if (platform->backlog->changes != changes) *moved_at = began;
  uint64_t ns = SHORTEST_NAP_NS + (clock_real_ns() - *moved_at) / NAP_SHARE;
  return ns < LONGEST_NAP_NS ? ns : LONGEST_NAP_NS;
}

void backlog_wait(Platform *platform, const Tickets *tickets) {
  if (are_served(tickets)) return;
  Backlog *backlog = platform->backlog;
  VEC_PUSH(&backlog->waiters, gettid());
  backlog->awaited_by = platform->call.caller;
  backlog->changes++;
  for (uint64_t moved_at = clock_real_ns();;) {
    uint64_t ns = advance_and_pace(platform, URGE_WAITER, &moved_at);
    if (are_served(tickets) || backlog->is_closed) break;
    backlog_nap(platform, ns);
  }
  VEC_FOR_EACH (waiter, &backlog->waiters)
    if (*waiter == gettid()) *waiter = VEC_LAST(&backlog->waiters);
  if (!--backlog->waiters.count) backlog->awaited_by = NULL;
}

// ---- The tender ----

static const char *waiting_kernel(const Backlog *backlog) {
  VEC_FOR_EACH (line, &backlog->lines)
    if ((*line)->holder && (*line)->holder->kernel) return (*line)->holder->kernel;
  return NULL;
}

// A callback may be waiting for what a kernel holds up, so the kernels go first.
static void give_up(Platform *platform, bool is_deadlock) {
  Backlog *backlog = platform->backlog;
  bool spares_callbacks = is_deadlock && waiting_kernel(backlog);
  for (size_t i = 0; i < backlog->lines.count; i++) {
    WorkLine *line = backlog->lines.items[i];
    if (!line->holder || (spares_callbacks && !line->holder->kernel)) continue;
    line->holder->give_up(line->holder, is_deadlock, backlog->awaited_by);
    line->holder = NULL;
    line->finished++;
    backlog->changes++;
  }
}

typedef struct {
  uint64_t due_ns, changes, wakings;
  unsigned still_looks, blocked_looks;
  bool has_noted;
} Vigil;

// A thread that runs, or that a timer or a file will wake, may yet end the wait.
static void look_for_deadlock(Platform *platform, Vigil *vigil) {
  Backlog *backlog = platform->backlog;
  uint64_t wakings = vigil->wakings;
  bool is_still = backlog->changes == vigil->changes;
  bool is_blocked = is_still && platform->settings->check &&
                    host_threads_are_blocked(&backlog->waiters, &platform->lock, &vigil->wakings);
  vigil->changes = backlog->changes;
  vigil->still_looks = is_still ? vigil->still_looks + 1 : 0;
  vigil->blocked_looks = is_blocked && wakings == vigil->wakings ? vigil->blocked_looks + 1 : 0;
  if (vigil->blocked_looks == CONVINCING_LOOKS) give_up(platform, true);
  if (vigil->still_looks < LOOKS_BEFORE_NOTE || vigil->has_noted || !waiting_kernel(backlog))
    return;
  vigil->has_noted = true;
  fprintf(stderr,
          "warplab: `%s` has waited for the host or for another kernel for %.0f s. If it never "
          "ends, Ctrl-C shows where it is\n",
          waiting_kernel(backlog), 1e-9 * LOOKS_BEFORE_NOTE * LOOK_EVERY_NS);
}

// A thread that waits does the work itself, since the program's clocks then stand still.
static void *tend(void *self) {
  Platform *platform = self;
  Backlog *backlog = platform->backlog;
  Vigil vigil = {0};
  prctl(PR_SET_TIMERSLACK, SHORTEST_NAP_NS);
  pthread_mutex_lock(&platform->lock);
  for (uint64_t moved_at = clock_real_ns(); !backlog->is_closed;) {
    if (!backlog->lines.count) {
      pthread_cond_wait(&backlog->has_lines, &platform->lock);
      moved_at = clock_real_ns();
      continue;
    }
    uint64_t ns =
        backlog->waiters.count ? LONGEST_NAP_NS : advance_and_pace(platform, URGE_TICK, &moved_at);
    if (clock_real_ns() >= vigil.due_ns) {
      look_for_deadlock(platform, &vigil);
      vigil.due_ns = clock_real_ns() + LOOK_EVERY_NS;
    }
    sleep_unlocked(platform, ns);
  }
  pthread_mutex_unlock(&platform->lock);
  return NULL;
}

// ---- Adding ----

static void lengthen(Platform *platform, WorkLine *line) {
  Backlog *backlog = backlog_of(platform);
  line->issued++;
  backlog->changes++;
  if (line->is_listed) return;
  line->is_listed = true;
  VEC_PUSH(&backlog->lines, line);
  if (!backlog->has_tender) backlog->has_tender = host_thread_start(tend, platform);
  pthread_cond_signal(&backlog->has_lines);
}

void backlog_add(Platform *platform, WorkLine *line, Tickets after, JobFunction *function,
                 const void *data, size_t bytes) {
  QueuedJob *job = alloc_zeroed(1, sizeof *job + bytes);
  *job = (QueuedJob){NULL, after, function, platform->call, platform->graph, platform->lineage};
  if (bytes) memcpy(job->data, data, bytes);
  *(line->first ? &line->last->next : &line->first) = job;
  line->last = job;
  lengthen(platform, line);
}

void backlog_hold(Platform *platform, WorkLine *line, Holder *holder) {
  line->holder = holder;
  if (!line->runs_job) lengthen(platform, line);
}

// A kernel that the host has just released gets its chance to end.
void backlog_close(Platform *platform) {
  if (backlog_is_empty(platform)) return;
  if (waiting_kernel(platform->backlog)) backlog_advance(platform, URGE_TICK);
  platform->backlog->is_closed = true;
  give_up(platform, false);
}
