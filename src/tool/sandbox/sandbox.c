// A command goes in, and runs as:  bubblewrap -> the warden (src/tool/sandbox/warden) -> the
// command
#include "tool/sandbox/sandbox.h"

#include <errno.h>
#include <poll.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/pattern.h"
#include "tool/sandbox/sandbox_view.h"
#include "tool/sandbox/warden/orders.h"

static const SandboxLimits VIRTUAL_LIMITS = {
    .memory_mb = 2048, .file_mb = 256, .processes = 64, .compile_seconds = 60};
// A card runs the labs at their full sizes.
static const SandboxLimits CARD_LIMITS = {
    .memory_mb = 16384, .file_mb = 16384, .processes = 64, .compile_seconds = 120};

static const char *warden_path(Arena *arena, const Sandbox *sandbox) {
  return path_join(arena, sandbox->tools.prefix, "lib/warplab-warden");
}

enum {
  THREADS_BESIDE_WORKERS = 256,
  WARDEN_SECONDS = 10,  // past the time limit, which the warden itself keeps
  FIRST_USER = 1 << 30, // no account has such a number
  LAST_WORDS_MS = 2000,
};

const Sandbox *sandbox_with(Arena *arena, const Sandbox *sandbox, const char *const *readable,
                            const char *const *writable) {
  if (!sandbox) return NULL;
  Sandbox *wider = arena_copy(arena, sandbox, sizeof *sandbox);
  wider->readable = wider->writable = (Strings){0};
  strings_add_all(arena, &wider->readable, sandbox->readable.items);
  strings_add_all(arena, &wider->readable, readable);
  strings_add_all(arena, &wider->writable, sandbox->writable.items);
  strings_add_all(arena, &wider->writable, writable);
  return wider;
}

static bool is_passed_on(const char *name) {
  return pattern_matches("PATH LD_LIBRARY_PATH WARPLAB_CLANG WARPLAB_SIMD WARPLAB_COMPILE "
                         "WARPLAB_GPU_ARCH "
                         "CUDA_VISIBLE_DEVICES HIP_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES ROCM_PATH "
                         "NVCC_CCBIN",
                         name);
}

static const char *const *environment(Arena *arena, const ProcessSpec *spec, const char *home) {
  Strings changes = {0};
  for (char **variable = environ; *variable; variable++) {
    const char *name = arena_string(arena, *variable, strcspn(*variable, "="));
    if (!is_passed_on(name)) strings_add(arena, &changes, name);
  }
  STRINGS_ADD(arena, &changes, arena_format(arena, "HOME=%s", home),
              arena_format(arena, "TMPDIR=%s", home));
  strings_add_all(arena, &changes, spec->environment);
  return changes.items;
}

static void add_bubblewrap(Arena *arena, const Sandbox *sandbox, Strings *command) {
  STRINGS_ADD(arena, command, sandbox->bubblewrap, "--die-with-parent", "--new-session",
              "--as-pid-1", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts",
              "--hostname", "sandbox", "--cap-drop", "ALL");
  if (sandbox->kind == SANDBOX_BUBBLEWRAP) {
    STRINGS_ADD(arena, command, "--unshare-user", "--uid", "65534", "--gid", "65534");
    return;
  }
  // These are the warden's: to change the command's user, and then to measure and end it.
  for (const char *const *name = STRINGS("CAP_SETUID", "CAP_SETGID", "CAP_SETPCAP",
                                         "CAP_DAC_OVERRIDE", "CAP_SYS_PTRACE", "CAP_KILL");
       *name; name++)
    STRINGS_ADD(arena, command, "--cap-add", *name);
}

static const char *const *command_line(Arena *arena, const Sandbox *sandbox,
                                       const ProcessSpec *spec, const char *temporary, int socket) {
  Strings command = {0};
  if (sandbox->bubblewrap) {
    const char *folder =
        spec->folder ? path_absolute(arena, spec->folder) : path_resolve(arena, ".");
    add_bubblewrap(arena, sandbox, &command);
    view_add_mounts(arena, sandbox, temporary, folder ? folder : "/", &command);
  }
  // Under /tmp there may be mounts, and /dev/shm shows the same folder without them.
  STRINGS_ADD(arena, &command, warden_path(arena, sandbox), arena_format(arena, "%d", socket),
              "/dev/shm");
  if (!sandbox->bubblewrap) command.items[command.count - 1] = temporary;
  for (size_t i = 0; i < sandbox->writable.count; i++)
    strings_add(arena, &command, path_absolute(arena, sandbox->writable.items[i]));
  strings_add(arena, &command, "--");
  strings_add_all(arena, &command, spec->arguments);
  return command.items;
}

static bool send_orders(const Sandbox *sandbox, const ProcessSpec *spec, int socket) {
  Orders orders = {.memory_bytes = (uint64_t)sandbox->limits.memory_mb << 20,
                   .file_bytes = (uint64_t)sandbox->limits.file_mb << 20,
                   .processes = sandbox->limits.processes,
                   .threads = THREADS_BESIDE_WORKERS + (uint32_t)process_core_count(),
                   .seconds = spec->timeout_seconds,
                   .user = sandbox->user,
                   .group = sandbox->group,
                   .reads_all = sandbox->kind == SANDBOX_BUBBLEWRAP_FROM_ROOT};
  // The kernel counts processes by user, so sandboxes that run together must not share one.
  if (orders.reads_all) orders.user = orders.group = FIRST_USER + (uint32_t)gettid();
  return write(socket, &orders, sizeof orders) == sizeof orders;
}

// A warden that was killed says nothing, and its socket closes as it ends.
static bool receive_outcome(int socket, Outcome *outcome) {
  return TEMP_FAILURE_RETRY(poll(&(struct pollfd){socket, POLLIN, 0}, 1, LAST_WORDS_MS)) > 0 &&
         read(socket, outcome, sizeof *outcome) == sizeof *outcome;
}

static bool take_outcome(const ProcessSpec *spec, int socket, ProcessResult *result, Diag *diag) {
  Outcome outcome;
  bool has_outcome = receive_outcome(socket, &outcome);
  if (result->stopped) return true;
  if (!has_outcome) {
    const char *said = spec->errors ? text_string(spec->errors) : "";
    return diag_error(diag, "the sandbox failed with status %d: %.*s", result->status,
                      (int)strcspn(said, "\n"), said);
  }
  result->start_error = outcome.error;
  if (outcome.error)
    return diag_error(diag, "cannot run %s in the sandbox: %s", spec->arguments[0],
                      strerror(outcome.error));
  result->signal = WIFSIGNALED(outcome.wait_status) ? WTERMSIG(outcome.wait_status) : 0;
  result->status = result->signal ? 128 + result->signal : WEXITSTATUS(outcome.wait_status);
  result->stopped =
      !outcome.stopped && result->signal == SIGXFSZ ? STOP_FILE_LIMIT : outcome.stopped;
  return true;
}

static bool run_warden(Arena *arena, const Sandbox *sandbox, const ProcessSpec *spec,
                       const char *temporary, ProcessResult *result, Diag *diag) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return diag_error(diag, "cannot make a socket: %s", strerror(errno));
  ProcessSpec outer = *spec;
  outer.arguments = command_line(arena, sandbox, spec, temporary, ends[1]);
  outer.environment = environment(arena, spec, sandbox->bubblewrap ? "/tmp" : temporary);
  outer.kept_descriptor = ends[1];
  if (sandbox->bubblewrap) outer.folder = NULL;
  if (!outer.input_path) outer.input_path = "/dev/null";
  if (outer.timeout_seconds > 0) outer.timeout_seconds += WARDEN_SECONDS;
  bool started = send_orders(sandbox, spec, ends[0])
                     ? process_run(&outer, result, diag)
                     : diag_error(diag, "cannot write to a socket: %s", strerror(errno));
  close(ends[1]);
  result->start_error = 0; // that of bubblewrap or the warden is not the command's
  started = started && take_outcome(spec, ends[0], result, diag);
  close(ends[0]);
  return started;
}

bool sandbox_run(const Sandbox *sandbox, const ProcessSpec *spec, ProcessResult *result,
                 Diag *diag) {
  if (!sandbox) return process_run(spec, result, diag);
  Arena arena = {0};
  const char *temporary = folder_make_temporary(&arena, NULL, "warplab-sandbox", diag);
  bool started = false;
  if (temporary) {
    const Sandbox *whole = sandbox_with(&arena, sandbox, NULL, STRINGS(temporary));
    if (!sandbox->bubblewrap) view_lend(&arena, whole);
    started = run_warden(&arena, sandbox, spec, temporary, result, diag);
    view_scrub(&arena, whole);
    folder_remove(temporary);
  }
  arena_free(&arena);
  return started;
}

static bool try_out(const Sandbox *sandbox, Diag *diag) {
  Text said = {0};
  ProcessSpec spec = {.arguments = STRINGS("/bin/true"),
                      .folder = "/",
                      .output = &said,
                      .errors = &said,
                      .timeout_seconds = 60};
  ProcessResult result;
  bool works = sandbox_run(sandbox, &spec, &result, diag) &&
               (!result.status || diag_error(diag, "/bin/true ended with %d", result.status));
  text_free(&said);
  return works;
}

static bool begin(Arena *arena, Sandbox *sandbox, SandboxTools tools, Diag *diag) {
  *sandbox = (Sandbox){.limits = tools.has_card ? CARD_LIMITS : VIRTUAL_LIMITS, .tools = tools};
  view_find_system(arena, sandbox);
  const char *warden = warden_path(arena, sandbox);
  return file_exists(warden) ||
         diag_error(diag, "%s is missing; build or install warplab again", warden);
}

static const char *likely_remedy(Arena *arena) {
  const char *restricted =
      file_read(arena, "/proc/sys/kernel/apparmor_restrict_unprivileged_userns", NULL, NULL);
  if (restricted && *restricted == '1')
    return "AppArmor keeps user namespaces from it: `sudo sysctl "
           "kernel.apparmor_restrict_unprivileged_userns=0` allows them";
  return "It needs user namespaces, which containers and some clusters turn off";
}

bool sandbox_open(Arena *arena, Sandbox *sandbox, SandboxTools tools, Diag *diag) {
  if (!begin(arena, sandbox, tools, diag)) return false;
  if (!(sandbox->bubblewrap = process_find(arena, "bwrap")))
    return diag_error(diag, "bubblewrap (bwrap) was not found; on Debian or Ubuntu, run `sudo apt "
                            "install bubblewrap`");
  Diag cause;
  // Root in a container may lack the powers that this takes, and still have user namespaces.
  sandbox->kind = SANDBOX_BUBBLEWRAP_FROM_ROOT;
  if (geteuid() == 0 && try_out(sandbox, &cause)) return true;
  sandbox->kind = SANDBOX_BUBBLEWRAP;
  return try_out(sandbox, &cause) || diag_error(diag, "bubblewrap cannot start (%.300s). %s",
                                                cause.message, likely_remedy(arena));
}

bool sandbox_open_as_user(Arena *arena, Sandbox *sandbox, SandboxTools tools, const char *user,
                          Diag *diag) {
  if (!begin(arena, sandbox, tools, diag)) return false;
  const struct passwd *account = getpwnam(user);
  if (!account || !account->pw_uid)
    return diag_error(diag, "%s is not an ordinary user of this machine", user);
  if (geteuid() != 0) return diag_error(diag, "only root can run code as the user %s", user);
  sandbox->kind = SANDBOX_OTHER_USER;
  sandbox->user = account->pw_uid;
  sandbox->group = account->pw_gid;
  return try_out(sandbox, diag);
}

const char *sandbox_describe_stop(Arena *arena, const Sandbox *sandbox, StopReason reason) {
  switch (reason) {
  case STOP_MEMORY_LIMIT:
    return arena_format(arena, "used more than %zu MB of memory", sandbox->limits.memory_mb);
  case STOP_PROCESS_LIMIT:
    return arena_format(arena, "started more than %u processes or %d threads",
                        sandbox->limits.processes, THREADS_BESIDE_WORKERS);
  case STOP_FILE_LIMIT:
    return arena_format(arena, "wrote more than %zu MB or %d files", sandbox->limits.file_mb,
                        MOST_FILES);
  default: return NULL;
  }
}
