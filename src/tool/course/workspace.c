#include "tool/course/workspace.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tool/course/hidden.h"
#include "tool/course/leaks.h"
#include "tool/course/verdict.h"
#include "tool/report/report.h"
#include "tool/toolchain/install.h"

const char *workspace_find(Arena *arena) {
  for (const char *folder = path_resolve(arena, "."); folder; folder = path_folder(arena, folder)) {
    if (file_exists(path_join(arena, folder, WORKSPACE_SETTINGS))) return folder;
    if (!strcmp(folder, "/")) break;
  }
  return NULL;
}

static const Workspace *from_settings(Arena *arena, const char *root, const json_t *settings,
                                      Diag *diag) {
  const char *pack = json_string_at(settings, "pack");
  Workspace *workspace = ARENA_NEW(arena, Workspace, 1);
  workspace->root = root;
  workspace->dialect = json_string_is(settings, "dialect", "hip") ? DIALECT_HIP : DIALECT_CUDA;
  const char *device = json_string_at(settings, "device");
  // A workspace of the built-in course that names no device has CUDA's, in either dialect.
  workspace->device = device ? device_find(device) : pack ? NULL : device_default();
  if (device && !workspace->device) {
    diag_error(diag, "%s/%s names the device '%s'; `warplab devices` lists those that there are",
               root, WORKSPACE_SETTINGS, device);
    return NULL;
  }
  if (pack) pack = arena_format(arena, "%s", pack);
  workspace->pack = pack_load(arena, pack, diag);
  if (workspace->pack) return workspace;
  if (pack && !file_exists(pack))
    diag_error(diag,
               "this workspace's pack is no longer at %s; put it back, or write its new "
               "place in %s/%s",
               pack, root, WORKSPACE_SETTINGS);
  return NULL;
}

const Workspace *workspace_open(Arena *arena, const char *root, Diag *diag) {
  const char *path = path_join(arena, root, WORKSPACE_SETTINGS),
             *text = file_read(arena, path, NULL, diag);
  if (!text) return NULL;
  json_t *settings = json_loads(text + text_bom_length(text), 0, NULL);
  json_int_t format = json_integer_at(settings, "format");
  const Workspace *workspace = NULL;
  if (format > WORKSPACE_FORMAT)
    diag_error(diag, "this workspace has format %lld, and needs a newer warplab", format);
  else if (format < 1)
    diag_error(diag, "%s is damaged; it should hold {\"format\": 1, \"dialect\": \"cuda\"}", path);
  else
    workspace = from_settings(arena, root, settings, diag);
  json_decref(settings);
  return workspace;
}

static bool may_create_in(Arena *arena, const char *folder, Diag *diag) {
  if (file_exists(path_join(arena, folder, WORKSPACE_SETTINGS)))
    return diag_error(diag, "%s is a workspace already, and was left as it is", folder);
  if (!file_exists(folder)) return true;
  const char **names = folder_list(arena, folder, diag);
  if (!names) return false;
  // .warplab alone is what an init leaves if it is killed at its very start.
  for (; *names; names++)
    if (strcmp(*names, ".warplab") != 0 && strcmp(*names, ".git") != 0)
      return diag_error(diag, "%s is not empty, and was left as it is; name a new folder", folder);
  return true;
}

// A later pack may have moved the lab to another chapter; the learner's folder stays where it is.
static const char *lab_folder(Arena *arena, const Workspace *workspace, const Lab *lab) {
  const char *usual = path_join(arena, lab->chapter_folder, lab->name);
  if (file_exists(path_join(arena, workspace->root, usual))) return usual;
  for (const char **name = folder_list(arena, workspace->root, NULL); name && *name; name++) {
    const char *other = path_join(arena, *name, lab->name);
    bool is_chapter = **name >= '0' && **name <= '9';
    if (is_chapter && file_is_folder(path_join(arena, workspace->root, other))) return other;
  }
  return usual;
}

const char *workspace_file(Arena *arena, const Workspace *workspace, const Lab *lab) {
  if (lab->is_folder) return lab_folder(arena, workspace, lab);
  return path_join(arena, lab_folder(arena, workspace, lab),
                   translate_starter_name(arena, lab, workspace->dialect));
}

// One that passes is a solution. With no compiler there is no telling, and no harm in going on.
static bool check_starter(Arena *arena, const Lab *lab, Diag *diag) {
  Attempt attempt = {.lab = lab, .build.check = true, .seed = ATTEMPT_DEFAULT_SEED};
  if (!attempt_use_pack_file(arena, &attempt, lab->starter, diag)) return false;
  Verdict verdict = verdict_reach(arena, &attempt);
  return verdict.status != STATUS_OK ||
         diag_error(diag, "%s: the starter passes as it is, so it would give the answer away",
                    attempt.file);
}

static bool lab_files(Arena *arena, const Workspace *workspace, const Lab *lab, Files *files,
                      Diag *diag) {
  Dialect dialect = workspace->dialect;
  if (!files_add_answer(arena, files, lab, dialect, lab->starter, diag)) return false;
  const char *lesson = strings_have(&files->names, "README.md") ? "lesson.md" : "README.md";
  const char *data = path_join(arena, lab->folder, "data");
  if (!files_add(arena, files, lab, dialect, "lesson.md", lesson, diag) ||
      !files_add_given(arena, files, lab, dialect, diag) ||
      !files_add_cases(arena, files, lab, dialect, diag) ||
      (lab->case_count && file_exists(data) && !files_add_copy(arena, files, data, ".", diag)))
    return false;
  if (!strcmp(lab->pack->folder, pack_builtin_folder(arena))) return true;  // it has no secret
  if (!lab->solutions.count) return hidden_remove(arena, lab, files, diag); // as in a handout
  return leaks_screen(arena, lab, dialect, files, diag) && check_starter(arena, lab, diag);
}

static const char *back_up(Arena *arena, const Workspace *workspace, const char *path, Diag *diag) {
  const char *name = path_name(path), *extension = path_extension(name);
  const char *folder = path_join(arena, "backups", path_name(path_folder(arena, path)));
  if (!folder_make(path_join(arena, workspace->root, folder), diag)) return NULL;
  for (int number = 1;; number++) {
    const char *backup =
        arena_format(arena, "%s/%.*s.%d%s", folder, (int)(strlen(name) - strlen(extension)), name,
                     number, extension);
    const char *target = path_join(arena, workspace->root, backup);
    // Claiming the name first keeps two commands at once from taking the same one.
    FILE *claim = fopen(target, "wxe");
    if (claim) {
      fclose(claim);
      if (file_copy(path, target, diag)) return backup;
      unlink(target); // an empty backup would look like lost work
      return NULL;
    }
    if (errno != EEXIST) {
      diag_error(diag, "%s: %s", target, strerror(errno));
      return NULL;
    }
  }
}

static bool restore(Arena *arena, const Workspace *workspace, const char *folder,
                    const Files *files, Strings *backups, Diag *diag) {
  for (size_t i = 0; i < files->names.count; i++) {
    const char *path = path_join(arena, folder, files->names.items[i]);
    if (files_match_at(arena, files, i, path)) continue;
    if (file_exists(path)) {
      const char *backup = back_up(arena, workspace, path, diag);
      if (!backup) return false;
      strings_add(arena, backups, backup);
    }
    if (!files_write_at(arena, files, i, path, diag)) return false;
  }
  return true;
}

// A newer check.cpp may need a newer harness, so that is renewed with it.
static bool renew_harness(Arena *arena, const Workspace *workspace, Diag *diag) {
  Files harness = {0};
  Strings backups = {0};
  return files_add_harness(arena, &harness, workspace->dialect, diag) &&
         restore(arena, workspace, path_join(arena, workspace->root, "harness"), &harness, &backups,
                 diag);
}

bool workspace_reset(Arena *arena, const Workspace *workspace, const Lab *lab, Strings *backups,
                     Diag *diag) {
  Files files = {0};
  const char *folder = path_join(arena, workspace->root, lab_folder(arena, workspace, lab));
  return lab_files(arena, workspace, lab, &files, diag) &&
         restore(arena, workspace, folder, &files, backups, diag) &&
         renew_harness(arena, workspace, diag);
}

static bool add_shared_files(Arena *arena, const Workspace *workspace, Diag *diag) {
  static const char *const templates[][2] = {{"Makefile", "Makefile"},
                                             {"README.md", "README.md"},
                                             {"compile_flags.txt", "compile_flags.txt"},
                                             {"gitignore", ".gitignore"}};
  const char *from = path_join(arena, pack_builtin_folder(arena), "workspace");
  for (size_t i = 0; i < COUNT_OF(templates); i++) {
    const char *path = path_join(arena, workspace->root, templates[i][1]);
    if (!file_exists(path) && !file_copy(path_join(arena, from, templates[i][0]), path, diag))
      return false;
  }
  return renew_harness(arena, workspace, diag);
}

// The Makefile and clangd find this copy of warplab through links, which follow it when it moves. A
// file system without links only loses that convenience.
static void link_to_install(Arena *arena, const Workspace *workspace, const char *name,
                            const char *installed) {
  const char *link = arena_format(arena, "%s/.warplab/%s", workspace->root, name);
  const char *target = path_resolve(arena, install_path(arena, installed));
  const char *present = path_resolve(arena, link);
  if (!target || (present && !strcmp(present, target))) return;
  const char *fresh = arena_format(arena, "%s.%d", link, getpid());
  if (symlink(target, fresh) == 0 && rename(fresh, link) != 0) unlink(fresh);
}

// The files of each lab that has no folder yet, all before any is written. NULL on failure.
static const Files *list_new_labs(Arena *arena, const Workspace *workspace, Diag *diag) {
  Files *files = ARENA_NEW(arena, Files, workspace->pack->lab_count);
  for (size_t i = 0; i < workspace->pack->lab_count; i++) {
    const Lab *lab = &workspace->pack->labs[i];
    if (!file_exists(path_join(arena, workspace->root, lab_folder(arena, workspace, lab))) &&
        !lab_files(arena, workspace, lab, &files[i], diag))
      return NULL;
  }
  return files;
}

static bool add_labs(Arena *arena, const Workspace *workspace, const Files *files, Strings *added,
                     Diag *diag) {
  link_to_install(arena, workspace, "warplab", "bin/warplab");
  link_to_install(arena, workspace, "include", "share/warplab/include");
  const char *scratch = path_join(arena, workspace->root, ".warplab");
  for (size_t i = 0; i < workspace->pack->lab_count; i++) {
    const Lab *lab = &workspace->pack->labs[i];
    if (!files[i].names.count) continue;
    const char *folder = path_join(arena, workspace->root, lab_folder(arena, workspace, lab));
    if (!added->count && !add_shared_files(arena, workspace, diag)) return false;
    if (!files_place(arena, &files[i], folder, scratch, diag)) return false;
    strings_add(arena, added, lab->name);
  }
  return true;
}

bool workspace_update(Arena *arena, const Workspace *workspace, Strings *added, Diag *diag) {
  const Files *files = list_new_labs(arena, workspace, diag);
  return files && add_labs(arena, workspace, files, added, diag);
}

const Workspace *workspace_create(Arena *arena, const char *folder, Dialect dialect,
                                  const Device *device, const char *pack_folder, Diag *diag) {
  const Pack *pack = pack_load(arena, pack_folder, diag);
  if (!pack || !may_create_in(arena, folder, diag)) return NULL;
  Workspace *workspace = ARENA_NEW(arena, Workspace, 1);
  if (!device && !pack_folder && dialect == DIALECT_HIP) device = pack->hip_device;
  *workspace = (Workspace){folder, dialect, pack, device};
  const Files *files = list_new_labs(arena, workspace, diag);
  if (!files || !folder_make(path_join(arena, folder, ".warplab"), diag)) return NULL;
  workspace->root = path_resolve(arena, folder);
  // The settings go first: from then on, any command finishes what a killed init left undone.
  json_t *settings =
      json_pack("{si ss}", "format", WORKSPACE_FORMAT, "dialect", dialect_name(dialect));
  if (device) json_object_set_new(settings, "device", json_string(device->name));
  if (pack_folder) json_object_set_new(settings, "pack", json_text(pack->folder));
  bool written = report_write_json(settings, path_join(arena, folder, WORKSPACE_SETTINGS), diag);
  json_decref(settings);
  Strings added = {0};
  return written && add_labs(arena, workspace, files, &added, diag) ? workspace : NULL;
}
