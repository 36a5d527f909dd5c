#include "course/files.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/map.h"
#include "toolchain/cache.h"

void files_add_text(Arena *arena, Files *files, const char *name, const char *text) {
  strings_add(arena, &files->names, name);
  strings_add(arena, &files->texts, text);
}

bool files_add(Arena *arena, Files *files, const Lab *lab, Dialect dialect, const char *name,
               const char *as, Diag *diag) {
  const char *text = translate_file(arena, lab, dialect, name, diag);
  if (text)
    files_add_text(arena, files, as ? as : translate_text(arena, NULL, dialect, path_name(name)),
                   text);
  return text != NULL;
}

bool files_add_given(Arena *arena, Files *files, const Lab *lab, Dialect dialect, Diag *diag) {
  for (size_t i = 0; i < lab->given.count; i++)
    if (!files_add(arena, files, lab, dialect, lab->given.items[i], NULL, diag)) return false;
  return true;
}

static bool add_code(Arena *arena, Files *files, const char *root, const char *prefix,
                     Dialect dialect, Diag *diag) {
  const char **names = folder_list(arena, path_join(arena, root, prefix), diag);
  for (; names && *names; names++) {
    const char *extension = path_extension(*names),
               *name = arena_format(arena, "%s%s", prefix, *names);
    if (strcmp(extension, ".h") != 0 && strcmp(extension, ".cpp") != 0) continue;
    const char *text = file_read(arena, path_join(arena, root, name), NULL, diag);
    if (!text) return false;
    files_add_text(arena, files, name, translate_text(arena, NULL, dialect, text));
  }
  return names != NULL;
}

bool files_add_harness(Arena *arena, Files *files, Dialect dialect, Diag *diag) {
  const char *root = path_join(arena, pack_builtin_folder(arena), "harness");
  return add_code(arena, files, root, "", dialect, diag) &&
         add_code(arena, files, root, "parts/", dialect, diag);
}

bool files_match(Arena *arena, const char *path, const char *text) {
  size_t length = 0;
  const char *present = file_read(arena, path, &length, NULL);
  return present && length == strlen(text) && !memcmp(present, text, length);
}

// Leaves alone those that are right already.
static bool write_all(Arena *arena, const Files *files, const char *folder, Diag *diag) {
  for (size_t i = 0; i < files->names.count; i++) {
    const char *path = path_join(arena, folder, files->names.items[i]),
               *text = files->texts.items[i];
    if (files_match(arena, path, text)) continue;
    if (!folder_make(path_folder(arena, path), diag) || !file_write(path, text, strlen(text), diag))
      return false;
  }
  return true;
}

bool files_place(Arena *arena, const Files *files, const char *folder, const char *scratch,
                 Diag *diag) {
  const char *temporary = folder_make_temporary(arena, scratch, "new-", diag);
  if (!temporary) return false;
  // The temporary folder is private; one made inside it has the usual permissions.
  const char *draft = path_join(arena, temporary, "draft");
  bool placed =
      write_all(arena, files, draft, diag) && folder_make(path_folder(arena, folder), diag);
  if (placed && rename(draft, folder) != 0 && errno != ENOTEMPTY && errno != EEXIST)
    placed = diag_error(diag, "%s: %s", folder, strerror(errno));
  folder_remove(temporary);
  return placed;
}

static Arena fallback_arena;
static const char *fallback_folder;

static void remove_fallback(void) { folder_remove(fallback_folder); }

static void make_fallback(void) {
  fallback_folder = folder_make_temporary(&fallback_arena, NULL, "warplab-labs-", NULL);
  if (fallback_folder) atexit(remove_fallback);
}

const char *files_stage(Arena *arena, const Files *files, Diag *diag) {
  uint64_t hash = 0;
  for (size_t i = 0; i < files->names.count; i++) {
    hash = hash_bytes(hash, files->names.items[i], strlen(files->names.items[i]));
    hash = hash_bytes(hash, files->texts.items[i], strlen(files->texts.items[i]));
  }
  const char *cache = cache_usual_folder(arena);
  const char *folder = cache ? arena_format(arena, "%s/labs/%016" PRIx64, cache, hash) : NULL;
  if (folder && folder_make(folder, diag) && write_all(arena, files, folder, diag)) return folder;
  // Without a cache that can be written, a folder that lasts as long as this process does.
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, make_fallback);
  if (!fallback_folder) {
    diag_error(diag, "neither the cache nor the folder for temporary files can be written");
    return NULL;
  }
  folder = arena_format(arena, "%s/%016" PRIx64, fallback_folder, hash);
  return write_all(arena, files, folder, diag) ? folder : NULL;
}
