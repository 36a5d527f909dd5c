#include "tool/sandbox/sandbox_view.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tool/sandbox/warden/orders.h"

static const char COURSE[] = "share/warplab/course";

static Strings resolve_all(Arena *arena, const Strings *paths) {
  Strings found = {0};
  for (size_t i = 0; i < paths->count; i++) {
    const char *real = path_resolve(arena, paths->items[i]);
    if (real) strings_add(arena, &found, real);
  }
  return found;
}

static bool is_in_any(const char *path, Strings resolved_folders) {
  for (size_t i = 0; i < resolved_folders.count; i++)
    if (path_is_inside(path, resolved_folders.items[i])) return true;
  return false;
}

static Strings matches(Arena *arena, const char *pattern) {
  Strings paths = {0};
  glob_t found;
  if (glob(pattern, GLOB_BRACE, NULL, &found) != 0) return paths;
  for (size_t i = 0; i < found.gl_pathc; i++)
    strings_add(arena, &paths, arena_format(arena, "%s", found.gl_pathv[i]));
  globfree(&found);
  return paths;
}

static void add_system(Arena *arena, Sandbox *sandbox, const char *path) {
  if (!file_exists(path)) return;
  for (size_t i = 0; i < sandbox->system.count; i++)
    if (path_is_inside(path, sandbox->system.items[i])) return;
  strings_add(arena, &sandbox->system, path);
}

static void add_matches(Arena *arena, Sandbox *sandbox, const char *pattern) {
  Strings paths = matches(arena, pattern);
  for (size_t i = 0; i < paths.count; i++) add_system(arena, sandbox, paths.items[i]);
}

// Never the whole prefix: /usr/src or a home may hold anything, warplab's source included.
static void add_prefix(Arena *arena, Sandbox *sandbox, const char *prefix) {
  static const char *const parts[] = {"bin",
                                      "lib",
                                      "lib64",
                                      "libexec",
                                      "include",
                                      "nvvm",
                                      "targets",
                                      "llvm",
                                      "amdgcn",
                                      "x86_64-conda-linux-gnu",
                                      "aarch64-conda-linux-gnu"};
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    add_system(arena, sandbox, path_join(arena, prefix, parts[i]));
}

static void add_tool(Arena *arena, Sandbox *sandbox, const char *path) {
  const char *real = path_resolve(arena, path);
  if (!real) return;
  add_prefix(arena, sandbox, path_folder(arena, path_folder(arena, real)));
  if (!strcmp(path_name(path_folder(arena, path)), "bin"))
    add_prefix(arena, sandbox, path_folder(arena, path_folder(arena, path)));
  add_system(arena, sandbox, path);
}

static void add_warplab(Arena *arena, Sandbox *sandbox) {
  static const char *const files[] = {"bin/warplab", "lib/libwarplab.so", "lib/warplab-warden",
                                      "lib/warplab"};
  for (size_t i = 0; i < COUNT_OF(files); i++)
    add_system(arena, sandbox, path_join(arena, sandbox->tools.prefix, files[i]));
  const char *share = path_join(arena, sandbox->tools.prefix, "share/warplab");
  for (const char **name = folder_list(arena, share, NULL); name && *name; name++)
    if (strcmp(*name, "course") != 0) add_system(arena, sandbox, path_join(arena, share, *name));
}

// On a cluster, a module may supply a library that warplab or the compiler is linked with.
static void add_library_path(Arena *arena, Sandbox *sandbox) {
  Strings folders = {0};
  strings_split(arena, &folders, getenv("LD_LIBRARY_PATH"), ":");
  for (const char **folder = folders.items; folder && *folder; folder++)
    if (**folder == '/' && strstr(*folder, "/lib")) add_system(arena, sandbox, *folder);
}

void view_find_system(Arena *arena, Sandbox *sandbox) {
  add_matches(arena, sandbox, "/usr/{bin,sbin,lib,lib32,lib64,libexec,include,share}");
  add_matches(arena, sandbox, "/{bin,sbin,lib,lib32,lib64}");
  add_matches(arena, sandbox, "/usr/local/{bin,lib,lib64,include}");
  add_matches(arena, sandbox, "/etc/{alternatives,ld.so.cache,ld.so.conf,ld.so.conf.d,os-release}");
  for (size_t i = 0; i < sandbox->tools.compilers.count; i++)
    add_tool(arena, sandbox, sandbox->tools.compilers.items[i]);
  if (sandbox->tools.has_card)
    add_matches(arena, sandbox, "{/sys,/etc/nvcc.profile,/usr/local/cuda*,/opt/rocm*}");
  add_library_path(arena, sandbox);
  add_warplab(arena, sandbox);
  STRINGS_ADD(arena, &sandbox->hidden, path_join(arena, sandbox->tools.prefix, COURSE),
              path_join(arena, "/usr", COURSE));
  if (sandbox->tools.cache) strings_add(arena, &sandbox->hidden, sandbox->tools.cache);
}

Strings sandbox_shown(Arena *arena, const Sandbox *sandbox, const Strings *paths) {
  if (!sandbox) return *paths;
  Strings readable = resolve_all(arena, &sandbox->readable),
          writable = resolve_all(arena, &sandbox->writable),
          system = resolve_all(arena, &sandbox->system),
          hidden = resolve_all(arena, &sandbox->hidden), shown = {0};
  for (size_t i = 0; i < paths->count; i++) {
    const char *real = path_resolve(arena, paths->items[i]);
    struct stat status;
    if (real && stat(real, &status) == 0 && S_ISREG(status.st_mode) &&
        (is_in_any(real, readable) || is_in_any(real, writable) ||
         (is_in_any(real, system) && !path_is_inside(real, "/sys") && !is_in_any(real, hidden))))
      strings_add(arena, &shown, paths->items[i]);
  }
  return shown;
}

bool sandbox_shows(const Sandbox *sandbox, const char *path) {
  Arena arena = {0};
  Strings one = {0};
  strings_add(&arena, &one, path);
  bool shows = sandbox_shown(&arena, sandbox, &one).count > 0;
  arena_free(&arena);
  return shows;
}

// As /bin is, on most systems. Its target is in view, and a link is cheaper than a mount.
static const char *link_into_usr(Arena *arena, const char *path) {
  char target[PATH_MAX] = "";
  bool is_such = !strchr(path + 1, '/') && readlink(path, target, sizeof target - 1) > 0 &&
                 text_starts_with(target, "usr/");
  return is_such ? arena_format(arena, "%s", target) : NULL;
}

static void mount_system(Arena *arena, const Sandbox *sandbox, const char *path, Strings *command,
                         Strings *sealed) {
  const char *target = link_into_usr(arena, path), *real = path_resolve(arena, path);
  STRINGS_ADD(arena, command, target ? "--symlink" : "--ro-bind", target ? target : path, path);
  for (size_t i = 0; real && !target && i < sandbox->hidden.count; i++) {
    const char *hidden = path_resolve(arena, sandbox->hidden.items[i]);
    if (!hidden || !path_is_inside(hidden, real)) continue;
    const char *place = arena_format(arena, "%s%s", path, hidden + strlen(real));
    if (!file_is_folder(hidden)) {
      STRINGS_ADD(arena, command, "--ro-bind", "/dev/null", place);
    } else if (!is_in_any(place, resolve_all(arena, sealed))) {
      STRINGS_ADD(arena, command, "--tmpfs", place);
      strings_add(arena, sealed, place);
    }
  }
}

static void mount_all(Arena *arena, const char *option, const Strings *paths, Strings *command) {
  for (size_t i = 0; i < paths->count; i++)
    STRINGS_ADD(arena, command, option, paths->items[i], path_absolute(arena, paths->items[i]));
}

void view_add_mounts(Arena *arena, const Sandbox *sandbox, const char *temporary,
                     const char *folder, Strings *command) {
  STRINGS_ADD(arena, command, "--proc", "/proc", "--dev", "/dev", "--bind", temporary, "/dev/shm",
              "--bind", temporary, "/tmp");
  Strings sealed = {0}; // file systems in memory, which nothing may fill
  for (size_t i = 0; i < sandbox->system.count; i++)
    mount_system(arena, sandbox, sandbox->system.items[i], command, &sealed);
  if (sandbox->tools.has_card) {
    Strings nodes = matches(arena, "/dev/{nvidia*,kfd,dri,dxg}");
    mount_all(arena, "--dev-bind", &nodes, command);
  }
  STRINGS_ADD(arena, command, "--dir", folder);
  mount_all(arena, "--ro-bind-try", &sandbox->readable, command);
  mount_all(arena, "--bind", &sandbox->writable, command);
  STRINGS_ADD(arena, &sealed, "/dev", "/");
  for (size_t i = 0; i < sealed.count; i++)
    STRINGS_ADD(arena, command, "--remount-ro", sealed.items[i]);
  STRINGS_ADD(arena, command, "--chdir", folder);
}

static void lend_tree(Arena *arena, const Sandbox *sandbox, const char *path, bool to_write) {
  struct stat status;
  if (lstat(path, &status) != 0 || S_ISLNK(status.st_mode)) return;
  if (!to_write)
    chmod(path, (status.st_mode & 0777) | S_IROTH | (status.st_mode & S_IXUSR ? S_IXOTH : 0));
  else if (lchown(path, sandbox->user, sandbox->group) != 0)
    return;
  for (const char **name = S_ISDIR(status.st_mode) ? folder_list(arena, path, NULL) : NULL;
       name && *name; name++)
    lend_tree(arena, sandbox, path_join(arena, path, *name), to_write);
}

// Such a folder's own mode is all that hides it, so that is never widened.
static bool is_hidden(Arena *arena, const Sandbox *sandbox, const char *folder) {
  for (size_t i = 0; i < sandbox->hidden.count; i++) {
    const char *hidden = path_resolve(arena, sandbox->hidden.items[i]);
    if (hidden && !strcmp(hidden, folder)) return true;
  }
  return false;
}

static void lend_all(Arena *arena, const Sandbox *sandbox, const Strings *paths, bool to_write) {
  for (size_t i = 0; i < paths->count; i++) {
    const char *path = path_resolve(arena, paths->items[i]);
    if (!path) continue;
    lend_tree(arena, sandbox, path, to_write);
    while (path[1] && !is_hidden(arena, sandbox, path = path_folder(arena, path))) {
      struct stat status;
      if (stat(path, &status) == 0 && !(status.st_mode & S_IXOTH))
        chmod(path, (status.st_mode & 07777) | S_IXOTH);
    }
  }
}

void view_lend(Arena *arena, const Sandbox *sandbox) {
  lend_all(arena, sandbox, &sandbox->readable, false);
  lend_all(arena, sandbox, &sandbox->writable, true);
}

static void scrub(Arena *arena, const Sandbox *sandbox, const char *root, const char *path) {
  struct stat status;
  if (lstat(path, &status) != 0) return;
  if (S_ISLNK(status.st_mode)) {
    const char *target = path_resolve(arena, path);
    if (!target || !path_is_inside(target, root) || file_is_folder(target)) unlink(path);
  } else if (S_ISREG(status.st_mode) && sandbox->user && status.st_uid != sandbox->user &&
             status.st_nlink > 1) {
    unlink(path); // a hard link to another's file, which the next lending would give away
  } else if (S_ISREG(status.st_mode)) {
    mode_t mode = (status.st_mode & 0777) | S_IRUSR | S_IWUSR;
    if (mode != (status.st_mode & 07777)) chmod(path, mode);
  } else if (!S_ISDIR(status.st_mode)) {
    unlink(path);
  } else if (strlen(path) > LONGEST_PATH) { // deeper than any path can name
    process_output(arena, STRINGS("chmod", "-R", "u+rwx", "--", path));
    process_output(arena, STRINGS("rm", "-rf", "--", path));
  } else {
    if ((status.st_mode & S_IRWXU) != S_IRWXU) chmod(path, S_IRWXU);
    for (const char **name = folder_list(arena, path, NULL); name && *name; name++)
      scrub(arena, sandbox, root, path_join(arena, path, *name));
  }
}

void view_scrub(Arena *arena, const Sandbox *sandbox) {
  for (size_t i = 0; i < sandbox->writable.count; i++) {
    const char *root = path_resolve(arena, sandbox->writable.items[i]);
    if (root) scrub(arena, sandbox, root, root);
  }
}
