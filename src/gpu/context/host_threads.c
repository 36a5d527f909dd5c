#include "gpu/context/host_threads.h"

#include <linux/futex.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "gpu/engine/schedule/pool.h"

// A fault must still be delivered, since the checks protect pages.
bool host_thread_start(void *(*function)(void *), void *argument) {
  static const int faults[] = {SIGSEGV, SIGTRAP, SIGBUS, SIGFPE, SIGILL, SIGABRT};
  sigset_t blocked, old;
  sigfillset(&blocked);
  for (size_t i = 0; i < COUNT_OF(faults); i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &old);
  pthread_t thread;
  bool has_started = pthread_create(&thread, NULL, function, argument) == 0;
  if (has_started) pthread_detach(thread);
  pthread_sigmask(SIG_SETMASK, &old, NULL);
  return has_started;
}

static char *read_about(Arena *arena, pid_t thread, const char *name) {
  char *text =
      file_read(arena, arena_format(arena, "/proc/self/task/%d/%s", thread, name), NULL, NULL);
  return text ? text : "";
}

bool host_thread_is_asleep(pid_t thread) {
  Arena arena = {0};
  bool is_asleep = strstr(read_about(&arena, thread, "status"), "State:\tS");
  arena_free(&arena);
  return is_asleep;
}

// The file holds the number of the system call that the thread is in, and then its arguments.
static bool is_blocked(Arena *arena, pid_t thread, const pthread_mutex_t *lock) {
  enum { NUMBER, ADDRESS, OPERATION, VALUE, TIMEOUT, FIELDS };
  uint64_t call[FIELDS];
  char *text = read_about(arena, thread, "syscall");
  for (int i = 0; i < FIELDS; i++) call[i] = strtoull(text, &text, 0);
  return call[NUMBER] == SYS_futex && !call[TIMEOUT] &&
         call[ADDRESS] - (uintptr_t)lock >= sizeof *lock;
}

static uint64_t count_sleeps(Arena *arena, pid_t thread) {
  static const char KEY[] = "\nvoluntary_ctxt_switches:";
  const char *line = strstr(read_about(arena, thread, "status"), KEY);
  return line ? strtoull(line + strlen(KEY), NULL, 10) : 0;
}

bool host_threads_are_blocked(const ThreadIds *excused, const pthread_mutex_t *lock,
                              uint64_t *wakings) {
  Arena arena = {0};
  const char **names = folder_list(&arena, "/proc/self/task", NULL);
  bool are_blocked = names;
  *wakings = 0;
  for (; are_blocked && *names; names++) {
    pid_t thread = (pid_t)strtol(*names, NULL, 10);
    bool is_excused = thread == gettid();
    VEC_FOR_EACH (each, excused) is_excused |= *each == thread;
    if (is_excused || strstr(read_about(&arena, thread, "status"), POOL_THREAD_NAME)) continue;
    are_blocked = is_blocked(&arena, thread, lock);
    *wakings += count_sleeps(&arena, thread);
  }
  arena_free(&arena);
  return are_blocked;
}
