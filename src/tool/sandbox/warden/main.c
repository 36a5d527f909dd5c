// Runs one command, stops it at a limit, and ends all that it started. Under bubblewrap it is
// process 1, which the command can neither signal nor trace. orders.h has its command line.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/file.h"
#include "tool/sandbox/warden/confine.h"
#include "tool/sandbox/warden/usage.h"

// Memory fills at a few megabytes a millisecond, and a disk more slowly.
enum { TICK_MS = 20, TICKS_PER_FILE_CHECK = 5 };
static const double GRACE_SECONDS = 1.0;

typedef struct {
  Orders orders;
  char **paths, **command;
  sigset_t signals; // blocked, and waited for
  pid_t pid;        // 0 once the command has ended
  Outcome outcome;
} WardenWatch;

// The grader may itself have been handed open files.
static void pass_on_no_descriptors(void) {
  Arena arena = {0};
  for (const char **name = folder_list(&arena, "/proc/self/fd", NULL); name && *name; name++) {
    int descriptor = (int)strtol(*name, NULL, 10);
    if (descriptor > STDERR_FILENO) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  }
  arena_free(&arena);
}

// Returns 0, or the errno that kept the command from starting.
static int start(WardenWatch *watch) {
  int ends[2], error = 0;
  if (pipe2(ends, O_CLOEXEC) != 0 || (watch->pid = fork()) < 0) return errno;
  if (watch->pid == 0) {
    sigprocmask(SIG_UNBLOCK, &watch->signals, NULL);
    prctl(PR_SET_DUMPABLE, 1); // or its files in /proc would not be its own
    if (confine(&watch->orders)) execvp(watch->command[0], watch->command);
    error = errno;
    _exit(write(ends[1], &error, sizeof error) < 0 ? 126 : 127);
  }
  close(ends[1]);
  return read(ends[0], &error, sizeof error) > 0 ? error : 0;
}

// Returns whether any child is left.
static bool reap(WardenWatch *watch) {
  int status = 0;
  pid_t ended;
  while ((ended = waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
    if (ended != watch->pid) continue;
    watch->outcome.wait_status = status;
    watch->pid = 0;
  }
  return ended == 0;
}

// Returns whether the grader asked for an end.
static bool pause_for(WardenWatch *watch, long milliseconds) {
  siginfo_t info;
  int signal =
      sigtimedwait(&watch->signals, &info, &(struct timespec){.tv_nsec = milliseconds * 1000000});
  // A sender outside the sandbox has no number in it.
  return signal > 0 && signal != SIGCHLD && (getpid() != 1 || !info.si_pid);
}

static StopReason check_usage(const WardenWatch *watch, bool with_files) {
  StopReason reason = usage_check_processes(&watch->orders);
  return reason || !with_files ? reason : usage_check_files(&watch->orders, watch->paths);
}

// Returns when the command has ended, or must be killed. At the time limit it is asked first, so
// that the virtual GPU can say where it was.
static void supervise(WardenWatch *watch) {
  double started = clock_real_seconds(), limit = watch->orders.seconds;
  StopReason *stopped = &watch->outcome.stopped;
  for (unsigned tick = 1; !pause_for(watch, TICK_MS); tick++) {
    reap(watch);
    StopReason passed = check_usage(watch, !watch->pid || tick % TICKS_PER_FILE_CHECK == 0);
    if (!*stopped) *stopped = passed;
    if (passed || !watch->pid) return;
    double late = limit > 0 ? clock_real_seconds() - started - limit : 0;
    if (late > 0 && !*stopped) {
      *stopped = STOP_TIMEOUT;
      usage_signal_all(SIGTERM);
    } else if (late > GRACE_SECONDS) {
      return;
    }
  }
}

static void end_all(WardenWatch *watch) {
  while (reap(watch)) {
    usage_signal_all(SIGKILL);
    pause_for(watch, 1);
  }
}

static bool read_arguments(WardenWatch *watch, int count, char **arguments) {
  for (int i = 2; i + 1 < count; i++) {
    if (strcmp(arguments[i], "--") != 0) continue;
    arguments[i] = NULL;
    watch->paths = arguments + 2;
    watch->command = arguments + i + 1;
    return true;
  }
  return false;
}

int main(int count, char **arguments) {
  WardenWatch watch = {0};
  int socket = read_arguments(&watch, count, arguments) ? (int)strtol(arguments[1], NULL, 10) : -1;
  if (read(socket, &watch.orders, sizeof watch.orders) != sizeof watch.orders) {
    fputs("warplab-warden is a part of `warplab grade`, and of no use by itself\n", stderr);
    return 2;
  }
  pass_on_no_descriptors();
  prctl(PR_SET_DUMPABLE, 0);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  if (getpid() != 1) prctl(PR_SET_PDEATHSIG, SIGTERM); // nothing else would end the command
  sigemptyset(&watch.signals);
  const int awaited[] = {SIGCHLD, SIGTERM, SIGINT, SIGHUP};
  for (size_t i = 0; i < COUNT_OF(awaited); i++) sigaddset(&watch.signals, awaited[i]);
  sigprocmask(SIG_BLOCK, &watch.signals, NULL);

  watch.outcome.error = start(&watch);
  if (!watch.outcome.error) supervise(&watch);
  end_all(&watch);
  return write(socket, &watch.outcome, sizeof watch.outcome) == sizeof watch.outcome ? 0 : 1;
}
