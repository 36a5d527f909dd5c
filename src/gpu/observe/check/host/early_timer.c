// missing-sync: the program reads its clock, issues a kernel, and reads the clock again with no
// wait in between. One that also uses events or queries, or that reads the clock once more after a
// synchronize, is timing the launch on purpose.
#include <string.h>

#include "gpu/observe/check/host/checks.h"
#include "gpu/observe/profile/clock_readings.h"

// Readings that lie further apart time the host's own work beside the kernel.
enum { BRIEF_NS = 200000 };

typedef struct {
  const char *name; // NULL if there is none
  bool is_kernel;
  const void *issued_by;
} TimedWork;

typedef struct TimerWatch {
  bool is_started; // the clock was read, and nothing since has shown that it times something else
  bool came_in_pairs; // the last readings between two calls were an even number
  TimedWork timed;    // issued since, and not waited for
  pthread_t issuer;
  // The clock was read with this unfinished:
  TimedWork suspect;
  ClockReadings readings;
  bool is_synchronized; // since then
  const void *paced;    // a launch in a loop that runs for a set time
} TimerWatch;

static void report(TimerWatch *watch) {
  TimedWork work = watch->suspect;
  watch->suspect.name = NULL;
  if (!work.name || channel_has_errors()) return;
  Arena arena = {0};
  Finding finding = {
      .kind = FINDING_MISSING_SYNC,
      .message = arena_format(&arena, "the host reads its timer without waiting for %s`%s`",
                              work.is_kernel ? "kernel " : "", work.name),
      .help = "call `cudaDeviceSynchronize()` before reading the timer, or time it with events",
      .kernel = work.is_kernel ? work.name : NULL,
      .notes = {"the time measured is that of queueing the work, and not of running it"},
      .note_count = 1};
  add_host_location(&finding, watch->readings.first_by, "the timer is read here");
  add_host_location(&finding, work.issued_by, "this returns at once, before its work is done");
  channel_finding(&finding);
  arena_free(&arena);
}

static void acquit(TimerWatch *watch) { *watch = (TimerWatch){.paced = watch->paced}; }

// Pairs on both sides of a launch time the host's own work, as may the last two of three readings.
static bool stops_timer(const TimerWatch *watch, ClockReadings readings) {
  if (watch->came_in_pairs && readings.count % 2 == 0) return false;
  int64_t next = readings.count == 3 ? readings.second_at : readings.last_at;
  return next - readings.first_at < BRIEF_NS;
}

static void begin_call(void *self, Call call) {
  HostChecks *checks = self;
  if (!checks->timer) checks->timer = alloc_zeroed(1, sizeof(TimerWatch));
  TimerWatch *watch = checks->timer;
  ClockReadings readings = clock_readings_take();
  if (readings.count) {
    if (watch->is_synchronized) watch->suspect.name = NULL;
    if (watch->timed.name && pthread_equal(watch->issuer, pthread_self()) &&
        stops_timer(watch, readings)) {
      watch->suspect = watch->timed;
      watch->readings = readings;
      watch->is_synchronized = false;
    }
    watch->timed.name = NULL;
    watch->is_started = true;
    watch->came_in_pairs = readings.count % 2 == 0;
  }
  if (watch->is_started && strstr(call.name, "Query")) acquit(watch);
}

// A kernel that does next to nothing is launched to time the launch, and one that touches flags may
// have told the host that it is done.
static bool is_worth_timing(const Launch *launch) {
  const KernelInfo *kernel = kernel_info(launch->kernel);
  bool has_access = false;
  for (const Site *site = kernel->sites; site < kernel->sites + kernel->site_count; site++)
    has_access |= site->access != ACCESS_NONE;
  return has_access && !kernel->may_wait &&
         dim3_volume(launch->grid) * dim3_volume(launch->block) > 1;
}

static void begin_work(void *self, const Work *work) {
  TimerWatch *watch = ((HostChecks *)self)->timer;
  if (!watch || work->is_late || work->lineage) return;
  if (watch->is_synchronized) report(watch);
  const void *caller = work->call.caller;
  if (watch->suspect.name && watch->suspect.issued_by == caller && watch->readings.count == 1) {
    watch->paced = caller;
    acquit(watch);
  }
  if (!watch->is_started || work->graph.serial || caller == watch->paced) return;
  watch->issuer = pthread_self();
  if (work->kind == WORK_LIBRARY) watch->timed = (TimedWork){work->call.name, false, caller};
  if (work->kind == WORK_KERNEL && is_worth_timing(work->launch))
    watch->timed = (TimedWork){kernel_info(work->launch->kernel)->name, true, caller};
}

static void host_waits(void *self, const HostWait *wait) {
  TimerWatch *watch = ((HostChecks *)self)->timer;
  if (!watch) return;
  // The next reading may as well start a timer for something else, as in a solver's loop.
  if (watch->timed.name) watch->is_started = false;
  watch->timed.name = NULL;
  if (strstr(wait->call.name, "Synchronize"))
    watch->is_synchronized = true;
  else if (!strstr(wait->call.name, "Async")) // which the program does not mean as a wait
    report(watch);
}

static void event_recorded(void *self, EventId event, StreamId stream, Call call) {
  (void)event, (void)stream, (void)call;
  TimerWatch *watch = ((HostChecks *)self)->timer;
  if (watch) acquit(watch);
}

static void allocated(void *self, Region *region, Call call) {
  (void)region, (void)call;
  TimerWatch *watch = ((HostChecks *)self)->timer;
  if (watch) watch->is_started = false;
}

static void process_exits(void *self, int status, uint64_t unprinted_bytes) {
  (void)status, (void)unprinted_bytes;
  TimerWatch *watch = ((HostChecks *)self)->timer;
  if (watch && watch->is_synchronized) report(watch);
}

const WorkObserver early_timer_check = {.begin_call = begin_call,
                                        .begin_work = begin_work,
                                        .host_waits = host_waits,
                                        .event_recorded = event_recorded,
                                        .allocated = allocated,
                                        .process_exits = process_exits};
