// A lab's file comes in, and the student's own files that it includes go out. Nothing else of a
// submission reaches the compiler, so nothing else can change its grade or cause a regrade.
#include "base/file.h"
#include "base/utf8.h"
#include "tool/grade/picking.h"

enum { MOST_INCLUDES = 1000 };

static const char *skip_blanks(const char *at) {
  for (size_t length; (length = strspn(at, " \t")) || (length = utf8_odd_space(at));) at += length;
  return at;
}

// include = "#" "include" '"' name '"'. Returns the next one's name, or NULL.
static const char *next_include(Arena *arena, const char **text) {
  for (const char *at; (at = strchr(*text, '#'));) {
    *text = skip_blanks(at + 1);
    if (!text_starts_with(*text, "include")) continue;
    *text = skip_blanks(*text + strlen("include"));
    if (**text == '"') return arena_string(arena, *text + 1, strcspn(*text + 1, "\"\n"));
  }
  return NULL;
}

// What `name` means in the file `from`, or NULL if that is outside the submission.
static const char *locate(Arena *arena, const char *from, const char *name) {
  char *path = arena_alloc(arena, strlen(from) + strlen(name) + 2);
  char *end = mempcpy(path, from, (size_t)(path_name(from) - from));
  if (*name == '/') return NULL;
  for (size_t length; *name; name += length) {
    length = strcspn(name, "/");
    length += name[length] != '\0';
    if (!strncmp(name, "../", 3)) {
      if (end == path) return NULL;
      for (end--; end > path && end[-1] != '/';) end--;
    } else if (strncmp(name, "./", 2) != 0 && *name != '/') {
      end = mempcpy(end, name, length);
    }
  }
  *end = '\0';
  return path;
}

static const HandinFile *find_newest(const Handin *handin, const char *name) {
  const HandinFile *newest = NULL;
  uint64_t newest_version = 0, version = 0;
  VEC_FOR_EACH (file, &handin->files) {
    if (!file->path || !name_matches(file->name, name, &version)) continue;
    // Only Canvas renames a header; elsewhere the name that the code gives is the one meant.
    if (!file->upload && !strcmp(file->name, name)) return file;
    if (newest && (file->upload != newest->upload ? file->upload < newest->upload
                                                  : version <= newest_version))
      continue;
    newest = file;
    newest_version = version;
  }
  return newest;
}

// The lab's own headers always come from the pack, whatever the student has made of their copies.
static void exclude_given(Arena *arena, const Lab *lab, const char *from, Map *seen) {
  Files given = {0};
  Diag diag; // a pack that cannot be read fails in the verdict
  files_add_given(arena, &given, lab, DIALECT_CUDA, &diag);
  if (lab->kind == LAB_FUNCTION) files_add_harness(arena, &given, DIALECT_CUDA, &diag);
  for (size_t i = 0; i < given.names.count; i++)
    map_put_name(seen, locate(arena, from, given.names.items[i]), seen);
}

static void drop_common_folders(Pick *pick) {
  for (const char *slash; (slash = strchr(pick->files.items[0].name, '/'));) {
    const char *first = pick->files.items[0].name;
    size_t length = (size_t)(slash + 1 - first);
    VEC_FOR_EACH (file, &pick->files) {
      if (strncmp(file->name, first, length) != 0) return;
    }
    VEC_FOR_EACH (file, &pick->files) file->name += length;
  }
}

void pick_includes(Arena *arena, const Handin *handin, const Lab *lab, Pick *pick) {
  Map seen = {0};
  map_put_name(&seen, pick->files.items[0].name, &seen);
  exclude_given(arena, lab, pick->files.items[0].name, &seen);
  for (size_t i = 0, includes = 0; i < pick->files.count; i++) {
    Arena scratch = {0};
    const char *text = file_read(&scratch, pick->files.items[i].path, NULL, NULL), *name = NULL;
    while (text && (name = next_include(&scratch, &text)) && includes++ < MOST_INCLUDES) {
      name = locate(&scratch, pick->files.items[i].name, name);
      if (!name || map_get_name(&seen, name)) continue;
      map_put_name(&seen, name, &seen);
      const HandinFile *file = find_newest(handin, name);
      if (file) VEC_PUSH(&pick->files, (PickedFile){arena_format(arena, "%s", name), file->path});
    }
    arena_free(&scratch);
  }
  map_free(&seen);
  drop_common_folders(pick);
}
