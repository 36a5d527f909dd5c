// A callback may signal the host in ways that cannot be seen, so once it has begun the host counts
// as having waited for its stream. It is therefore put off for a moment, as on a card: a thread
// that takes it for a wait goes on first, and is caught.
#include "gpu/context/callback.h"

#include <errno.h>
#include <semaphore.h>
#include <unistd.h>

#include "base/clock.h"
#include "channel/channel.h"
#include "gpu/observe/check/wording.h"

enum {
  // It is put off until the thread that issued it sleeps, or has run for so long. A program that
  // spins on its callbacks soon gets them at once.
  HEAD_START_NS = 1000000,
  MOST_HEAD_STARTS = 16,
  LONGEST_DELAY_NS = 200000000,
  PATIENCE_NS = 20000000, // a callback that takes longer steps aside
  NS_PER_SECOND = 1000000000,
};

typedef struct CallbackThread {
  sem_t asked, begun, done;
  Callback callback;
  LaunchStatus fault;
} CallbackThread;

typedef struct {
  Holder holder; // first, since the backlog hands only that back
  Stream *stream;
  Callback callback;
  Work work;
  bool is_work;           // it is not, after a fault
  CallbackThread *thread; // NULL until it has begun
  pid_t issuer;
  clockid_t issuer_clock;
  int64_t issuer_ran_ns;
  uint64_t issued_ns;
} CallbackRun;

static void take(sem_t *semaphore) {
  while (sem_wait(semaphore) != 0 && errno == EINTR) continue;
}

static void *serve(void *self) {
  CallbackThread *thread = self;
  for (;;) {
    take(&thread->asked);
    sem_post(&thread->begun);
    thread->callback.call(&thread->callback, thread->fault);
    sem_post(&thread->done);
  }
  return NULL;
}

// NULL if the system has no more.
static CallbackThread *hire(Backlog *backlog) {
  if (backlog->idle_threads.count)
    return backlog->idle_threads.items[--backlog->idle_threads.count];
  CallbackThread *thread = alloc_zeroed(1, sizeof *thread);
  sem_init(&thread->asked, 0, 0);
  sem_init(&thread->begun, 0, 0);
  sem_init(&thread->done, 0, 0);
  if (host_thread_start(serve, thread)) return thread;
  free(thread);
  return NULL;
}

static bool ends_soon(CallbackThread *thread) {
  sem_post(&thread->asked);
  take(&thread->begun);
  uint64_t until = clock_real_ns() + PATIENCE_NS;
  struct timespec deadline = {(time_t)(until / NS_PER_SECOND), (long)(until % NS_PER_SECOND)};
  return sem_clockwait(&thread->done, CLOCK_MONOTONIC, &deadline) == 0;
}

static bool is_due(const CallbackRun *run, Backlog *backlog) {
  if (!run->stream->context->platform->settings->check ||
      backlog->callback_head_starts >= MOST_HEAD_STARTS || host_thread_is_asleep(run->issuer))
    return true;
  bool is_over = clock_read_real_ns(run->issuer_clock) - run->issuer_ran_ns > HEAD_START_NS ||
                 clock_real_ns() - run->issued_ns > LONGEST_DELAY_NS;
  backlog->callback_head_starts += is_over;
  return is_over;
}

static void announce(CallbackRun *run) {
  Platform *platform = run->stream->context->platform;
  Call call = platform->call;
  GraphLaunch graph = platform->graph;
  platform->call = run->work.call;
  platform->graph = run->work.graph;
  run->is_work = stream_begin_work(run->stream, &run->work);
  platform->call = call;
  platform->graph = graph;
}

// Returns whether it has ended too.
static bool begin(CallbackRun *run) {
  Context *context = run->stream->context;
  output_flush(&context->platform->output);
  announce(run);
  if (!run->is_work && !run->callback.runs_after_fault) return true;
  if (!(run->thread = hire(context->platform->backlog))) {
    run->callback.call(&run->callback, context->fault);
    return true;
  }
  run->thread->callback = run->callback;
  run->thread->fault = context->fault;
  if (ends_soon(run->thread)) return true;
  if (run->is_work) stream_step_aside(run->stream, &run->work);
  return false;
}

static void end(CallbackRun *run) {
  if (run->is_work) stream_end_work(run->stream, &run->work);
  free(run);
}

static HolderState go_on(Holder *holder, Urge urge) {
  CallbackRun *run = (CallbackRun *)holder;
  Platform *platform = run->stream->context->platform;
  bool has_begun = run->thread;
  if (has_begun ? sem_trywait(&run->thread->done) != 0
                : urge == URGE_TICK && !is_due(run, platform->backlog))
    return has_begun ? HOLDER_STILL : HOLDER_MOVED;
  platform_begin_late_work(platform);
  if (!has_begun && urge != URGE_FOLLOWER)
    profiler_catch_up(platform->profiler, run->stream->handle.id);
  bool has_ended = has_begun || begin(run);
  if (has_ended && run->thread) VEC_PUSH(&platform->backlog->idle_threads, run->thread);
  if (has_ended) end(run);
  platform_end_late_work(platform);
  return has_ended ? HOLDER_DONE : HOLDER_MOVED;
}

static void report_deadlock(const Work *work, const void *awaited_by) {
  Finding finding = {
      .kind = FINDING_DEADLOCK,
      .message = "a callback waits for the host, and no thread of the host can go on",
      .help = "release the callback before waiting for its stream; and do not hold a "
              "lock that it takes while you wait"};
  add_host_location(&finding, work->call.caller, "this callback has begun, and is blocked");
  add_host_location(&finding, awaited_by, "the host waits here for the GPU's work");
  channel_finding(&finding);
}

// Its thread is left where it is. One that is still put off never runs, as what it uses may be
// gone.
static void give_up(Holder *holder, bool is_deadlock, const void *awaited_by) {
  CallbackRun *run = (CallbackRun *)holder;
  Context *context = run->stream->context;
  platform_begin_late_work(context->platform);
  run->work.failed = true;
  if (!run->thread) announce(run);
  if (is_deadlock) {
    report_deadlock(&run->work, awaited_by);
    context->fault = LAUNCH_DEADLOCKED;
  }
  end(run);
  platform_end_late_work(context->platform);
}

static void put_off(Stream *stream, void *data) {
  backlog_hold(stream->context->platform, &stream->line, *(Holder **)data);
}

void stream_callback(Stream *stream, Callback callback) {
  const Platform *platform = stream->context->platform;
  CallbackRun *run = alloc_zeroed(1, sizeof *run);
  *run = (CallbackRun){{NULL, go_on, give_up},
                       stream,
                       callback,
                       {WORK_CALLBACK, .call = platform->call, .graph = platform->graph},
                       .issuer = gettid(),
                       .issuer_ran_ns = clock_read_real_ns(CLOCK_THREAD_CPUTIME_ID),
                       .issued_ns = clock_real_ns()};
  pthread_getcpuclockid(pthread_self(), &run->issuer_clock);
  stream_issue(stream, put_off, &run, sizeof(CallbackRun *));
}
