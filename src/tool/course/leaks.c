#include "tool/course/leaks.h"

#include "base/file.h"
#include "base/pattern.h"
#include "tool/course/fingerprints.h"
#include "tool/course/hidden.h"

enum {
  RUN_TOKENS = 6,  // short, so that a few edits leave most runs whole
  LEAST_PART = 30, // runs, for a piece of a solution to be known by itself
  LARGEST_BYTES = 1 << 20,
};

static bool is_backup(Arena *arena, const char *path) {
  for (char *rest = arena_format(arena, "%s", path); rest;) {
    const char *name = strsep(&rest, "/");
    if (pattern_matches_any_case(
            "*~ #*# *.~*~* *.bak *.bak.* *.bak[0-9] *.backup *.orig *.orig.* *.old *.old.* *.rej "
            "*.save *.save.[0-9] *.sw[nop] *[-_]bak.* *[-_]backup.* "
            "*[[:space:]]copy *[[:space:]]copy.* *[[:space:]]copy[[:space:]]* "
            "*(copy* *conflicted*",
            name))
      return true;
  }
  return false;
}

typedef struct {
  const char *path;
  Fingerprints all;
  Fingerprints added; // to the starter
} Solution;

typedef VEC(Solution) Solutions;

static Fingerprints set_of(const char *text) {
  Fingerprints set = {0};
  fingerprints_take(&set, text, RUN_TOKENS);
  fingerprints_settle(&set);
  return set;
}

// Each file that a solution changes counts by itself.
static void add_solution(Arena *arena, const Lab *lab, const Files *starter, const Files *files,
                         Solutions *solutions) {
  Fingerprints before = {0};
  for (size_t i = 0; i < starter->names.count; i++)
    if (!lab->is_folder || strings_have(&files->names, starter->names.items[i]))
      fingerprints_take(&before, starter->texts.items[i], RUN_TOKENS);
  fingerprints_settle(&before);
  for (size_t i = 0; i < files->names.count; i++) {
    const char *name = files->names.items[i], *text = files_text_at(arena, files, i);
    if (!text || !files_is_code(name) || files_is_makefile(name)) continue;
    Solution solution = {files->paths.items[i], set_of(text), set_of(text)};
    fingerprints_subtract(&solution.added, &before);
    VEC_PUSH(solutions, solution);
  }
  VEC_FREE(&before);
}

// A solution that cannot be read is for `pack verify` to report.
static void add_solutions(Arena *arena, const Lab *lab, Dialect dialect, Solutions *solutions) {
  Diag unread;
  Files starter = {0};
  files_add_answer(arena, &starter, lab, dialect, lab->starter, &unread);
  for (size_t i = 0; i < lab->solutions.count; i++) {
    Files files = {0};
    files_add_answer(arena, &files, lab, dialect, lab->solutions.items[i], &unread);
    add_solution(arena, lab, &starter, &files, solutions);
  }
}

typedef enum {
  ROLE_STARTER, // or a file of it that a solution replaces
  ROLE_PROSE,   // which may show any part of a solution, to teach it
  ROLE_OTHER,
} FileRole;

static bool is_copy(const Solution *solution, const Fingerprints *file, FileRole role,
                    bool is_own) {
  double all = fingerprints_part_in(&solution->all, file),
         added = fingerprints_part_in(&solution->added, file);
  bool is_telling = solution->added.count >= LEAST_PART;
  // One lab may build on another's answer, but has no use for the very file.
  if (!is_own) return role == ROLE_OTHER && is_telling && all >= 0.9 && added >= 0.9;
  if (role == ROLE_STARTER) return is_telling && added >= 0.9;
  if (role == ROLE_PROSE) return is_telling && all >= 0.9 && added >= 0.9;
  return (all >= 0.6 && (added >= 0.5 || !solution->added.count)) || (is_telling && added >= 0.75);
}

static FileRole role_of(Arena *arena, const Lab *lab, const char *path) {
  const char *starter = pack_path(arena, lab->folder, lab->starter);
  if (!strcmp(path, starter)) return ROLE_STARTER;
  for (size_t i = 0; i < lab->solutions.count && path_is_inside(path, starter); i++)
    if (file_exists(arena_format(arena, "%s/%s%s", lab->folder, lab->solutions.items[i],
                                 path + strlen(starter))))
      return ROLE_STARTER;
  return pattern_matches_any_case("lesson.md hints.md", path_name(path)) ? ROLE_PROSE : ROLE_OTHER;
}

// Code that was only commented out is as good as any.
static Fingerprints set_with_comments(Arena *arena, const char *text) {
  Fingerprints set = {0};
  fingerprints_take(&set, text, RUN_TOKENS);
  Text uncommented = {0};
  for (char *rest = text_replace(arena, text, "/*", " "); rest;) {
    const char *line = strsep(&rest, "\n");
    text_format(&uncommented, "%s\n", line + strspn(line, " \t/"));
  }
  fingerprints_take(&set, text_string(&uncommented), RUN_TOKENS);
  text_free(&uncommented);
  fingerprints_settle(&set);
  return set;
}

static bool check_copies(const Lab *lab, Dialect dialect, const Files *files, Diag *diag) {
  Arena arena = {0};
  Solutions solutions = {0};
  for (const Lab *one = lab->pack->labs; one < lab->pack->labs + lab->pack->lab_count; one++)
    add_solutions(&arena, one, dialect, &solutions);
  bool is_clean = true;
  for (size_t i = 0; is_clean && solutions.count && i < files->names.count; i++) {
    const char *path = files->paths.items[i];
    const char *text = files->lengths[i] <= LARGEST_BYTES ? files_text_at(&arena, files, i) : NULL;
    if (!text) continue;
    Fingerprints file = set_with_comments(&arena, text);
    FileRole role = role_of(&arena, lab, path);
    VEC_FOR_EACH (solution, &solutions) {
      if (is_clean && is_copy(solution, &file, role, path_is_inside(solution->path, lab->folder)))
        is_clean =
            diag_error(diag, "%s: students would get this, but it holds the code of %s; remove it",
                       path, solution->path + strlen(lab->pack->folder) + 1);
    }
    VEC_FREE(&file);
  }
  VEC_FOR_EACH (solution, &solutions) {
    VEC_FREE(&solution->all);
    VEC_FREE(&solution->added);
  }
  VEC_FREE(&solutions);
  arena_free(&arena);
  return is_clean;
}

static bool check_name(Arena *arena, const Lab *lab, const char *path, Diag *diag) {
  if (!path_is_inside(path, lab->folder)) return true;
  const char *name = path + strlen(lab->folder) + 1;
  if (is_backup(arena, name))
    return diag_error(
        diag,
        "%s: students would get this, but it looks like an editor's backup; remove or rename it",
        path);
  for (size_t i = 0; i < lab->case_count; i++) { // which hidden_check_cases has passed
    const LabCase *one = &lab->cases[i];
    if (!one->is_hidden &&
        (!strcasecmp(name, one->expected) || (one->input && !strcasecmp(name, one->input))))
      return true;
  }
  if (strcasecmp(name, lab->starter) != 0 && hidden_is_named(name))
    return diag_error(
        diag, "%s: students would get this, despite its name; move it to %s/hidden/, or rename it",
        path, path_name(lab->folder));
  return !pattern_matches_any_case(
             "*/solution/* */solutions/* *solution*.zip *solution*.tar* *solution*.tgz", name) ||
         diag_error(diag, "%s: students would get this; a solution belongs in %s/solutions/", path,
                    path_name(lab->folder));
}

// The pack's own starter is what is verified, and what a partial submission is laid over.
static bool check_starter_marks(Arena *arena, const Lab *lab, const Files *files, Diag *diag) {
  const char *starter = pack_path(arena, lab->folder, lab->starter);
  for (size_t i = 0; i < files->paths.count; i++) {
    const char *path = files->paths.items[i],
               *text = path_is_inside(path, starter) ? files_text_at(arena, files, i) : NULL;
    if (text && strstr(text, "BEGIN HIDDEN"))
      return diag_error(diag,
                        "%s: students get the starter whole, so BEGIN HIDDEN hides nothing in it; "
                        "remove those lines",
                        path);
  }
  return true;
}

bool leaks_screen(Arena *arena, const Lab *lab, Dialect dialect, Files *files, Diag *diag) {
  if (!check_starter_marks(arena, lab, files, diag) || !hidden_remove(arena, lab, files, diag) ||
      !hidden_check_cases(arena, lab, diag))
    return false;
  for (size_t i = 0; i < files->paths.count; i++)
    if (!check_name(arena, lab, files->paths.items[i], diag)) return false;
  return check_copies(lab, dialect, files, diag);
}
