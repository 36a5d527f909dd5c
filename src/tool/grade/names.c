#include "tool/grade/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/file.h"

static const char DIGITS[] = "0123456789";

// The length of the number at `text` if an underscore follows it, or else 0.
static size_t number_length(const char *text) {
  size_t length = strspn(text, DIGITS);
  return text[length] == '_' ? length : 0;
}

static bool skip(const char **text, const char *prefix) {
  if (strncasecmp(*text, prefix, strlen(prefix)) != 0) return false;
  *text += strlen(prefix);
  return true;
}

static bool ends_in(const char *text, size_t length, const char *suffix) {
  size_t size = strlen(suffix);
  return length > size && !strncasecmp(text + length - size, suffix, size);
}

// moodle = full name "_" id "_assignsubmission" ("_file" | "_onlinetext")? ("_" original?)?
static bool parse_moodle(Arena *arena, const char *name, bool is_folder, SubmissionName *parsed) {
  const char *rest = strstr(name, "_assignsubmission"), *id = rest;
  while (id && id > name && isdigit((unsigned char)id[-1])) id--;
  if (id == rest || id == name || id[-1] != '_') return false;
  *parsed = (SubmissionName){.platform = PLATFORM_MOODLE,
                             .student = arena_string(arena, name, (size_t)(id - 1 - name)),
                             .id = arena_string(arena, id, (size_t)(rest - id))};
  rest += strlen("_assignsubmission");
  if (!skip(&rest, "_file_") && !skip(&rest, "_onlinetext_")) skip(&rest, "_");
  parsed->original = is_folder ? "" : rest;
  return true;
}

// anonymous = "LATE_"? "anon_" id "_" attachment "_" original
static bool parse_anonymous(Arena *arena, const char *name, SubmissionName *parsed) {
  bool is_late = skip(&name, "LATE_");
  const char *id = name;
  if (!skip(&id, "anon_")) return false;
  const char *end = id + strcspn(id, "_");
  size_t length = *end && end > id ? number_length(end + 1) : 0;
  if (!length) return false;
  *parsed = (SubmissionName){.platform = PLATFORM_ANONYMOUS,
                             .student = arena_string(arena, name, (size_t)(end - name)),
                             .id = arena_string(arena, id, (size_t)(end - id)),
                             .original = end + length + 2,
                             .upload = strtoull(end + 1, NULL, 10),
                             .is_late = is_late};
  return true;
}

// Of three numbers in a row, the first ends the student's name ("team_2_815_90210_a.zip"), or the
// last begins the file's ("ann_815_9021_2024_report.pdf"). A lab's file begins with no number.
static bool number_ends_name(const char *first) {
  size_t length = number_length(first);
  const char *second = first + length + 1;
  size_t second_length = number_length(second);
  const char *third = second_length ? second + second_length + 1 : "";
  if (!number_length(third) || *third == '0') return false;
  if (*first == '0') return true;
  return number_length(third) >= second_length && (length <= 2 || name_is_source(third));
}

// canvas = name "_LATE"? "_" id "_" (attachment "_" original | "text.html" | "link.html")
static bool parse_canvas(Arena *arena, const char *name, SubmissionName *parsed) {
  for (const char *end = name; *end && (end = strchr(end + 1, '_'));) {
    size_t id_length = number_length(end + 1), length = (size_t)(end - name);
    if (!id_length) continue;
    const char *rest = end + id_length + 2;
    size_t upload_length = number_length(rest);
    bool is_late = ends_in(name, length, "_LATE");
    if (!upload_length && strcmp(rest, "text.html") != 0 && strcmp(rest, "link.html") != 0)
      continue;
    if (!is_late && number_ends_name(end + 1)) continue;
    *parsed = (SubmissionName){
        .platform = PLATFORM_CANVAS,
        .student = arena_string(arena, name, is_late ? length - strlen("_LATE") : length),
        .id = arena_string(arena, end + 1, id_length),
        .original = upload_length ? rest + upload_length + 1 : rest,
        .upload = strtoull(rest, NULL, 10),
        .is_late = is_late};
    return true;
  }
  return false;
}

SubmissionName name_parse(Arena *arena, const char *name, bool is_folder) {
  SubmissionName parsed;
  if (parse_moodle(arena, name, is_folder, &parsed)) return parsed;
  if (!is_folder && (parse_anonymous(arena, name, &parsed) || parse_canvas(arena, name, &parsed)))
    return parsed;
  size_t length = strlen(name) - (is_folder ? 0 : name_archive_suffix(name));
  return (SubmissionName){
      .student = arena_string(arena, name, length), .id = "", .original = is_folder ? "" : name};
}

// Canvas counts resubmissions up to "-7", and gives each later one a UUID.
static bool take_uuid(const char *name, size_t *length, uint64_t *version) {
  static const char FORM[] = "-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  enum { FIRST_WITH_UUID = 8, FORM_LENGTH = sizeof FORM - 1 };
  if (*length <= FORM_LENGTH) return false;
  const char *suffix = name + *length - FORM_LENGTH;
  for (size_t i = 0; i < FORM_LENGTH; i++)
    if (FORM[i] == '-' ? suffix[i] != '-' : !isxdigit((unsigned char)suffix[i])) return false;
  *length -= FORM_LENGTH;
  *version += FIRST_WITH_UUID;
  return true;
}

// Takes one "-2", "(2)", " (2)" or UUID from the end of the first `*length` bytes.
static bool take_version(const char *name, size_t *length, uint64_t *version) {
  if (take_uuid(name, length, version)) return true;
  bool is_bracketed = *length && name[*length - 1] == ')';
  size_t end = *length - is_bracketed, start = end;
  while (start && isdigit((unsigned char)name[start - 1])) start--;
  if (start == end || start < 2 || name[start - 1] != (is_bracketed ? '(' : '-')) return false;
  *version += strtoull(name + start, NULL, 10);
  *length = start - 1 - (is_bracketed && start > 2 && name[start - 2] == ' ');
  return true;
}

const char *name_without_version(Arena *arena, const char *name, uint64_t *version) {
  const char *extension = path_extension(name);
  size_t length = strlen(name) - strlen(extension);
  *version = 0;
  while (take_version(name, &length, version)) continue;
  return arena_format(arena, "%.*s%s", (int)length, name, extension);
}

static int plain(char c) { return c == ' ' || c == '-' ? '_' : tolower((unsigned char)c); }

static bool alike(const char *a, const char *b, size_t length) {
  for (size_t i = 0; i < length; i++)
    if (plain(a[i]) != plain(b[i])) return false;
  return true;
}

bool name_matches(const char *name, const char *wanted, uint64_t *version) {
  const char *extension = path_extension(name), *wanted_extension = path_extension(wanted);
  size_t length = strlen(name) - strlen(extension);
  size_t wanted_length = strlen(wanted) - strlen(wanted_extension);
  *version = 0;
  if (strcasecmp(extension, wanted_extension) != 0) return false;
  while (length > wanted_length && take_version(name, &length, version)) continue;
  return length == wanted_length && alike(name, wanted, length);
}

static size_t suffix_among(const char *name, const char *const *suffixes) {
  for (; *suffixes; suffixes++)
    if (ends_in(name, strlen(name), *suffixes)) return strlen(*suffixes);
  return 0;
}

size_t name_archive_suffix(const char *name) {
  return suffix_among(name, (const char *const[]){".zip", ".tar", ".tar.gz", ".tgz", NULL});
}

bool name_is_source(const char *name) {
  return suffix_among(name, (const char *const[]){".cu", ".hip", ".cpp", ".cuh", ".h", NULL}) != 0;
}

static bool any_component(const char *path, bool (*test)(const char *name, size_t length)) {
  for (size_t length;; path += length + 1) {
    length = strcspn(path, "/");
    if (test(path, length)) return true;
    if (!path[length]) return false;
  }
}

static bool is_parent(const char *name, size_t length) {
  return length == 2 && !strncmp(name, "..", 2);
}

static bool is_litter(const char *name, size_t length) {
  static const char *const litter[] = {"__MACOSX", "Thumbs.db", "desktop.ini"};
  for (size_t i = 0; i < COUNT_OF(litter); i++)
    if (length == strlen(litter[i]) && !strncasecmp(name, litter[i], length)) return true;
  return length > 1 && *name == '.' && !is_parent(name, length);
}

bool name_is_litter(const char *path) { return any_component(path, is_litter); }

bool name_escapes(const char *path) {
  bool has_drive = isalpha((unsigned char)path[0]) && !strncmp(path + 1, ":/", 2);
  return *path == '/' || has_drive || any_component(path, is_parent);
}
