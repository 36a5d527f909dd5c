#include "course/pack.h"

#include <ctype.h>
#include <ini.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/suggest.h"
#include "base/vec.h"
#include "toolchain/install.h"

const char *pack_builtin_folder(Arena *arena) {
  const char *folder = install_path(arena, "share/warplab/course");
  const char *resolved = path_resolve(arena, folder);
  return resolved ? resolved : folder;
}

const char *pack_read_text(Arena *arena, const char *path, Diag *diag) {
  size_t length = 0;
  char *text = file_read(arena, path, &length, diag), *to = text;
  if (!text) return NULL;
  if (strlen(text) != length) {
    diag_error(diag, "%s is UTF-16 or not text: save it as UTF-8", path);
    return NULL;
  }
  for (const char *from = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text; *from;) {
    bool is_space = !strncmp(from, "\xc2\xa0", 2), is_pair = is_space || !strncmp(from, "\r\n", 2);
    *to++ = (char)(is_space ? ' ' : *from == '\r' ? '\n' : *from);
    from += is_pair ? 2 : 1;
  }
  *to = '\0';
  return text;
}

// What one .ini file may set. A NULL place means that its key does not belong in that file.
typedef struct {
  Arena *arena;
  const char *section;
  const char **format, **name, **title, **starter_fails;
  Strings *quiet_warnings, *libraries, *hip_rules;
  const char *problem; // the first one
} IniFile;

static const char *trimmed(Arena *arena, const char *start, const char *end) {
  while (start < end && isspace((unsigned char)*start)) start++;
  while (end > start && isspace((unsigned char)end[-1])) end--;
  return arena_string(arena, start, (size_t)(end - start));
}

static const char *add_rule(IniFile *file, const char *value) {
  const char *arrow = strstr(value, "=>");
  if (!arrow || arrow == value) return "a rule has the form `replace = OLD => NEW`";
  strings_add(file->arena, file->hip_rules, trimmed(file->arena, value, arrow));
  strings_add(file->arena, file->hip_rules, trimmed(file->arena, arrow + 2, strchr(arrow, '\0')));
  return NULL;
}

static void add_words(Arena *arena, Strings *list, const char *text) {
  for (size_t length; (length = strcspn(text += strspn(text, " ,"), " ,")); text += length)
    strings_add(arena, list, arena_string(arena, text, length));
}

// Returns the problem, or NULL.
static const char *set_key(IniFile *file, const char *section, const char *key, const char *value) {
  if (!strcasecmp(section, "hip") && !strcasecmp(key, "replace")) return add_rule(file, value);
  const struct {
    const char *key, **place;
  } texts[] = {{"format", file->format},
               {"name", file->name},
               {"title", file->title},
               {"starter_fails", file->starter_fails}};
  bool is_own_section = !strcasecmp(section, file->section);
  for (size_t i = 0; is_own_section && i < COUNT_OF(texts); i++) {
    if (!texts[i].place || strcasecmp(key, texts[i].key) != 0) continue;
    *texts[i].place = arena_string(file->arena, value, strlen(value));
    return NULL;
  }
  Strings *list = !strcasecmp(key, "quiet_warnings") ? file->quiet_warnings
                  : !strcasecmp(key, "libraries")    ? file->libraries
                                                     : NULL;
  if (!is_own_section || !list)
    return arena_format(file->arena, "there is no key `%s` in [%s]", key, section);
  add_words(file->arena, list, value);
  return NULL;
}

static int on_key(void *context, const char *section, const char *key, const char *value) {
  IniFile *file = context;
  const char *problem = set_key(file, section, key, value);
  if (!file->problem) file->problem = problem;
  return !problem;
}

static bool read_ini(IniFile *file, const char *path, Diag *diag) {
  const char *text = pack_read_text(file->arena, path, diag);
  if (!text) return false;
  int line = ini_parse_string(text, on_key, file);
  if (line)
    return diag_error(diag, "%s:%d: %s", path, line,
                      file->problem ? file->problem : "expected `key = value` or `[section]`");
  if (!*file->title || !**file->title)
    return diag_error(diag, "%s: [%s] needs a `title`", path, file->section);
  return true;
}

// "05_saxpy" gives "saxpy", and a name of any other form NULL.
static const char *after_number(const char *name) {
  size_t digits = strspn(name, "0123456789");
  return digits && name[digits] == '_' && name[digits + 1] ? name + digits + 1 : NULL;
}

static int by_number(const void *left, const void *right) {
  const char *a = *(const char *const *)left, *b = *(const char *const *)right;
  unsigned long first = strtoul(a, NULL, 10), second = strtoul(b, NULL, 10);
  return first != second ? (first > second) - (first < second) : strcmp(a, b);
}

// The entries named NUMBER_name, by number: folders, or with an `extension` such files.
static Strings numbered_entries(Arena *arena, const char *folder, const char *extension) {
  Strings entries = {0};
  for (const char **name = folder_list(arena, folder, NULL); name && *name; name++) {
    bool fits = extension ? !strcmp(path_extension(*name), extension)
                          : file_is_folder(path_join(arena, folder, *name));
    if (fits && after_number(*name)) strings_add(arena, &entries, *name);
  }
  if (entries.count) qsort(entries.items, entries.count, sizeof *entries.items, by_number);
  return entries;
}

// `prefix` leads from the lab's folder to the one to list. A lab's own file hides its chapter's.
static void list_given(Arena *arena, Lab *lab, const char *prefix) {
  const char *folder = arena_format(arena, "%s/%s", lab->folder, prefix);
  const char *starter = arena_format(arena, "%s.cu", lab->name);
  for (const char **name = folder_list(arena, folder, NULL); name && *name; name++) {
    if (*prefix && file_exists(path_join(arena, lab->folder, *name))) continue;
    const char *extension = path_extension(*name);
    bool is_main = !strcmp(*name, "main.cpp");
    lab->has_main |= is_main;
    bool is_code = !strcmp(extension, ".h") || !strcmp(extension, ".cuh") ||
                   !strcmp(extension, ".cu") || !strcmp(*name, "check.cpp") || is_main;
    if (is_code && **name != '.' && strcmp(*name, starter) != 0)
      strings_add(arena, &lab->given, arena_format(arena, "%s%s", prefix, *name));
  }
}

static void list_files(Arena *arena, Lab *lab) {
  list_given(arena, lab, "");
  list_given(arena, lab, "../");
  Strings steps = numbered_entries(arena, path_join(arena, lab->folder, "solutions"), ".cu");
  for (size_t i = 0; i < steps.count; i++)
    strings_add(arena, &lab->solutions, path_join(arena, "solutions", steps.items[i]));
  const char *vendor = path_join(arena, lab->folder, "vendor");
  for (const char **name = folder_list(arena, vendor, NULL); name && *name && !lab->vendor; name++)
    if (**name != '.' && !strcmp(path_extension(*name), ".cu"))
      lab->vendor = path_join(arena, "vendor", *name);
}

static bool load_lab(Arena *arena, Lab *lab, Diag *diag) {
  if (lab->name[strspn(lab->name, "abcdefghijklmnopqrstuvwxyz0123456789_")])
    return diag_error(diag, "%s: a lab's name has only a-z, 0-9 and _", lab->folder);
  IniFile file = {.arena = arena,
                  .section = "lab",
                  .title = &lab->title,
                  .starter_fails = &lab->starter_fails,
                  .quiet_warnings = &lab->quiet_warnings,
                  .libraries = &lab->libraries,
                  .hip_rules = &lab->hip_rules};
  if (!read_ini(&file, path_join(arena, lab->folder, "lab.ini"), diag)) return false;
  const char *needed[] = {arena_format(arena, "%s.cu", lab->name), "check.cpp", "lesson.md"};
  for (size_t i = 0; i < COUNT_OF(needed); i++)
    if (!file_exists(path_join(arena, lab->folder, needed[i])))
      return diag_error(diag, "%s: the lab has no %s", lab->folder, needed[i]);
  list_files(arena, lab);
  return true;
}

// "1_first_contact" gives "First contact".
static const char *chapter_title(Arena *arena, const char *folder_name) {
  char *title = arena_format(arena, "%s", after_number(folder_name));
  for (char *c = title; *c; c++)
    if (*c == '_') *c = ' ';
  title[0] = (char)toupper((unsigned char)title[0]);
  return title;
}

static void find_labs(Arena *arena, Pack *pack) {
  VEC(Lab) labs = {0};
  Strings chapters = numbered_entries(arena, pack->folder, NULL);
  for (size_t c = 0; c < chapters.count; c++) {
    const char *folder = path_join(arena, pack->folder, chapters.items[c]);
    Strings names = numbered_entries(arena, folder, NULL);
    for (size_t i = 0; i < names.count; i++)
      VEC_PUSH(&labs, (Lab){.pack = pack,
                            .points = LAB_DEFAULT_POINTS,
                            .name = after_number(names.items[i]),
                            .folder = path_join(arena, folder, names.items[i]),
                            .chapter_folder = chapters.items[c],
                            .chapter = chapter_title(arena, chapters.items[c])});
  }
  pack->lab_count = labs.count;
  if (labs.count) pack->labs = arena_copy(arena, labs.items, labs.count * sizeof(Lab));
  VEC_FREE(&labs);
}

static bool load_labs(Arena *arena, Pack *pack, Diag *diag) {
  find_labs(arena, pack);
  if (!pack->lab_count)
    return diag_error(diag, "%s has no lab: one is a folder such as 1_chapter/01_name",
                      pack->folder);
  for (Lab *lab = pack->labs; lab < pack->labs + pack->lab_count; lab++) {
    if (!load_lab(arena, lab, diag)) return false;
    for (const Lab *earlier = pack->labs; earlier < lab; earlier++)
      if (!strcmp(earlier->name, lab->name))
        return diag_error(diag, "%s and %s are labs of one name", earlier->folder, lab->folder);
  }
  return true;
}

static bool load_settings(Arena *arena, Pack *pack, Diag *diag) {
  const char *path = path_join(arena, pack->folder, "pack.ini"), *format = NULL;
  if (!file_exists(path))
    return diag_error(diag, "%s is no pack: it has no pack.ini", pack->folder);
  IniFile file = {.arena = arena,
                  .section = "pack",
                  .format = &format,
                  .name = &pack->name,
                  .title = &pack->title,
                  .hip_rules = &pack->hip_rules};
  // A later format may have keys that this one lacks, so its number is judged first.
  bool is_valid = read_ini(&file, path, diag);
  if (format && strcmp(format, arena_format(arena, "%d", PACK_FORMAT)) != 0)
    return diag_error(diag, "%s has format %s, and this warplab reads format %d", path, format,
                      PACK_FORMAT);
  if (is_valid && !format)
    return diag_error(diag, "%s: [pack] needs `format = %d`", path, PACK_FORMAT);
  return is_valid;
}

const Pack *pack_load(Arena *arena, const char *folder, Diag *diag) {
  Pack *pack = ARENA_NEW(arena, Pack, 1);
  const char *resolved = path_resolve(arena, folder);
  pack->folder = resolved ? resolved : folder;
  pack->name = path_name(pack->folder);
  return load_settings(arena, pack, diag) && load_labs(arena, pack, diag) ? pack : NULL;
}

const Lab *pack_find(Arena *arena, const Pack *pack, const char *name, Diag *diag) {
  Strings names = {0};
  for (size_t i = 0; i < pack->lab_count; i++) {
    if (!strcmp(pack->labs[i].name, name)) return &pack->labs[i];
    strings_add(arena, &names, pack->labs[i].name);
  }
  const char *meant = suggest_name(name, names.items);
  if (meant)
    diag_error(diag, "there is no lab '%s'; did you mean %s?", name, meant);
  else
    diag_error(diag, "there is no lab '%s'; `warplab list` shows them all", name);
  return NULL;
}
