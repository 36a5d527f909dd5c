#include "tool/course/pack.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/suggest.h"
#include "base/vec.h"
#include "tool/course/pack_keys.h"
#include "tool/toolchain/install.h"

const char *pack_builtin_folder(Arena *arena) {
  const char *folder = install_path(arena, "share/warplab/course");
  const char *resolved = path_resolve(arena, folder);
  return resolved ? resolved : folder;
}

const char *pack_after_number(const char *name) {
  size_t digits = strspn(name, "0123456789");
  return digits && name[digits] == '_' && name[digits + 1] ? name + digits + 1 : NULL;
}

static int by_number(const void *left, const void *right) {
  const char *a = *(const char *const *)left, *b = *(const char *const *)right;
  unsigned long first = strtoul(a, NULL, 10), second = strtoul(b, NULL, 10);
  return first != second ? (first > second) - (first < second) : strcmp(a, b);
}

bool pack_is_answer(const Lab *lab, const char *path) {
  return *path_name(path) != '.' && (lab->is_folder ? file_is_folder(path) : pack_is_source(path));
}

// The entries named NUMBER_name, by number: folders, or with a `lab` its answers.
static Strings numbered_entries(Arena *arena, const char *folder, const Lab *lab) {
  Strings entries = {0};
  for (const char **name = folder_list(arena, folder, NULL); name && *name; name++) {
    const char *path = path_join(arena, folder, *name);
    if ((lab ? pack_is_answer(lab, path) : file_is_folder(path)) && pack_after_number(*name))
      strings_add(arena, &entries, *name);
  }
  if (entries.count) qsort(entries.items, entries.count, sizeof *entries.items, by_number);
  return entries;
}

// The name that a workspace and the compiler know the file by, or NULL if it is no code to give.
static const char *given_name(Arena *arena, const Lab *lab, const char *name) {
  if (*name == '.' || !strcasecmp(name, lab->starter)) return NULL;
  if (!strcasecmp(name, "main.cpp")) return "main.cpp";
  if (!strcasecmp(name, "check.cpp")) return lab->kind == LAB_FUNCTION ? "check.cpp" : NULL;
  if (pack_has_extension(name, ".cu"))
    return arena_format(arena, "%.*s.cu", (int)(path_extension(name) - name), name);
  return pack_is_header(name) ? name : NULL;
}

// `prefix` leads from the lab's folder to the one to list. A lab's own file hides its chapter's.
static void list_given(Arena *arena, Lab *lab, const char *prefix) {
  const char *folder = arena_format(arena, "%s/%s", lab->folder, prefix);
  for (const char **entry = folder_list(arena, folder, NULL); entry && *entry; entry++) {
    const char *name = given_name(arena, lab, *entry);
    if (!name || (*prefix && file_exists(pack_path(arena, lab->folder, name)))) continue;
    lab->has_main |= !strcmp(name, "main.cpp");
    strings_add(arena, &lab->given, arena_format(arena, "%s%s", prefix, name));
  }
}

static void list_files(Arena *arena, Lab *lab) {
  if (!lab->is_folder) {
    list_given(arena, lab, "");
    list_given(arena, lab, "../");
  }
  Strings steps = numbered_entries(arena, path_join(arena, lab->folder, "solutions"), lab);
  for (size_t i = 0; i < steps.count; i++)
    strings_add(arena, &lab->solutions, path_join(arena, "solutions", steps.items[i]));
  const char *vendor = path_join(arena, lab->folder, "vendor");
  for (const char **name = folder_list(arena, vendor, NULL); name && *name && !lab->vendor; name++)
    if (**name != '.' && pack_has_extension(*name, ".cu"))
      lab->vendor = path_join(arena, "vendor", *name);
}

static bool has_file(Arena *arena, const Lab *lab, const char *name) {
  return file_exists(pack_path(arena, lab->folder, name));
}

static bool find_starter(Arena *arena, Lab *lab, Diag *diag) {
  if (lab->is_folder) {
    lab->starter = "starter";
    return has_file(arena, lab, "starter/Makefile") ||
           has_file(arena, lab, "starter/GNUmakefile") ||
           diag_error(diag, "%s: the lab has no starter/Makefile", lab->folder);
  }
  const char *cuda = arena_format(arena, "%s.cu", lab->name),
             *hip = arena_format(arena, "%s.hip", lab->name);
  lab->starter = !has_file(arena, lab, cuda) && has_file(arena, lab, hip) ? hip : cuda;
  return has_file(arena, lab, lab->starter) ||
         diag_error(diag, "%s: the lab has no %s: the starter is named after the lab's folder",
                    lab->folder, cuda);
}

bool pack_is_lab_name(const char *name) {
  return !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")];
}

static bool load_lab(Arena *arena, Lab *lab, Diag *diag) {
  if (!pack_is_lab_name(lab->name))
    return diag_error(diag, "%s: a lab's name has only a-z, 0-9 and _", lab->folder);
  if (!pack_keys_read_lab(arena, lab, pack_path(arena, lab->folder, "lab.ini"), diag)) return false;
  lab->is_folder = lab->kind == LAB_MAKE;
  if (!lab->program) lab->program = lab->target ? lab->target : lab->name;
  if (!find_starter(arena, lab, diag)) return false;
  if (lab->kind == LAB_FUNCTION && !has_file(arena, lab, "check.cpp"))
    return diag_error(diag, "%s: the lab has no check.cpp, and its lab.ini no `kind = program`",
                      lab->folder);
  if (!has_file(arena, lab, "lesson.md"))
    return diag_error(diag, "%s: the lab has no lesson.md", lab->folder);
  list_files(arena, lab);
  return true;
}

// "1_first_contact" gives "First contact".
static const char *chapter_title(Arena *arena, const char *folder_name) {
  char *title = arena_format(arena, "%s", pack_after_number(folder_name));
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
                            .work_limit = pack->work_limit,
                            .forbidden = pack->forbidden,
                            .name = pack_after_number(names.items[i]),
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

const Pack *pack_load(Arena *arena, const char *folder, Diag *diag) {
  Pack *pack = ARENA_NEW(arena, Pack, 1);
  if (!folder) folder = pack_builtin_folder(arena);
  const char *resolved = path_resolve(arena, folder);
  pack->folder = resolved ? resolved : folder;
  pack->work_limit = LAB_DEFAULT_WORK_LIMIT;
  const char *path = pack_path(arena, pack->folder, "pack.ini");
  if (!file_exists(path)) {
    diag_error(diag, "%s is no pack: it has no pack.ini", pack->folder);
    return NULL;
  }
  if (!pack_keys_read_pack(arena, pack, path, diag)) return NULL;
  if (!pack->name) pack->name = path_name(pack->folder);
  return load_labs(arena, pack, diag) ? pack : NULL;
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
