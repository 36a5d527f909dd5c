#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/map.h"
#include "base/pattern.h"
#include "base/text.h"
#include "base/vec.h"

static bool fail(Diag *diag, const char *verb, const char *path) {
  int reason = errno;
  if (diag) diag_error(diag, "cannot %s %s: %s", verb, path, strerror(reason));
  errno = reason;
  return false;
}

static bool read_to_end(int descriptor, Text *text) {
  char buffer[1 << 15];
  for (;;) {
    ssize_t got = read(descriptor, buffer, sizeof buffer);
    if (got == 0) return true;
    if (got > 0) text_append(text, buffer, (size_t)got);
    if (got < 0 && errno != EINTR) return false;
  }
}

char *file_read(Arena *arena, const char *path, size_t *length, Diag *diag) {
  Text text = {0};
  char *content = NULL;
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor >= 0 && read_to_end(descriptor, &text))
    content = arena_string(arena, text_string(&text), text.length);
  else
    fail(diag, "read", path);
  if (length) *length = text.length;
  if (descriptor >= 0) close(descriptor);
  text_free(&text);
  return content;
}

static bool write_and_close(int descriptor, const char *data, size_t length) {
  if (descriptor < 0) return false;
  while (length) {
    ssize_t put = write(descriptor, data, length);
    if (put < 0 && errno == EINTR) continue;
    if (put < 0) break;
    data += put;
    length -= (size_t)put;
  }
  return close(descriptor) == 0 && length == 0;
}

static bool replace(Arena *arena, const char *path, const struct stat *old, const void *data,
                    size_t length) {
  static atomic_uint drafts;
  const char *draft = arena_format(arena, "%s/.warplab-%d-%u", path_folder(arena, path),
                                   (int)getpid(), atomic_fetch_add(&drafts, 1));
  unlink(draft);
  int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor >= 0 && old) fchmod(descriptor, old->st_mode & 0777);
  if (write_and_close(descriptor, data, length) && rename(draft, path) == 0) return true;
  int reason = errno;
  unlink(draft);
  errno = reason;
  return false;
}

bool file_write(const char *path, const void *data, size_t length, Diag *diag) {
  Arena arena = {0};
  struct stat old;
  bool exists = stat(path, &old) == 0, written;
  // /dev/stdout may lead to a regular file that a shell holds open, which a rename would orphan.
  if (exists && (!S_ISREG(old.st_mode) || pattern_matches("/dev/std* /dev/fd/*", path))) {
    written = write_and_close(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), data, length);
  } else {
    const char *target = path_resolve(&arena, path);
    written = replace(&arena, target ? target : path, exists ? &old : NULL, data, length);
  }
  if (!written) fail(diag, "write", path);
  arena_free(&arena);
  return written;
}

bool file_copy(const char *from, const char *to, Diag *diag) {
  Arena arena = {0};
  size_t length;
  const char *content = file_read(&arena, from, &length, diag);
  bool copied = content && file_write(to, content, length, diag);
  arena_free(&arena);
  return copied;
}

bool file_exists(const char *path) { return access(path, F_OK) == 0; }

bool file_is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool folder_make(const char *path, Diag *diag) {
  if (file_is_folder(path)) return true;
  char *prefix = strdupa(path);
  for (char *slash = prefix; *slash && (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(prefix, 0777); // a failure that matters shows at the last step
    *slash = '/';
  }
  if (mkdir(path, 0777) == 0 || (errno == EEXIST && file_is_folder(path))) return true;
  return fail(diag, "make the folder", path);
}

// A temporary folder is locked for as long as its maker lives, which the kernel knows however that
// ends. Its name has a mark of the machine, since a network's file system keeps such locks local.
typedef struct {
  int descriptor;
  dev_t device;
  ino_t inode;
} Held;

static VEC(Held) held;
static pthread_mutex_t held_lock = PTHREAD_MUTEX_INITIALIZER;

static const char *temporary_parent(const char *parent) {
  if (!parent) parent = getenv("TMPDIR");
  return parent && *parent ? parent : "/tmp";
}

static const char *machine_mark(Arena *arena) {
  struct utsname machine = {0};
  uname(&machine);
  return arena_format(arena, "-tmp%08x-",
                      (unsigned)hash_bytes(0, machine.nodename, strlen(machine.nodename)));
}

static int open_folder(const char *path) {
  return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

// False if another command swept the folder away before it was locked.
static bool hold(const char *path) {
  struct stat status;
  int descriptor = open_folder(path);
  if (descriptor < 0) return errno != ENOENT;
  TEMP_FAILURE_RETRY(flock(descriptor, LOCK_EX));
  if (lstat(path, &status) != 0) {
    close(descriptor);
    return false;
  }
  pthread_mutex_lock(&held_lock);
  VEC_PUSH(&held, (Held){descriptor, status.st_dev, status.st_ino});
  pthread_mutex_unlock(&held_lock);
  return true;
}

static void release(const struct stat *folder) {
  pthread_mutex_lock(&held_lock);
  VEC_FOR_EACH (one, &held) {
    if (one->device != folder->st_dev || one->inode != folder->st_ino) continue;
    close(one->descriptor);
    *one = held.items[--held.count];
    break;
  }
  pthread_mutex_unlock(&held_lock);
}

char *folder_make_temporary(Arena *arena, const char *parent, const char *prefix, Diag *diag) {
  parent = temporary_parent(parent);
  for (;;) {
    char *path = arena_format(arena, "%s/%s%sXXXXXX", path_absolute(arena, parent), prefix,
                              machine_mark(arena));
    if (!mkdtemp(path)) return fail(diag, "make a folder in", parent), NULL;
    if (hold(path)) return path;
  }
}

static void remove_if_abandoned(const char *path) {
  struct stat status;
  if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid()) return;
  int descriptor = open_folder(path);
  if (descriptor < 0) return;
  if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) folder_remove(path);
  close(descriptor);
}

void folder_sweep_temporary(const char *parent) {
  Arena arena = {0};
  parent = temporary_parent(parent);
  const char *pattern = arena_format(&arena, "*%s??????", machine_mark(&arena));
  DIR *folder = opendir(parent);
  for (const struct dirent *entry; folder && (entry = readdir(folder));)
    if (pattern_matches(pattern, entry->d_name))
      remove_if_abandoned(path_join(&arena, parent, entry->d_name));
  if (folder) closedir(folder);
  arena_free(&arena);
}

bool folder_remove(const char *path) {
  struct stat status;
  if (lstat(path, &status) != 0) return errno == ENOENT;
  if (!S_ISDIR(status.st_mode)) return unlink(path) == 0 || errno == ENOENT;
  if ((status.st_mode & S_IRWXU) != S_IRWXU) chmod(path, S_IRWXU);
  Arena arena = {0};
  for (const char **name = folder_list(&arena, path, NULL); name && *name; name++)
    folder_remove(path_join(&arena, path, *name));
  arena_free(&arena);
  release(
      &status); // while the inode is still this folder's, and not yet another thread's new one's
  return rmdir(path) == 0 || errno == ENOENT;
}

static int is_child(const struct dirent *entry) {
  return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int by_name(const struct dirent **a, const struct dirent **b) {
  return strcmp((*a)->d_name, (*b)->d_name);
}

const char **folder_list(Arena *arena, const char *path, Diag *diag) {
  struct dirent **entries;
  int count = scandir(path, &entries, is_child, by_name);
  if (count < 0) {
    fail(diag, "list", path);
    return NULL;
  }
  const char **names = ARENA_NEW(arena, const char *, (size_t)count + 1);
  for (int i = 0; i < count; i++) {
    names[i] = arena_format(arena, "%s", entries[i]->d_name);
    free(entries[i]);
  }
  free(entries);
  return names;
}

char *path_join(Arena *arena, const char *folder, const char *name) {
  size_t length = strlen(folder);
  return arena_format(arena, "%s%s%s", folder, length && folder[length - 1] != '/' ? "/" : "",
                      name);
}

char *path_folder(Arena *arena, const char *path) {
  const char *slash = strrchr(path, '/');
  if (!slash) return arena_format(arena, ".");
  return arena_string(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

const char *path_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
  const char *dot = strrchr(path_name(path), '.');
  return dot ? dot : "";
}

char *path_absolute(Arena *arena, const char *path) {
  char current[PATH_MAX];
  return path_join(arena, path[0] != '/' && getcwd(current, sizeof current) ? current : "", path);
}

char *path_resolve(Arena *arena, const char *path) {
  char resolved[PATH_MAX];
  return realpath(path, resolved) ? arena_format(arena, "%s", resolved) : NULL;
}

bool path_is_inside(const char *path, const char *folder) {
  size_t length = strlen(folder);
  while (length && folder[length - 1] == '/') length--;
  return !strncmp(path, folder, length) && (!path[length] || path[length] == '/');
}
