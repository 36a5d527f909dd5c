#include "tool/course/pack_keys.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/suggest.h"
#include "tool/course/forbidden.h"
#include "tool/course/pack_ini.h"
#include "tool/course/pack_pattern.h"

// One value on its way to its place.
typedef struct {
  Arena *arena;
  const char *folder; // the lab's
  const IniEntry *entry;
  Diag *diag;
} KeyValue;

typedef struct {
  const char *name;
  bool (*set)(const KeyValue *value, void *place);
  void *place;
} PackKey;

// Other dialects of .ini have quotes, and comments after #.
static bool refuse(const KeyValue *value, const char *wanted) {
  const char *text = value->entry->value;
  return pack_ini_error(value->entry, value->diag, "`%s` takes %s, not '%s'%s", value->entry->key,
                        wanted, text,
                        strchr(text, '#')      ? "; a comment after a value begins with ;"
                        : strpbrk(text, "\"'") ? "; leave out the quotes"
                                               : "");
}

static bool set_text(const KeyValue *value, void *place) {
  *(const char **)place = *value->entry->value ? value->entry->value : NULL;
  return true;
}

static bool set_words(const KeyValue *value, void *place) {
  const char *text = value->entry->value;
  for (size_t length; (length = strcspn(text += strspn(text, " \t,"), " \t,")); text += length)
    strings_add(value->arena, place, arena_string(value->arena, text, length));
  return true;
}

// Words as a shell divides them, with quotes and nothing else.
static bool set_arguments(const KeyValue *value, void *place) {
  const char *text = pack_straighten(value->arena, value->entry->value);
  while (*(text += strspn(text, " \t"))) {
    if (strchr("<>|", *text))
      return pack_ini_error(value->entry, value->diag,
                            "no shell reads `%s`: use `stdin` for <, and `output_file` for >",
                            value->entry->key);
    char *word = arena_alloc(value->arena, strlen(text) + 1), *to = word, quote = '\0';
    for (; *text && (quote || !strchr(" \t", *text)); text++) {
      if (quote ? *text == quote : strchr("'\"", *text) != NULL)
        quote = (char)(quote ? '\0' : *text);
      else
        *to++ = *text;
    }
    if (quote) return pack_ini_error(value->entry, value->diag, "a %c is never closed", quote);
    strings_add(value->arena, place, word);
  }
  return true;
}

static bool read_number(const KeyValue *value, double least, double most, double *number) {
  char *end = NULL;
  *number = strtod(value->entry->value, &end);
  return end != value->entry->value && !*end && *number >= least && *number <= most;
}

static bool set_points(const KeyValue *value, void *place) {
  double *points = place;
  if (!read_number(value, 0, 1e6, points)) return refuse(value, "a number such as 10 or 2.5");
  *points = round(*points * 100) / 100;
  return true;
}

static bool set_weight(const KeyValue *value, void *place) {
  return read_number(value, 0.01, 1e6, place) || refuse(value, "a number above 0, such as 2");
}

static bool set_tolerance(const KeyValue *value, void *place) {
  return read_number(value, 0, 1e6, place) || refuse(value, "a number such as 0.001 or 1e-5");
}

static bool set_work_limit(const KeyValue *value, void *place) {
  double limit = 0;
  if (!read_number(value, 1, 1e18, &limit))
    return refuse(value, "a number of warp instructions, such as 5e9");
  *(uint64_t *)place = (uint64_t)limit;
  return true;
}

static bool set_status(const KeyValue *value, void *place) {
  double status = 0;
  if (!read_number(value, 0, 255, &status) || status != floor(status))
    return refuse(value, "a whole number from 0 to 255");
  *(int *)place = (int)status;
  return true;
}

static bool set_flag(const KeyValue *value, void *place) {
  const char *text = value->entry->value;
  bool *flag = place;
  *flag = !strcasecmp(text, "yes") || !strcasecmp(text, "true");
  return *flag || !strcasecmp(text, "no") || !strcasecmp(text, "false") ||
         refuse(value, "yes or no");
}

static bool set_kind(const KeyValue *value, void *place) {
  static const char *const kinds[] = {
      [LAB_FUNCTION] = "function", [LAB_PROGRAM] = "program", [LAB_MAKE] = "make"};
  for (size_t i = 0; i < COUNT_OF(kinds); i++) {
    if (strcasecmp(value->entry->value, kinds[i]) != 0) continue;
    *(LabKind *)place = (LabKind)i;
    return true;
  }
  return refuse(value, "function, program or make");
}

// Any name will do, for a library of the course's own, unless it looks like a slip.
static bool set_forbidden(const KeyValue *value, void *place) {
  Strings words = {0}, known = {0}, names = {0};
  set_words(value, &words);
  const char *const *libraries = forbidden_known_libraries(value->arena);
  strings_add_all(value->arena, &known, libraries);
  STRINGS_ADD(value->arena, &known, "libraries", "nothing");
  for (const char **word = words.items; word && *word; word++) {
    const char *meant = suggest_name(*word, known.items);
    if (meant && strcasecmp(meant, *word) != 0)
      return pack_ini_error(value->entry, value->diag, "`forbid` has '%s'; did you mean `%s`?",
                            *word, meant);
    if (!strcasecmp(*word, "libraries"))
      strings_add_all(value->arena, &names, libraries);
    else if (strcasecmp(*word, "nothing") != 0)
      strings_add(value->arena, &names, *word);
  }
  *(Strings *)place = names;
  return true;
}

static bool set_pattern(const KeyValue *value, void *place) {
  const char *pattern = pack_straighten(value->arena, value->entry->value);
  const char *fault = pack_pattern_fault(value->arena, pattern);
  if (fault) return pack_ini_error(value->entry, value->diag, "'%s' %s", pattern, fault);
  strings_add(value->arena, place, pattern);
  return true;
}

static bool stays_inside(const char *path) {
  return *path && *path != '/' && *path != '-' && !strstr(path, "..");
}

static bool set_name(const KeyValue *value, void *place) {
  return stays_inside(value->entry->value) ? set_text(value, place)
                                           : refuse(value, "a name inside the lab's folder");
}

static bool set_input(const KeyValue *value, void *place) {
  if (!set_name(value, place)) return false;
  const char *path = pack_path(value->arena, value->folder, value->entry->value);
  return (file_exists(path) && !file_is_folder(path)) ||
         pack_ini_error(value->entry, value->diag, "there is no file %s", value->entry->value);
}

static bool set_fixed(const KeyValue *value, void *place) {
  const Strings *names = place;
  if (!set_arguments(value, place)) return false;
  for (size_t i = 0; i < names->count; i++) {
    const char *name = path_join(value->arena, "starter", names->items[i]);
    if (!stays_inside(names->items[i]) ||
        !file_exists(path_join(value->arena, value->folder, name)))
      return pack_ini_error(value->entry, value->diag, "there is no file %s", name);
  }
  return true;
}

static bool set_rule(const KeyValue *value, void *place) {
  const char *rule = value->entry->value, *arrow = strstr(rule, "=>");
  if (!arrow || arrow == rule)
    return pack_ini_error(value->entry, value->diag, "a rule has the form `replace = OLD => NEW`");
  strings_add(value->arena, place, pack_trim(value->arena, rule, arrow));
  strings_add(value->arena, place, pack_trim(value->arena, arrow + 2, strchr(arrow, '\0')));
  return true;
}

static bool set_device(const KeyValue *value, void *place) {
  return (*(const Device **)place = device_find(value->entry->value)) ||
         refuse(value, "a device such as mi300x or h100");
}

// `keys` ends with an empty one.
static bool set_key(const KeyValue *value, const PackKey *keys) {
  const IniEntry *entry = value->entry;
  Strings names = {0};
  for (; keys->name; keys++) {
    if (!strcasecmp(keys->name, entry->key)) return keys->set(value, keys->place);
    strings_add(value->arena, &names, keys->name);
  }
  const char *meant = suggest_name(entry->key, names.items);
  return pack_ini_error(entry, value->diag, "there is no key `%s` in [%s]%s", entry->key,
                        entry->section,
                        meant ? arena_format(value->arena, "; did you mean `%s`?", meant) : "");
}

static bool set_other_key(const KeyValue *value, const PackKey *hip_keys, const char *sections) {
  const IniEntry *entry = value->entry;
  if (!strcasecmp(entry->section, "hip")) return set_key(value, hip_keys);
  if (!*entry->section)
    return pack_ini_error(entry, value->diag, "`%s` is in no section; this file has %s", entry->key,
                          sections);
  return pack_ini_error(entry, value->diag, "`%s` is in [%s], but the sections are %s", entry->key,
                        entry->section, sections);
}

static const IniEntry *find(const IniEntry *entry, const char *section, const char *key) {
  for (; entry; entry = entry->next)
    if (!strcasecmp(entry->section, section) &&
        (key ? entry->key && !strcasecmp(entry->key, key) : !entry->key))
      return entry;
  return NULL;
}

static bool lacks(const char *path, const IniEntry *first, const char *section, const char *what,
                  Diag *diag) {
  const IniEntry *heading = find(first, section, NULL);
  return diag_error(diag, "%s:%d: [%s] needs %s", path, heading ? heading->line : 1, section, what);
}

bool pack_keys_read_pack(Arena *arena, Pack *pack, const char *path, Diag *diag) {
  const IniEntry *first = NULL;
  bool is_valid = pack_ini_read(arena, path, &first, diag);
  // A later format may have keys that this one lacks, so its number is judged first.
  const IniEntry *format = find(first, "pack", "format");
  const char *own = arena_format(arena, "%d", PACK_FORMAT);
  if (format && format->value[strspn(format->value, "0123456789")])
    return refuse(&(KeyValue){.entry = format, .diag = diag}, "a whole number");
  if (format && strcmp(format->value, own) != 0)
    return pack_ini_error(format, diag, "the pack has format %s, and this warplab reads format %s",
                          format->value, own);
  const PackKey keys[] = {{"format", set_text, &own},
                          {"name", set_text, &pack->name},
                          {"title", set_text, &pack->title},
                          {"work_limit", set_work_limit, &pack->work_limit},
                          {"forbid", set_forbidden, &pack->forbidden},
                          {0}};
  const PackKey hip_keys[] = {
      {"replace", set_rule, &pack->hip_rules}, {"device", set_device, &pack->hip_device}, {0}};
  for (const IniEntry *entry = first; is_valid && entry; entry = entry->next) {
    KeyValue value = {arena, pack->folder, entry, diag};
    if (!entry->key) continue;
    is_valid = !strcasecmp(entry->section, "pack")
                   ? set_key(&value, keys)
                   : set_other_key(&value, hip_keys, "[pack] and [hip]");
  }
  if (is_valid && !pack->title) return lacks(path, first, "pack", "a `title`", diag);
  return is_valid && (format || lacks(path, first, "pack", "`format = 1`", diag));
}

// "case small" gives "small", and another section NULL.
static const char *case_name(const IniEntry *entry) {
  const char *section = entry->section;
  if (strncasecmp(section, "case", 4) != 0 || !strchr(" \t", section[4])) return NULL;
  return section + 4 + strspn(section + 4, " \t");
}

// What [lab] sets for every case, and a case for itself.
#define COMPARISON_KEYS(one)                                                                       \
  {"tolerance", set_tolerance, &(one)->tolerance},                                                 \
      {"relative_tolerance", set_tolerance, &(one)->relative_tolerance},                           \
      {"parallel", set_flag, &(one)->is_parallel}, {"ignore", set_pattern, &(one)->ignored},       \
      {"output_file", set_name, &(one)->output_file}, {                                            \
    "needs_kernel", set_flag, &(one)->needs_kernel                                                 \
  }

static bool read_case(Arena *arena, Lab *lab, const IniEntry *heading, LabCase one, Diag *diag) {
  one.name = case_name(heading);
  one.line = heading->line;
  if (!*one.name) return pack_ini_error(heading, diag, "a case needs a name, as in [case small]");
  for (size_t i = 0; i < lab->case_count; i++)
    if (!strcasecmp(lab->cases[i].name, one.name))
      return pack_ini_error(heading, diag, "line %d has a case of this name", lab->cases[i].line);
  const char *const *common = one.ignored.items;
  one.ignored = (Strings){0};
  strings_add_all(arena, &one.ignored, common);
  const PackKey keys[] = {{"args", set_arguments, &one.arguments},
                          {"stdin", set_input, &one.input},
                          {"expected", set_name, &one.expected},
                          {"status", set_status, &one.status},
                          {"target", set_name, &one.target},
                          {"group", set_text, &one.group},
                          {"weight", set_weight, &one.weight},
                          {"hidden", set_flag, &one.is_hidden},
                          COMPARISON_KEYS(&one),
                          {0}};
  for (const IniEntry *entry = heading->next; entry && entry->key; entry = entry->next) {
    if (!set_key(&(KeyValue){arena, lab->folder, entry, diag}, keys)) return false;
    if (one.target && lab->kind != LAB_MAKE)
      return pack_ini_error(entry, diag, "`target` is for a lab with `kind = make`");
  }
  if (!one.group) one.group = one.name;
  if (!one.expected) one.expected = arena_format(arena, "cases/%s.out", one.name);
  if (!stays_inside(one.expected))
    return pack_ini_error(heading, diag, "a case with such a name needs `expected = FILE`");
  lab->cases[lab->case_count++] = one;
  return true;
}

static bool read_cases(Arena *arena, Lab *lab, const IniEntry *first, const LabCase *common,
                       Diag *diag) {
  size_t count = 0;
  for (const IniEntry *entry = first; entry; entry = entry->next)
    count += !entry->key && case_name(entry);
  lab->cases = ARENA_NEW(arena, LabCase, count + 1);
  for (const IniEntry *entry = first; entry; entry = entry->next) {
    if (entry->key || !case_name(entry)) continue;
    if (lab->kind == LAB_FUNCTION)
      return pack_ini_error(entry, diag,
                            "cases are listed here only with `kind = program` or "
                            "`kind = make`; otherwise they are in check.cpp");
    if (!read_case(arena, lab, entry, *common, diag)) return false;
  }
  return count || lab->kind == LAB_FUNCTION ||
         pack_ini_error(find(first, "lab", "kind"), diag,
                        "such a lab needs at least one [case NAME] section");
}

static bool refuse_keys(const IniEntry *first, const char *const *names, const char *kinds,
                        Diag *diag) {
  for (; *names; names++) {
    const IniEntry *entry = find(first, "lab", *names);
    if (entry) return pack_ini_error(entry, diag, "`%s` is for a lab with %s", *names, kinds);
  }
  return true;
}

bool pack_keys_read_lab(Arena *arena, Lab *lab, const char *path, Diag *diag) {
  const IniEntry *first = NULL;
  if (!pack_ini_read(arena, path, &first, diag)) return false;
  LabCase common = {.weight = 1, .needs_kernel = true};
  const PackKey keys[] = {{"title", set_text, &lab->title},
                          {"kind", set_kind, &lab->kind},
                          {"points", set_points, &lab->points},
                          {"work_limit", set_work_limit, &lab->work_limit},
                          {"starter_fails", set_text, &lab->starter_fails},
                          {"quiet_warnings", set_words, &lab->quiet_warnings},
                          {"libraries", set_words, &lab->libraries},
                          {"forbid", set_forbidden, &lab->forbidden},
                          {"target", set_name, &lab->target},
                          {"program", set_name, &lab->program},
                          {"make_args", set_arguments, &lab->make_arguments},
                          {"fixed", set_fixed, &lab->fixed},
                          COMPARISON_KEYS(&common),
                          {0}};
  for (const IniEntry *entry = first; entry; entry = entry->next) {
    KeyValue value = {arena, lab->folder, entry, diag};
    if (!entry->key || case_name(entry)) continue;
    if (!(!strcasecmp(entry->section, "lab")
              ? set_key(&value, keys)
              : set_other_key(&value, (PackKey[]){{"replace", set_rule, &lab->hip_rules}, {0}},
                              "[lab], [case NAME] and [hip]")))
      return false;
  }
  const IniEntry *reason = find(first, "lab", "starter_fails");
  lab->starter_fails_line = reason ? reason->line : 0;
  if (!lab->title) return lacks(path, first, "lab", "a `title`", diag);
  if (lab->kind == LAB_FUNCTION && find(first, "lab", "parallel"))
    return pack_ini_error(find(first, "lab", "parallel"), diag,
                          "a lab of functions calls c.require_parallel() in check.cpp instead");
  return (lab->kind == LAB_MAKE ||
          refuse_keys(first, STRINGS("target", "program", "make_args", "fixed"), "`kind = make`",
                      diag)) &&
         (lab->kind != LAB_FUNCTION || refuse_keys(first,
                                                   STRINGS("tolerance", "relative_tolerance",
                                                           "ignore", "output_file", "needs_kernel"),
                                                   "`kind = program` or `kind = make`", diag)) &&
         read_cases(arena, lab, first, &common, diag);
}
