#include "gpu/api/driver/source_store.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/map.h"
#include "base/pattern.h"
#include "base/places.h"

enum { LONGEST_NAME = 100 };

const char *source_store_folder(Arena *arena, uint64_t hash) {
  const char *cache = cache_usual_folder(arena);
  const char *folder =
      cache ? arena_format(arena, "%s/" CACHE_BUILDS "/%016" PRIx64, cache, hash) : NULL;
  if (!folder || !folder_make(folder, NULL) || access(folder, W_OK) != 0)
    return folder_make_temporary(arena, NULL, "warplab-source", NULL);
  utimensat(AT_FDCWD, folder, NULL, 0); // the cache gives up what was used least lately
  return folder;
}

static bool holds(Arena *arena, const char *path, const char *text) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
      (size_t)status.st_size != strlen(text))
    return false;
  const char *found = file_read(arena, path, NULL, NULL);
  return found && !strcmp(found, text);
}

bool source_store_write(Arena *arena, const char *path, const char *text) {
  return holds(arena, path, text) || (folder_make(path_folder(arena, path), NULL) &&
                                      file_write(path, text, strlen(text), NULL));
}

const char *source_store_name(const char *name, const char *otherwise) {
  name = path_name(name ? name : "");
  bool is_fit =
      *name && strlen(name) <= LONGEST_NAME && !pattern_matches(".* *[\"\\\\<>\n]*", name);
  return is_fit ? name : otherwise;
}

const char *source_store_place(Arena *arena, const char *name, const char *text) {
  if (holds(arena, name, text)) return path_absolute(arena, name);
  const char *folder = source_store_folder(arena, hash_bytes(0, text, strlen(text)));
  const char *path = folder ? path_join(arena, folder, source_store_name(name, "kernel.cu")) : NULL;
  // Without its text, the name must not lead to another file's lines.
  return path && source_store_write(arena, path, text) ? path : arena_format(arena, "<%s>", name);
}
