#include "tool/sandbox/warden/usage.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/vec.h"

typedef struct {
  pid_t pid, parent;
  bool is_ours;
  uint64_t threads;
} Process;

typedef VEC(Process) Processes;

static uint64_t field(const char *text, const char *name) {
  const char *at = text ? strstr(text, name) : NULL;
  return at ? strtoull(at + strlen(name), NULL, 10) : 0;
}

static const char *read_about(Arena *arena, pid_t pid, const char *name) {
  return file_read(arena, arena_format(arena, "/proc/%d/%s", pid, name), NULL, NULL);
}

static bool is_ours(const Processes *all, pid_t pid) {
  VEC_FOR_EACH (process, all) {
    if (process->pid == pid) return process->is_ours;
  }
  return false;
}

// The warden adopts orphans, so no process leaves its tree.
static Processes find_descendants(Arena *arena) {
  Processes all = {0}, ours = {0};
  pid_t self = getpid();
  for (const char **name = folder_list(arena, "/proc", NULL); name && *name; name++) {
    pid_t pid = (pid_t)strtol(*name, NULL, 10);
    const char *status = pid > 0 && pid != self ? read_about(arena, pid, "status") : NULL;
    if (status)
      VEC_PUSH(&all, (Process){.pid = pid,
                               .parent = (pid_t)field(status, "\nPPid:"),
                               .threads = field(status, "\nThreads:")});
  }
  for (size_t known = SIZE_MAX; known != ours.count;) {
    known = ours.count;
    VEC_FOR_EACH (process, &all) {
      if (process->is_ours) continue;
      process->is_ours = self == 1 || process->parent == self || is_ours(&all, process->parent);
      if (process->is_ours) VEC_PUSH(&ours, *process);
    }
  }
  VEC_FREE(&all);
  return ours;
}

// A process whose first thread has ended shows its memory and files only under its other threads.
static const char *live_thread(Arena *arena, const Process *process) {
  const char *folder = arena_format(arena, "/proc/%d/task", process->pid);
  for (const char **name = folder_list(arena, folder, NULL); name && *name; name++) {
    const char *status =
        read_about(arena, process->pid, arena_format(arena, "task/%s/status", *name));
    if (status && strstr(status, "\nVmRSS:")) return arena_format(arena, "task/%s", *name);
  }
  return ".";
}

// Resident pages count once for each mapping of them. The exact share is slower to learn.
static uint64_t memory_bytes(Arena *arena, const Processes *processes, bool is_exact) {
  uint64_t total_kb = 0;
  VEC_FOR_EACH (process, processes) {
    const char *thread = live_thread(arena, process);
    const char *status = read_about(arena, process->pid, path_join(arena, thread, "status"));
    const char *shares =
        is_exact ? read_about(arena, process->pid, path_join(arena, thread, "smaps_rollup")) : NULL;
    total_kb += field(shares, "\nPss:") ? field(shares, "\nPss:") : field(status, "\nVmRSS:");
    total_kb += field(status, "\nVmSwap:") + field(status, "\nVmPTE:");
  }
  return total_kb << 10;
}

StopReason usage_check_processes(const Orders *orders) {
  Arena arena = {0};
  Processes processes = find_descendants(&arena);
  uint64_t threads = 0;
  VEC_FOR_EACH (process, &processes) threads += process->threads;
  StopReason reason = STOP_NONE;
  if (processes.count > orders->processes || threads > orders->threads)
    reason = STOP_PROCESS_LIMIT;
  else if (memory_bytes(&arena, &processes, false) > orders->memory_bytes &&
           memory_bytes(&arena, &processes, true) > orders->memory_bytes)
    reason = STOP_MEMORY_LIMIT;
  VEC_FREE(&processes);
  arena_free(&arena);
  return reason;
}

typedef struct {
  uint64_t bytes, count;
} Written;

// The grader may read a sparse file whole, and blocks can be allocated past a file's end.
static void add_file(Written *written, const struct stat *status) {
  off_t allocated = status->st_blocks * 512;
  written->bytes += (uint64_t)(allocated > status->st_size ? allocated : status->st_size);
  written->count++;
}

static void add_tree(Arena *arena, Written *written, const char *path) {
  struct stat status;
  if (lstat(path, &status) != 0) return;
  add_file(written, &status);
  if (!S_ISDIR(status.st_mode)) return;
  DIR *folder = opendir(path);
  // What cannot be measured counts as too much.
  bool is_closed = folder ? !(status.st_mode & S_IXUSR) : errno == EACCES;
  if (is_closed || strlen(path) > LONGEST_PATH) written->count += MOST_FILES;
  for (const struct dirent *entry;
       folder && written->count <= MOST_FILES && (entry = readdir(folder));)
    if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
      add_tree(arena, written, path_join(arena, path, entry->d_name));
  if (folder) closedir(folder);
}

static void add_unnamed(Arena *arena, Written *written, const Process *process) {
  const char *folder =
      arena_format(arena, "/proc/%d/%s/fd", process->pid, live_thread(arena, process));
  for (const char **name = folder_list(arena, folder, NULL); name && *name; name++) {
    struct stat status;
    if (stat(path_join(arena, folder, *name), &status) == 0 && S_ISREG(status.st_mode) &&
        !status.st_nlink)
      add_file(written, &status);
  }
}

// Without bubblewrap, the machine's own folders for everyone are in reach too.
static void add_strays(Arena *arena, Written *written, uid_t user) {
  for (const char *const *folder = STRINGS("/tmp", "/var/tmp", "/dev/shm", "/run/lock"); *folder;
       folder++) {
    for (const char **name = folder_list(arena, *folder, NULL); name && *name; name++) {
      const char *path = path_join(arena, *folder, *name);
      struct stat status;
      if (lstat(path, &status) == 0 && status.st_uid == user) add_tree(arena, written, path);
    }
  }
}

StopReason usage_check_files(const Orders *orders, char *const *paths) {
  Arena arena = {0};
  Written written = {0};
  for (; *paths; paths++) add_tree(&arena, &written, *paths);
  if (getpid() != 1) add_strays(&arena, &written, orders->user);
  Processes processes = find_descendants(&arena);
  VEC_FOR_EACH (process, &processes) add_unnamed(&arena, &written, process);
  VEC_FREE(&processes);
  arena_free(&arena);
  bool is_over = written.bytes >= orders->file_bytes || written.count > MOST_FILES;
  return is_over ? STOP_FILE_LIMIT : STOP_NONE;
}

void usage_signal_all(int signal) {
  if (getpid() == 1) { // of the sandbox's own processes, which no fork can then outrun
    kill(-1, signal);
    return;
  }
  Arena arena = {0};
  Processes processes = find_descendants(&arena);
  VEC_FOR_EACH (process, &processes) kill(process->pid, signal);
  VEC_FREE(&processes);
  arena_free(&arena);
}
