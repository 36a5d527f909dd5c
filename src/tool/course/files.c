#include "tool/course/files.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/file.h"
#include "tool/course/tree.h"
#include "tool/toolchain/cache.h"

void files_add_bytes(Arena *arena, Files *files, const char *name, const char *bytes,
                     size_t length) {
  size_t count = files->names.count;
  bool is_full = (count & (count - 1)) == 0;
  if (is_full) {
    size_t *lengths = ARENA_NEW(arena, size_t, 2 * count + 1);
    for (size_t i = 0; i < count; i++) lengths[i] = files->lengths[i];
    files->lengths = lengths;
  }
  files->lengths[count] = length;
  strings_add(arena, &files->names, name);
  strings_add(arena, &files->texts, bytes);
  strings_add(arena, &files->paths, "");
}

static void set_last_path(Files *files, const char *path) {
  files->paths.items[files->paths.count - 1] = path;
}

void files_add_from(Arena *arena, Files *files, const Files *from, size_t index, const char *as) {
  files_add_bytes(arena, files, as, from->texts.items[index], from->lengths[index]);
  set_last_path(files, from->paths.items[index]);
}

void files_add_text(Arena *arena, Files *files, const char *name, const char *text) {
  files_add_bytes(arena, files, name, text, strlen(text));
}

static bool add_file(Arena *arena, Files *files, const char *path, const char *as, Diag *diag) {
  size_t length = 0;
  const char *bytes = file_read(arena, path, &length, diag);
  if (!bytes) return false;
  files_add_bytes(arena, files, as, bytes, length);
  set_last_path(files, path);
  return true;
}

bool files_add_copy(Arena *arena, Files *files, const char *path, const char *as, Diag *diag) {
  if (!file_is_folder(path)) return add_file(arena, files, path, as, diag);
  Strings names = {0};
  if (!tree_list(arena, path, &names, diag)) return false;
  for (const char **name = names.items; name && *name; name++)
    if (!add_file(arena, files, path_join(arena, path, *name),
                  strcmp(as, ".") != 0 ? path_join(arena, as, *name) : *name, diag))
      return false;
  return true;
}

bool files_is_makefile(const char *name) {
  return !strcasecmp(path_name(name), "Makefile") || !strcasecmp(path_name(name), "GNUmakefile");
}

bool files_is_code(const char *name) {
  for (const char *const *extension =
           STRINGS(".cu", ".cuh", ".hip", ".c", ".cc", ".cpp", ".h", ".hpp", ".mk");
       *extension; extension++)
    if (pack_has_extension(name, *extension)) return true;
  return files_is_makefile(name);
}

static bool add_tree(Arena *arena, Files *files, const Lab *lab, Dialect dialect,
                     const char *folder, Diag *diag) {
  Strings names = {0};
  if (!tree_list(arena, path_join(arena, lab->folder, folder), &names, diag)) return false;
  for (const char **name = names.items; name && *name; name++) {
    const char *own = path_join(arena, folder, *name);
    if (!(files_is_code(*name)
              ? files_add(arena, files, lab, dialect, own,
                          translate_text(arena, NULL, dialect, *name), diag)
              : add_file(arena, files, path_join(arena, lab->folder, own), *name, diag)))
      return false;
  }
  return true;
}

bool files_add_answer(Arena *arena, Files *files, const Lab *lab, Dialect dialect, const char *name,
                      Diag *diag) {
  return lab->is_folder ? add_tree(arena, files, lab, dialect, name, diag)
                        : files_add(arena, files, lab, dialect, name, NULL, diag);
}

bool files_add_cases(Arena *arena, Files *files, const Lab *lab, Dialect dialect, Diag *diag) {
  for (size_t i = 0; i < lab->case_count; i++) {
    const LabCase *one = &lab->cases[i];
    if (one->is_hidden) continue;
    if (!files_add(arena, files, lab, dialect, one->expected, one->expected, diag) ||
        (one->input &&
         !add_file(arena, files, pack_path(arena, lab->folder, one->input), one->input, diag)))
      return false;
  }
  return true;
}

bool files_add(Arena *arena, Files *files, const Lab *lab, Dialect dialect, const char *name,
               const char *as, Diag *diag) {
  const char *text = translate_file(arena, lab, dialect, name, diag);
  if (!text) return false;
  files_add_text(arena, files, as ? as : translate_text(arena, NULL, dialect, path_name(name)),
                 text);
  set_last_path(files, pack_path(arena, lab->folder, name));
  return true;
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

const char *files_text_at(Arena *arena, const Files *files, size_t index) {
  const char *bytes = files->texts.items[index];
  size_t length = files->lengths[index];
  Diag not_text;
  return strlen(bytes) == length ? pack_plain_text(arena, bytes, length)
                                 : pack_read_text(arena, files->paths.items[index], &not_text);
}

static bool holds(Arena *arena, const char *path, const char *bytes, size_t length) {
  size_t found = 0;
  const char *present = file_read(arena, path, &found, NULL);
  return present && found == length && !memcmp(present, bytes, length);
}

bool files_match(Arena *arena, const char *path, const char *text) {
  return holds(arena, path, text, strlen(text));
}

bool files_match_at(Arena *arena, const Files *files, size_t index, const char *path) {
  return holds(arena, path, files->texts.items[index], files->lengths[index]);
}

bool files_write_at(Arena *arena, const Files *files, size_t index, const char *path, Diag *diag) {
  const char *bytes = files->texts.items[index];
  if (!folder_make(path_folder(arena, path), diag) ||
      !file_write(path, bytes, files->lengths[index], diag))
    return false;
  // A Makefile may run a script, whose permissions no zip or download has kept.
  if (!strncmp(bytes, "#!", 2)) chmod(path, 0755);
  return true;
}

// Leaves alone those that are right already.
static bool write_all(Arena *arena, const Files *files, const char *folder, Diag *diag) {
  for (size_t i = 0; i < files->names.count; i++) {
    const char *path = path_join(arena, folder, files->names.items[i]);
    if (!files_match_at(arena, files, i, path) && !files_write_at(arena, files, i, path, diag))
      return false;
  }
  return folder_make(folder, diag);
}

bool files_place(Arena *arena, const Files *files, const char *folder, const char *scratch,
                 Diag *diag) {
  folder_sweep_temporary(scratch);
  const char *temporary = folder_make_temporary(arena, scratch, ".warplab-new", diag);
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

bool files_place_beside(Arena *arena, const Files *files, const char *folder, Diag *diag) {
  size_t length = strlen(folder);
  while (length > 1 && folder[length - 1] == '/') length--;
  folder = arena_string(arena, folder, length);
  const char *parent = path_folder(arena, folder);
  return folder_make(parent, diag) && files_place(arena, files, folder, parent, diag);
}

static Arena fallback_arena;
static const char *fallback_folder;

static void remove_fallback(void) { folder_remove(fallback_folder); }

static void make_fallback(void) {
  fallback_folder = folder_make_temporary(&fallback_arena, NULL, "warplab-labs-", NULL);
  if (fallback_folder) atexit(remove_fallback);
}

const char *files_stage(Arena *arena, const Files *files, Diag *diag) {
  Digest digest = {0};
  for (size_t i = 0; i < files->names.count; i++) {
    digest_string(&digest, files->names.items[i]);
    digest_bytes(&digest, files->texts.items[i], files->lengths[i]);
  }
  const char *cache = cache_usual_folder(arena);
  const char *folder =
      cache ? arena_format(arena, "%s/" CACHE_LABS "/%s", cache, digest_name(arena, digest)) : NULL;
  if (folder) utimensat(AT_FDCWD, folder, NULL, 0); // keeps it from being trimmed
  if (folder && write_all(arena, files, folder, diag)) return folder;
  // Without a cache that can be written, a folder that lasts as long as this process does.
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, make_fallback);
  if (!fallback_folder) {
    diag_error(diag, "neither the cache nor the folder for temporary files can be written");
    return NULL;
  }
  folder = path_join(arena, fallback_folder, digest_name(arena, digest));
  return write_all(arena, files, folder, diag) ? folder : NULL;
}
