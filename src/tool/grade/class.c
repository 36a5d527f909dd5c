#include "tool/grade/class.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/vec.h"
#include "tool/course/workspace.h"
#include "tool/grade/unicode.h"
#include "tool/grade/zip.h"

enum { MOST_WARNINGS = 50, KEY_NAME_BYTES = 48 };

static const char KEY_LETTERS[] = "abcdefghijklmnopqrstuvwxyz0123456789";

typedef struct {
  Arena *arena;
  Class *class;
  VEC(Student *) students;
  size_t strays;
} ClassReader;

// "ann" stays "ann". Any other name keeps its plain letters, and gains its id or a hash.
const char *class_key(Arena *arena, const SubmissionName *name) {
  const char *student = name->student;
  size_t length = strlen(student), kept = 0;
  if (!*name->id && length <= KEY_NAME_BYTES && strspn(student, KEY_LETTERS) &&
      strspn(student, arena_format(arena, "%s_-", KEY_LETTERS)) == length)
    return student;
  char letters[KEY_NAME_BYTES + 1] = {0};
  for (const char *c = unicode_fold(arena, student, false); *c && kept < KEY_NAME_BYTES; c++)
    if (strchr(KEY_LETTERS, *c)) letters[kept++] = *c;
  length = strlen(name->id);
  if (length && length <= KEY_NAME_BYTES && strspn(name->id, KEY_LETTERS) == length)
    return arena_format(arena, "%s.%s", kept ? letters : "student", name->id);
  return arena_format(arena, "%s.%012" PRIx64, kept ? letters : "student",
                      hash_bytes(hash_bytes(0, name->id, length), student, strlen(student)) >> 16);
}

static Student *enrol(ClassReader *reader, Arena *scratch, const SubmissionName *name) {
  const char *key = class_key(scratch, name);
  Student *student = map_get_name(&reader->class->by_key, key);
  if (!student) {
    student = ARENA_NEW(reader->arena, Student, 1);
    *student = (Student){.name = unicode_name(reader->arena, name->student, "CP1252"),
                         .id = unicode_name(reader->arena, name->id, "CP1252"),
                         .key = arena_format(reader->arena, "%s", key),
                         .platform = name->platform};
    map_put_name(&reader->class->by_key, key, student);
    VEC_PUSH(&reader->students, student);
  }
  student->is_late |= name->is_late;
  if (name->upload > student->upload && name->upload <= INT64_MAX) student->upload = name->upload;
  return student;
}

static void warn(ClassReader *reader, const char *name, const char *why) {
  if (reader->strays++ >= MOST_WARNINGS) return;
  strings_add(
      reader->arena, &reader->class->warnings,
      arena_format(reader->arena, "%s %s", unicode_name(reader->arena, name, "CP1252"), why));
}

// A loose file with nobody's name on it gets a row if it may be somebody's work.
static bool may_be_work(const SubmissionName *name) {
  return name->platform || !*name->original || name_archive_suffix(name->original) ||
         name_is_source(name->original);
}

// A folder

static const char **list_visible(Arena *arena, const char *folder, const char *out, Diag *diag) {
  const char **names = folder_list(arena, folder, diag), **kept = names;
  const char *real = path_resolve(arena, folder), *skipped = out ? path_resolve(arena, out) : NULL;
  for (const char **name = names; name && *name; name++) {
    bool is_out = real && skipped && !strcmp(path_join(arena, real, *name), skipped);
    if (!is_out && !name_is_litter(*name)) *kept++ = *name;
  }
  if (kept) *kept = NULL;
  return names;
}

// Unpacking a download often leaves it one folder down.
static bool wraps_download(Arena *arena, const char *folder) {
  if (name_parse(arena, path_name(folder), true).platform) return false;
  for (const char **name = folder_list(arena, folder, NULL); name && *name; name++)
    if (name_parse(arena, *name, file_is_folder(path_join(arena, folder, *name))).platform)
      return true;
  return false;
}

static bool read_folder(ClassReader *reader, const char *folder, const char *out, Diag *diag) {
  Arena *arena = reader->arena;
  const char **names = list_visible(arena, folder, out, diag);
  if (names && names[0] && !names[1] && wraps_download(arena, path_join(arena, folder, *names)))
    return read_folder(reader, path_join(arena, folder, *names), out, diag);
  for (const char **next = names; next && *next; next++) {
    const char *path = path_join(arena, folder, *next);
    SubmissionName name = name_parse(arena, *next, file_is_folder(path));
    struct stat status;
    bool is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    if (is_link || may_be_work(&name))
      strings_add(arena, &enrol(reader, arena, &name)->paths, path);
    else
      warn(reader, *next, "belongs to no student");
  }
  return names != NULL;
}

// A zip

static SubmissionName parse_entry(Arena *arena, const Class *class, const char *entry,
                                  bool is_folder) {
  size_t skipped = strlen(class->wrapper);
  if (!strncmp(entry, class->wrapper, skipped)) entry += skipped;
  size_t length = strcspn(entry, "/");
  SubmissionName name =
      name_parse(arena, arena_string(arena, entry, length), is_folder || entry[length]);
  if (entry[length]) name.original = entry + length + 1;
  return name;
}

static bool is_outside(const char *entry) {
  return name_escapes(strndupa(entry, strcspn(entry, "/") + 1));
}

Student *class_owner(Arena *arena, const Class *class, const char *entry, bool is_folder,
                     const char **own, uint64_t *upload) {
  if (is_outside(entry)) return NULL;
  SubmissionName name = parse_entry(arena, class, entry, is_folder);
  *own = name.original;
  *upload = name.upload;
  return map_get_name(&class->by_key, class_key(arena, &name));
}

// One folder around everything is no student if it holds a download, or folders and no source.
static const char *find_wrapper(Arena *arena, const char *path) {
  const char *wrapper = NULL;
  bool is_single = true, holds_download = false, holds_students = false, holds_work = false;
  Zip zip;
  for (zip_open(&zip, path, false); is_single && zip_next(&zip);) {
    const char *slash = strchr(zip.name, '/');
    holds_work |= slash && !strcmp(slash + 1, WORKSPACE_SETTINGS);
    if (name_is_litter(zip.name) || is_outside(zip.name) || zip.kind == ENTRY_FOLDER) continue;
    if (!wrapper && slash) wrapper = arena_string(arena, zip.name, (size_t)(slash + 1 - zip.name));
    is_single = slash && text_starts_with(zip.name, wrapper);
    if (!is_single) break;
    bool is_deep = strchr(slash + 1, '/') != NULL;
    const char *second = arena_string(&zip.arena, slash + 1, strcspn(slash + 1, "/"));
    holds_download |= name_parse(&zip.arena, second, is_deep).platform != PLATFORM_NONE;
    holds_students |= is_deep || name_archive_suffix(second);
    holds_work |= !is_deep && name_is_source(second);
  }
  zip_close(&zip);
  if (!wrapper || !is_single || name_parse(arena, wrapper, true).platform) return "";
  return holds_download || (holds_students && !holds_work) ? wrapper : "";
}

static void read_entry(ClassReader *reader, Zip *zip) {
  const char *entry = zip->name, *wrapper = reader->class->wrapper;
  if (is_outside(entry)) {
    warn(reader, entry, "was refused: its path leads out of the zip");
    return;
  }
  if (strlen(entry) < strlen(wrapper) && zip->kind == ENTRY_FOLDER) return;
  SubmissionName name = parse_entry(&zip->arena, reader->class, entry, zip->kind == ENTRY_FOLDER);
  bool is_loose = !strchr(entry + strnlen(entry, strlen(wrapper)), '/');
  if (!*entry || name_is_litter(name.student)) return;
  if (is_loose && !may_be_work(&name)) {
    warn(reader, entry, "belongs to no student");
    return;
  }
  Student *student = enrol(reader, &zip->arena, &name);
  if (!student->first_entry) student->first_entry = zip->count;
  student->last_entry = zip->count;
}

static bool read_zip(ClassReader *reader, const char *path, Diag *diag) {
  reader->class->wrapper = find_wrapper(reader->arena, path);
  Zip zip;
  for (zip_open(&zip, path, false); zip_next(&zip);) read_entry(reader, &zip);
  bool is_whole = !zip.failure;
  if (!is_whole)
    diag_error(diag, "%s is neither a folder nor a whole zip (%s); was its download cut short?",
               path, zip.failure);
  zip_close(&zip);
  return is_whole;
}

static void finish(ClassReader *reader) {
  Class *class = reader->class;
  class->count = reader->students.count;
  class->students = ARENA_NEW(reader->arena, Student *, class->count + 1);
  for (size_t i = 0; i < class->count; i++) class->students[i] = reader->students.items[i];
  VEC_FREE(&reader->students);
  if (reader->strays > MOST_WARNINGS)
    strings_add(reader->arena, &class->warnings,
                arena_format(reader->arena, "%zu more entries belong to no student",
                             reader->strays - MOST_WARNINGS));
}

void class_of_one(Arena *arena, const char *folder, Class *class) {
  *class = (Class){.path = folder, .wrapper = ""};
  ClassReader reader = {.arena = arena, .class = class};
  const char *real = path_resolve(arena, folder);
  if (!real) real = folder;
  SubmissionName name = name_parse(arena, path_name(real), true);
  strings_add(arena, &enrol(&reader, arena, &name)->paths, real);
  finish(&reader);
}

bool class_read(Arena *arena, const char *path, const char *out, Class *class, Diag *diag) {
  if (file_exists(path_join(arena, path, WORKSPACE_SETTINGS))) {
    class_of_one(arena, path, class);
    return true;
  }
  *class = (Class){.path = path, .is_zip = !file_is_folder(path), .wrapper = ""};
  if (!file_exists(path)) return diag_error(diag, "there is no folder or zip %s", path);
  ClassReader reader = {.arena = arena, .class = class};
  bool is_read =
      class->is_zip ? read_zip(&reader, path, diag) : read_folder(&reader, path, out, diag);
  finish(&reader);
  if (is_read && !class->count)
    return diag_error(diag,
                      "%s holds no submission: expected a folder for each student, or the "
                      "files of a Canvas or Moodle download",
                      path);
  return is_read;
}

void class_free(Class *class) { map_free(&class->by_key); }
