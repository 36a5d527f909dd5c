// A lab's file comes in, and the student's own files that it includes go out. Nothing else of a
// submission reaches the compiler, so nothing else can change its grade or cause a regrade.
#include <inttypes.h>

#include "base/file.h"
#include "base/utf8.h"
#include "tool/grade/picking.h"

enum { MOST_INCLUDES = 1000 };

static const char *skip_blanks(const char *at) {
  for (size_t length; (length = strspn(at, " \t")) || (length = utf8_odd_space(at));) at += length;
  return at;
}

// include = "#" "include" '"' name '"'. Returns the next one's name, or NULL, and leaves `text` at
// its opening quote.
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

typedef struct {
  Arena *arena;
  const Handin *handin;
  Pick *pick;
  Strings given; // the lab's files and the harness's
  Map found;     // by a name in the submission: the path of the student's own file, or ""
  size_t includes;
} IncludeReader;

// The lab's own headers always come from the pack, whatever the student has made of their copies.
static void exclude_given(IncludeReader *reader, const Lab *lab) {
  Arena *arena = reader->arena;
  Files given = {0};
  Diag diag; // a pack that cannot be read fails in the verdict
  files_add_given(arena, &given, lab, DIALECT_CUDA, &diag);
  files_add_harness(arena, &given, DIALECT_CUDA, &diag);
  reader->given = given.names;
  const char *from = reader->pick->files.items->name;
  for (size_t i = 0; i < given.names.count; i++) {
    const char *name = given.names.items[i];
    bool is_labs = i < lab->given.count;
    const char *in_workspace =
        is_labs ? NULL : locate(arena, from, path_join(arena, "../../harness", name));
    if (in_workspace) map_put_name(&reader->found, in_workspace, "");
    if (is_labs || lab->kind == LAB_FUNCTION)
      map_put_name(&reader->found, locate(arena, from, name), "");
  }
}

// Whether the student handed in a file of this name, which it then adds.
static bool take_own(IncludeReader *reader, const char *name) {
  if (!name) return false;
  const char *path = map_get_name(&reader->found, name);
  if (path) return *path;
  const HandinFile *file = find_newest(reader->handin, name);
  map_put_name(&reader->found, name, file ? (char *)file->path : "");
  if (file)
    VEC_PUSH(&reader->pick->files,
             (PickedFile){arena_format(reader->arena, "%s", name), file->path});
  return file != NULL;
}

// A path to the harness or to a given header leads nowhere outside the student's own machine. So a
// copy of the file is judged, in which the name stands alone.
static void read_file(IncludeReader *reader, size_t index, const Lab *lab) {
  Arena scratch = {0};
  size_t length = 0;
  PickedFile file = reader->pick->files.items[index];
  const char *text = file_read(&scratch, file.path, &length, NULL), *rest = text, *copied = text;
  Text copy = {0};
  for (const char *name;
       rest && (name = next_include(&scratch, &rest)) && reader->includes++ < MOST_INCLUDES;) {
    if (take_own(reader, locate(&scratch, file.name, name)) || path_name(name) == name ||
        !strings_have(&reader->given, path_name(name)))
      continue;
    text_append(&copy, copied, (size_t)(rest + 1 - copied));
    copied = rest + 1 + (path_name(name) - name);
  }
  if (copy.length) {
    text_append(&copy, copied, length - (size_t)(copied - text));
    const char *path = arena_format(reader->arena, "%s/%s-%" PRIx64, reader->handin->scratch,
                                    lab->name, hash_bytes(0, copy.bytes, copy.length));
    if (file_write(path, copy.bytes, copy.length, NULL))
      reader->pick->files.items[index].path = path;
  }
  text_free(&copy);
  arena_free(&scratch);
}

void pick_includes(Arena *arena, const Handin *handin, const Lab *lab, Pick *pick) {
  IncludeReader reader = {.arena = arena, .handin = handin, .pick = pick};
  map_put_name(&reader.found, pick->files.items->name, (char *)pick->files.items->path);
  exclude_given(&reader, lab);
  for (size_t i = 0; i < pick->files.count; i++) read_file(&reader, i, lab);
  map_free(&reader.found);
  drop_common_folders(pick);
}
