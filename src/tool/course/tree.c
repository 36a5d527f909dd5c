#include "tool/course/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"

enum { MOST_ENTRIES = 20000, MOST_MEGABYTES = 512 };

bool tree_list(Arena *arena, const char *folder, Strings *names, Diag *diag) {
  Strings prefixes = {0};
  strings_add(arena, &prefixes, "");
  size_t entries = 0;
  long long bytes = 0;
  for (size_t i = 0; i < prefixes.count; i++) {
    const char *prefix = prefixes.items[i];
    const char **entry = folder_list(arena, arena_format(arena, "%s/%s", folder, prefix), NULL);
    for (; entry && *entry; entry++) {
      const char *name = arena_format(arena, "%s%s", prefix, *entry);
      struct stat facts;
      if (**entry == '.' || lstat(path_join(arena, folder, name), &facts) != 0) continue;
      if (S_ISDIR(facts.st_mode)) strings_add(arena, &prefixes, arena_format(arena, "%s/", name));
      if (S_ISREG(facts.st_mode)) strings_add(arena, names, name);
      if (++entries > MOST_ENTRIES || (bytes += facts.st_size) >> 20 > MOST_MEGABYTES)
        return diag_error(diag, "the folder %s has more than %d files or %d MB", path_name(folder),
                          MOST_ENTRIES, MOST_MEGABYTES);
    }
  }
  return true;
}

static bool copy_file(Arena *arena, const char *from, const char *to, Diag *diag) {
  struct stat facts;
  if (!folder_make(path_folder(arena, to), diag) || !file_copy(from, to, diag)) return false;
  if (stat(from, &facts) == 0 && chmod(to, (facts.st_mode & 0755) | 0600) == 0 &&
      utimensat(AT_FDCWD, to, (struct timespec[]){facts.st_atim, facts.st_mtim}, 0) == 0)
    return true;
  return diag_error(diag, "%s: %s", to, strerror(errno));
}

bool tree_copy(Arena *arena, const char *from, const char *to, Diag *diag) {
  Strings names = {0};
  if (!tree_list(arena, from, &names, diag) || !folder_make(to, diag)) return false;
  for (size_t i = 0; i < names.count; i++)
    if (!copy_file(arena, path_join(arena, from, names.items[i]),
                   path_join(arena, to, names.items[i]), diag))
      return false;
  return true;
}

long long tree_file_size(const char *path) {
  struct stat facts;
  return lstat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? facts.st_size : -1;
}

bool tree_refused_name(int error) {
  return error == ENAMETOOLONG || error == EEXIST || error == ENOTDIR || error == EISDIR;
}
