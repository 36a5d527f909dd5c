#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/vec.h"

static const double GRACE_SECONDS = 1.0;
enum { STREAMS = 2, TICK_MS = 20, TICK_WITHOUT_PIDFD_MS = 1 };

typedef struct {
  const ProcessSpec *spec;
  ProcessResult *result;
  pid_t pid; // 0 once it has ended
  int exit_descriptor, streams[STREAMS];
  size_t captured_bytes;
  double started, kill_at;
  VEC(pid_t) family;
} Child;

static volatile sig_atomic_t caught_signal, caught_from_terminal;

static void on_interrupt(int signal, siginfo_t *info, void *context) {
  (void)context;
  caught_from_terminal = signal == SIGINT && info->si_code == SI_KERNEL;
  caught_signal = signal;
}

void process_catch_interrupts(void) {
  const int signals[] = {SIGINT, SIGTERM, SIGHUP};
  struct sigaction action = {.sa_sigaction = on_interrupt, .sa_flags = SA_SIGINFO}, old;
  for (size_t i = 0; i < COUNT_OF(signals); i++)
    if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN) // as under nohup
      sigaction(signals[i], &action, NULL);
}

int process_interrupt(void) { return caught_signal; }

static bool is_executable(const char *path) {
  return access(path, X_OK) == 0 && !file_is_folder(path);
}

// `list` is the value of PATH, or NULL.
static char *find_on(Arena *arena, const char *list, const char *name) {
  if (strchr(name, '/')) return is_executable(name) ? path_absolute(arena, name) : NULL;
  Strings folders = {0};
  strings_split(arena, &folders, list ? list : "/usr/bin:/bin", ":");
  for (size_t i = 0; i < folders.count; i++) {
    const char *path = path_join(arena, folders.items[i], name);
    if (is_executable(path)) return path_absolute(arena, path);
  }
  return NULL;
}

char *process_find(Arena *arena, const char *name) { return find_on(arena, getenv("PATH"), name); }

static const char *search_path(const char *const *environment) {
  while (*environment && !text_starts_with(*environment, "PATH=")) environment++;
  return *environment ? *environment + strlen("PATH=") : NULL;
}

static bool is_overridden(const char *variable, const char *const *changes) {
  size_t length = strcspn(variable, "=");
  for (; changes && *changes; changes++)
    if (strcspn(*changes, "=") == length && !strncmp(*changes, variable, length)) return true;
  return false;
}

static const char **merge_environment(Arena *arena, const char *const *changes) {
  Strings merged = {.items = ARENA_NEW(arena, const char *, 1)};
  for (char **variable = environ; *variable; variable++)
    if (!is_overridden(*variable, changes)) strings_add(arena, &merged, *variable);
  for (; changes && *changes; changes++)
    if (strchr(*changes, '=') && !is_overridden(*changes, changes + 1))
      strings_add(arena, &merged, *changes);
  return merged.items;
}

// Runs between fork and exec, so it allocates nothing. Returns only on failure.
static void become(const ProcessSpec *spec, const char *path, const char **environment,
                   const int writers[STREAMS]) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (spec->input_path) {
    setsid();
    int input = open(spec->input_path, O_RDONLY);
    if (input < 0 || dup2(input, STDIN_FILENO) < 0) return;
    if (input != STDIN_FILENO) close(input);
  }
  if (spec->output) dup2(writers[0], STDOUT_FILENO);
  if (spec->errors) dup2(writers[spec->errors == spec->output ? 0 : 1], STDERR_FILENO);
  if (spec->kept_descriptor) fcntl(spec->kept_descriptor, F_SETFD, 0);
  if (spec->folder && chdir(spec->folder) != 0) return;
  execve(path, (char *const *)spec->arguments, (char *const *)environment);
}

static void close_once(int *descriptor) {
  if (*descriptor >= 0) close(*descriptor);
  *descriptor = -1;
}

static bool open_pipe(int *reader, int *writer) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return false;
  *reader = ends[0];
  *writer = ends[1];
  return true;
}

// Returns 0, or the errno that kept the child from starting.
static int spawn(Child *child, const char *path, const char **environment) {
  const ProcessSpec *spec = child->spec;
  int writers[STREAMS] = {-1, -1}, verdict = -1, verdict_writer = -1, reason = 0;
  bool ready =
      open_pipe(&verdict, &verdict_writer) &&
      (!spec->output || open_pipe(&child->streams[0], &writers[0])) &&
      (!spec->errors || spec->errors == spec->output || open_pipe(&child->streams[1], &writers[1]));
  pid_t pid = ready ? fork() : -1;
  if (pid == 0) {
    become(spec, path, environment, writers);
    reason = errno;
    _exit(write(verdict_writer, &reason, sizeof reason) < 0 ? 126 : 127);
  }
  if (pid < 0) reason = errno;
  close_once(&verdict_writer);
  for (int i = 0; i < STREAMS; i++) close_once(&writers[i]);
  if (pid > 0 && TEMP_FAILURE_RETRY(read(verdict, &reason, sizeof reason)) > 0)
    waitpid(pid, NULL, 0);
  close_once(&verdict);
  if (!reason) child->pid = pid;
  return reason;
}

static bool start(Child *child, const ProcessSpec *spec, ProcessResult *result, Diag *diag) {
  *child =
      (Child){.spec = spec, .result = result, .streams = {-1, -1}, .started = clock_real_seconds()};
  *result = (ProcessResult){0};
  Arena arena = {0};
  const char *name = spec->arguments[0];
  const char **environment = merge_environment(&arena, spec->environment);
  const char *path = strchr(name, '/') ? path_absolute(&arena, name)
                                       : find_on(&arena, search_path(environment), name);
  int reason = path ? spawn(child, path, environment) : ENOENT;
  arena_free(&arena);
  for (int i = 0; i < STREAMS; i++) {
    if (reason) close_once(&child->streams[i]);
    if (child->streams[i] >= 0) fcntl(child->streams[i], F_SETFL, O_NONBLOCK);
  }
  result->start_error = reason;
  if (reason) return diag_error(diag, "cannot run %s: %s", name, strerror(reason));
  child->exit_descriptor = (int)syscall(SYS_pidfd_open, child->pid, 0);
  return true;
}

static bool in_family(const Child *child, pid_t pid) {
  VEC_FOR_EACH (member, &child->family) {
    if (*member == pid) return true;
  }
  return pid == child->pid;
}

// The end of "pid (name) S parent ...", from the bracket on. NULL if there is no such process.
static const char *status_fields(Arena *arena, pid_t pid) {
  const char *stat = file_read(arena, arena_format(arena, "/proc/%d/stat", pid), NULL, NULL);
  return stat ? strrchr(stat, ')') : NULL;
}

// A child that shares our terminal shares our process group, so its descendants must be looked up.
static void find_family(Child *child) {
  Arena arena = {0};
  const char **names = folder_list(&arena, "/proc", NULL);
  for (size_t known = SIZE_MAX; names && known != child->family.count;) {
    known = child->family.count;
    for (const char **name = names; *name; name++) {
      pid_t pid = (pid_t)strtol(*name, NULL, 10);
      if (pid <= 0 || in_family(child, pid)) continue;
      const char *fields = status_fields(&arena, pid);
      if (fields && in_family(child, (pid_t)strtol(fields + strlen(") S"), NULL, 10)))
        VEC_PUSH(&child->family, pid);
    }
  }
  arena_free(&arena);
}

static void ask_to_stop(Child *child, StopReason reason) {
  if (child->result->stopped) return;
  child->result->stopped = reason;
  find_family(child);
  child->kill_at = clock_real_seconds() + GRACE_SECONDS;
  bool interrupted = reason == STOP_INTERRUPT;
  if (interrupted && caught_from_terminal && !child->spec->input_path) return; // it has it too
  int signal = interrupted ? caught_signal : SIGTERM;
  kill(child->pid, signal);
  VEC_FOR_EACH (member, &child->family) {
    kill(*member, signal);
  }
}

// Reads no more than a pipe can hold, so that a flood cannot starve the time limit.
static void capture(Child *child, int stream) {
  const ProcessSpec *spec = child->spec;
  char buffer[1 << 16];
  for (int round = 0; round < 16 && child->streams[stream] >= 0; round++) {
    ssize_t got = read(child->streams[stream], buffer, sizeof buffer);
    if (got == 0) close_once(&child->streams[stream]);
    if (got <= 0) return;
    size_t kept = (size_t)got, room = spec->output_limit_bytes - child->captured_bytes;
    if (spec->output_limit_bytes && kept > room) {
      kept = room;
      ask_to_stop(child, STOP_OUTPUT_LIMIT);
    }
    text_append(stream ? spec->errors : spec->output, buffer, kept);
    child->captured_bytes += kept;
  }
}

static void finish(Child *child) {
  ProcessResult *result = child->result;
  for (int i = 0; i < STREAMS; i++) capture(child, i);
  if (child->spec->input_path) kill(-child->pid, SIGKILL);
  VEC_FOR_EACH (member, &child->family) {
    kill(*member, SIGKILL);
  }
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0));
  result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  result->status = result->signal ? 128 + result->signal : WEXITSTATUS(status);
  result->seconds = clock_real_seconds() - child->started;
  for (int i = 0; i < STREAMS; i++) close_once(&child->streams[i]);
  VEC_FREE(&child->family);
  child->pid = 0;
}

// A shell that is asked to stop ends at once, while its program may still be saying where it was.
static bool has_survivor(const Child *child) {
  VEC_FOR_EACH (member, &child->family) {
    Arena arena = {0};
    const char *fields = status_fields(&arena, *member);
    bool is_running = fields && fields[strlen(") ")] != 'Z';
    arena_free(&arena);
    if (is_running) return true;
  }
  return false;
}

static void attend(Child *child) {
  double now = clock_real_seconds(), limit = child->spec->timeout_seconds;
  for (int i = 0; i < STREAMS; i++) capture(child, i);
  if (caught_signal) ask_to_stop(child, STOP_INTERRUPT);
  siginfo_t ended = {0}; // not reaped yet, so its number cannot pass to another process
  if (waitid(P_PID, (id_t)child->pid, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid) {
    close_once(&child->exit_descriptor);
    bool survives = has_survivor(child);
    if (survives && now <= child->kill_at) return;
    child->result->was_killed |= survives;
    finish(child);
  } else if (child->result->stopped && now > child->kill_at) {
    find_family(child);
    child->result->was_killed = true;
    kill(child->pid, SIGKILL);
  } else if (limit > 0 && now - child->started > limit) {
    ask_to_stop(child, STOP_TIMEOUT);
  }
}

static void wait_for_news(const Child *child) {
  struct pollfd watched[] = {{child->exit_descriptor, POLLIN, 0},
                             {child->streams[0], POLLIN, 0},
                             {child->streams[1], POLLIN, 0}};
  poll(watched, COUNT_OF(watched), child->exit_descriptor < 0 ? TICK_WITHOUT_PIDFD_MS : TICK_MS);
}

size_t process_core_count(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

bool process_run(const ProcessSpec *spec, ProcessResult *result, Diag *diag) {
  Child child;
  if (!start(&child, spec, result, diag)) return false;
  while (child.pid) {
    wait_for_news(&child);
    attend(&child);
    if (spec->tick && child.pid && !result->stopped) spec->tick(spec->tick_context);
  }
  return true;
}

char *process_output(Arena *arena, const char *const *arguments) {
  Text text = {0};
  ProcessSpec spec = {.arguments = arguments,
                      .input_path = "/dev/null",
                      .output = &text,
                      .errors = &text,
                      .timeout_seconds = 60};
  ProcessResult result;
  Diag diag;
  bool succeeded = process_run(&spec, &result, &diag) && result.status == 0 && !result.stopped;
  char *output = text_move(arena, &text);
  return succeeded ? output : NULL;
}
