// Stand-ins for the functions that read a clock, and for those that wait: a deadline that the
// program took from the modelled clock must be moved to the real one.
#include "gpu/observe/profile/program_clocks.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <threads.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "gpu/observe/imports.h"
#include "gpu/observe/profile/clock_readings.h"
#include "gpu/observe/profile/host_clock.h"

typedef struct timespec Timespec;

static const int64_t SECOND = 1000000000;

static const clockid_t wall_clocks[] = {
    CLOCK_MONOTONIC, CLOCK_REALTIME,        CLOCK_MONOTONIC_RAW,
    CLOCK_BOOTTIME,  CLOCK_REALTIME_COARSE, CLOCK_MONOTONIC_COARSE,
    CLOCK_TAI};
// How far each is ahead of CLOCK_MONOTONIC.
static int64_t leads[CLOCK_TAI + 1];

static bool is_wall_clock(clockid_t clock) {
  for (size_t i = 0; i < COUNT_OF(wall_clocks); i++)
    if (clock == wall_clocks[i]) return true;
  return false;
}

static Timespec to_time(int64_t ns) { return (Timespec){ns / SECOND, ns % SECOND}; }
static struct timeval to_timeval(int64_t ns) {
  return (struct timeval){ns / SECOND, ns % SECOND / 1000};
}

// For the stand-ins themselves.
#define NOTED(time) clock_readings_note(time, __builtin_return_address(0))

static int64_t system_time(void) { return host_clock_read() + leads[CLOCK_REALTIME]; }
static int64_t steady_now(void) { return NOTED(host_clock_read()); }
static int64_t system_now(void) { return NOTED(system_time()); }
static double seconds_now(void) { return (double)NOTED(host_clock_read()) / (double)SECOND; }
static clock_t model_clock(void) {
  return NOTED(host_clock_read_cpu()) / (SECOND / CLOCKS_PER_SEC);
}

static int model_clock_gettime(clockid_t clock, Timespec *out) {
  if (clock == CLOCK_PROCESS_CPUTIME_ID)
    *out = to_time(NOTED(host_clock_read_cpu()));
  else if (is_wall_clock(clock))
    *out = to_time(NOTED(host_clock_read() + leads[clock]));
  else
    return clock_gettime(clock, out);
  return 0;
}

static int model_gettimeofday(struct timeval *out, void *zone) {
  struct timeval unused;
  if (out) *out = to_timeval(NOTED(system_time()));
  return zone ? gettimeofday(&unused, zone) : 0;
}

static time_t model_time(time_t *out) {
  time_t now = system_time() / SECOND;
  if (out) *out = now;
  return now;
}

static int model_timespec_get(Timespec *out, int base) {
  if (base != TIME_UTC) return timespec_get(out, base);
  *out = to_time(NOTED(system_time()));
  return base;
}

static int model_getrusage(int who, struct rusage *usage) {
  int result = getrusage(who, usage);
  if (result != 0 || who != RUSAGE_SELF) return result;
  usage->ru_utime = to_timeval(host_clock_read_cpu());
  usage->ru_stime = to_timeval(0);
  return 0;
}

// One sleep or timed wait.
typedef struct {
  int64_t lag; // of the modelled clock behind the real one, when it began
  Timespec deadline;
} Wait;

static Wait begin_wait(void) {
  return (Wait){.lag = clock_read_real_ns(CLOCK_MONOTONIC) - host_clock_peek()};
}

// Deadlines that are malformed, or that mean "never", pass as they are.
static const Timespec *real_deadline(Wait *wait, const Timespec *deadline) {
  if (!deadline || deadline->tv_nsec < 0 || deadline->tv_nsec >= SECOND || deadline->tv_sec < 0 ||
      deadline->tv_sec > INT64_MAX / SECOND / 2)
    return deadline;
  int64_t ns = deadline->tv_sec * SECOND + deadline->tv_nsec + wait->lag;
  wait->deadline = to_time(ns > 0 ? ns : 0);
  return &wait->deadline;
}

static void end_wait(const Wait *wait, bool time_is_up) {
  if (time_is_up) host_clock_slept_until(clock_read_real_ns(CLOCK_MONOTONIC) - wait->lag);
}

#define REAL(deadline) real_deadline(&wait, deadline)
#define TIMED_OUT (result == ETIMEDOUT)
#define FAILED_TIMED_OUT (result == -1 && errno == ETIMEDOUT)

// WAIT(result's type, function, parameters, arguments, whether its time was up)
#define WAITS(WAIT)                                                                                \
  WAIT(unsigned, sleep, (unsigned n), (n), true)                                                   \
  WAIT(int, usleep, (useconds_t n), (n), true)                                                     \
  WAIT(int, nanosleep, (const Timespec *t, Timespec *left), (t, left), true)                       \
  WAIT(int, clock_nanosleep, (clockid_t c, int flags, const Timespec *t, Timespec *left),          \
       (c, flags, (flags & TIMER_ABSTIME) && is_wall_clock(c) ? REAL(t) : t, left), true)          \
  WAIT(int, pthread_cond_timedwait, (void *v, void *m, const Timespec *t), (v, m, REAL(t)),        \
       TIMED_OUT)                                                                                  \
  WAIT(int, pthread_cond_clockwait, (void *v, void *m, clockid_t c, const Timespec *t),            \
       (v, m, c, REAL(t)), TIMED_OUT)                                                              \
  WAIT(int, pthread_timedjoin_np, (pthread_t p, void **r, const Timespec *t), (p, r, REAL(t)),     \
       TIMED_OUT)                                                                                  \
  WAIT(int, cnd_timedwait, (void *v, void *m, const Timespec *t), (v, m, REAL(t)),                 \
       result == thrd_timedout)                                                                    \
  WAIT(int, mtx_timedlock, (void *m, const Timespec *t), (m, REAL(t)), result == thrd_timedout)    \
  LOCK(WAIT, pthread_mutex_timedlock, pthread_mutex_clocklock, TIMED_OUT)                          \
  LOCK(WAIT, pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock, TIMED_OUT)                    \
  LOCK(WAIT, pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock, TIMED_OUT)                    \
  LOCK(WAIT, sem_timedwait, sem_clockwait, FAILED_TIMED_OUT)
#define LOCK(WAIT, timed, clocked, time_is_up)                                                     \
  WAIT(int, timed, (void *l, const Timespec *t), (l, REAL(t)), time_is_up)                         \
  WAIT(int, clocked, (void *l, clockid_t c, const Timespec *t), (l, c, REAL(t)), time_is_up)

#define DEFINE(Result, function, parameters, arguments, time_is_up)                                \
  static Result model_##function parameters {                                                      \
    Wait wait = begin_wait();                                                                      \
    Result result = function arguments;                                                            \
    end_wait(&wait, time_is_up);                                                                   \
    return result;                                                                                 \
  }
WAITS(DEFINE)
#undef DEFINE

// C++'s semaphores call the kernel themselves.
static long model_syscall(long number, long a, long b, long c, const void *d, long e, long f) {
  if (number != SYS_futex || (b & FUTEX_CMD_MASK) != FUTEX_WAIT_BITSET)
    return syscall(number, a, b, c, d, e, f);
  Wait wait = begin_wait();
  long result = syscall(number, a, b, c, REAL(d), e, f);
  end_wait(&wait, FAILED_TIMED_OUT);
  return result;
}

// libstdc++ waits for a std::future in these two members, by the system and the steady clock.
#define FUTURE_WAIT(length, suffix)                                                                \
  "_ZNSt28__atomic_futex_unsigned_base" #length "_M_futex_wait_until" suffix                       \
  "EPjjbNSt6chrono8durationIlSt5ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE"
typedef bool (*FutureWait)(void *self, unsigned *address, unsigned value, bool timed, long s,
                           long ns);

static bool wait_for_future(const char *name, void *self, unsigned *address, unsigned value,
                            bool timed, Timespec deadline) {
  Wait wait = begin_wait();
  const Timespec *real = REAL(&deadline);
  FutureWait original = (FutureWait)dlsym(RTLD_DEFAULT, name);
  bool woken = original(self, address, value, timed, real->tv_sec, real->tv_nsec);
  end_wait(&wait, !woken);
  return woken;
}

static bool future_system(void *self, unsigned *address, unsigned value, bool timed, long s,
                          long ns) {
  return wait_for_future(FUTURE_WAIT(19, ""), self, address, value, timed, (Timespec){s, ns});
}

static bool future_steady(void *self, unsigned *address, unsigned value, bool timed, long s,
                          long ns) {
  return wait_for_future(FUTURE_WAIT(26, "_steady"), self, address, value, timed,
                         (Timespec){s, ns});
}

typedef enum { WAITS_ONLY, TIMES, TIMES_CPU } ClockUse;

static const struct {
  const char *name;
  AnyFunction function;
  ClockUse use;
} stand_ins[] = {{"clock", (AnyFunction)model_clock, TIMES_CPU},
                 {"clock_gettime", (AnyFunction)model_clock_gettime, TIMES_CPU},
                 {"getrusage", (AnyFunction)model_getrusage, TIMES_CPU},
                 {"gettimeofday", (AnyFunction)model_gettimeofday, TIMES},
                 {"time", (AnyFunction)model_time, TIMES},
                 {"timespec_get", (AnyFunction)model_timespec_get, TIMES},
                 {"omp_get_wtime", (AnyFunction)seconds_now, TIMES},
                 {"MPI_Wtime", (AnyFunction)seconds_now, TIMES},
                 {"_ZNSt6chrono3_V212steady_clock3nowEv", (AnyFunction)steady_now, TIMES},
                 {"_ZNSt6chrono3_V212system_clock3nowEv", (AnyFunction)system_now, TIMES},
                 {"cudaEventElapsedTime", NULL, TIMES},
                 {"cuEventElapsedTime", NULL, TIMES},
                 {"cuGetProcAddress_v2", NULL, TIMES},
                 {"dlsym", NULL, TIMES},
                 {"syscall", (AnyFunction)model_syscall, WAITS_ONLY},
                 {FUTURE_WAIT(19, ""), (AnyFunction)future_system, WAITS_ONLY},
                 {FUTURE_WAIT(26, "_steady"), (AnyFunction)future_steady, WAITS_ONLY},
#define ROW(Result, function, ...) {#function, (AnyFunction)model_##function, WAITS_ONLY},
                 WAITS(ROW)
#undef ROW
};

typedef struct {
  ClockUse most;
  bool replaces;
} ClockSearch;

static AnyFunction visit(const char *name, void *context) {
  ClockSearch *search = context;
  for (size_t i = 0; i < COUNT_OF(stand_ins); i++) {
    if (strcmp(name, stand_ins[i].name) != 0) continue;
    if (stand_ins[i].use > search->most) search->most = stand_ins[i].use;
    return search->replaces ? stand_ins[i].function : NULL;
  }
  return NULL;
}

// The monotonic clock is read first, so that no clock jumps back when its stand-in takes over.
static void measure_leads(void) {
  for (size_t i = 1; i < COUNT_OF(wall_clocks); i++) {
    int64_t monotonic = clock_read_real_ns(CLOCK_MONOTONIC);
    leads[wall_clocks[i]] = clock_read_real_ns(wall_clocks[i]) - monotonic;
  }
}

bool program_clocks_install(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  ClockSearch search = {0};
  imports_visit(visit, &search, false);
  if (search.most == WAITS_ONLY) return false;
  pthread_once(&once, measure_leads);
  if (search.most == TIMES_CPU) host_clock_keep_cpu_time();
  search.replaces = true;
  imports_visit(visit, &search, false);
  return true;
}

static AnyFunction note_query(const char *name, void *found) {
  static const char *const queries[] = {"cudaStreamQuery", "cudaEventQuery", "cuStreamQuery",
                                        "cuEventQuery"};
  for (size_t i = 0; i < COUNT_OF(queries); i++) *(bool *)found |= strcmp(name, queries[i]) == 0;
  return NULL;
}

bool program_polls_work(void) {
  bool found = false;
  imports_visit(note_query, &found, false);
  return found;
}
