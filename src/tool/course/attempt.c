#include "tool/course/attempt.h"

#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "tool/course/headers.h"
#include "tool/course/hidden.h"
#include "tool/course/make.h"

const Device *attempt_device(Arena *arena, const Attempt *attempt) {
  const Lab *lab = attempt->lab;
  if (attempt->build.device) return attempt->build.device;
  if (!lab->pack->hip_device) return device_default();
  bool is_hip = attempt->dialect == DIALECT_HIP ||
                dialect_of_file(arena, pack_path(arena, lab->folder, lab->starter)) == DIALECT_HIP;
  return is_hip ? lab->pack->hip_device : device_default();
}

bool attempt_use_pack_file(Arena *arena, Attempt *attempt, const char *name, Diag *diag) {
  const Lab *lab = attempt->lab;
  attempt->file = pack_path(arena, lab->folder, name);
  if (attempt->dialect == DIALECT_CUDA) return true;
  Files files = {0};
  if (!files_add_answer(arena, &files, lab, attempt->dialect, name, diag)) return false;
  const char *folder = files_stage(arena, &files, diag);
  if (folder)
    attempt->file = lab->is_folder ? folder : path_join(arena, folder, files.names.items[0]);
  return folder != NULL;
}

bool attempt_use_solution(Arena *arena, Attempt *attempt, size_t step, Diag *diag) {
  const Lab *lab = attempt->lab;
  if (step >= lab->solutions.count)
    return diag_error(diag, "this pack came without a solution to %s", lab->name);
  return attempt_use_pack_file(arena, attempt, lab->solutions.items[step], diag);
}

typedef enum { CASES, JUDGE, PUBLIC_JUDGE, MAIN, MAIN_WITHOUT_LIBRARIES } LabProduct;

typedef struct {
  Strings paths;
  const char *const **flags; // for each path
  const char *lab_folder;    // of the lab's staged files, which the learner's code must not read
  Strings open_folders;      // of those that it may
  Headers headers;
} Inputs;

static void add_input(Arena *arena, Inputs *inputs, const char *path, const char *const *flags) {
  Strings kept = {0};
  strings_add_all(arena, &kept, flags);
  inputs->flags[inputs->paths.count] = kept.items;
  strings_add(arena, &inputs->paths, path);
}

static void add_program_inputs(Arena *arena, const Attempt *attempt, const Files *given,
                               const char *lab_folder, const char *harness_folder, Inputs *inputs) {
  // A file may keep a main() of its own for use elsewhere.
  Strings flags = inputs->headers.flags;
  if (attempt->lab->kind == LAB_FUNCTION || attempt->lab->has_main)
    strings_add(arena, &flags, "-Dmain=learner_main");
  strings_add_all(arena, &flags, attempt->build.compile_flags);
  add_input(arena, inputs, attempt->file, flags.items);
  for (size_t i = 0; i < given->names.count; i++) {
    const char *name = given->names.items[i];
    if (pack_is_source(name))
      add_input(arena, inputs, path_join(arena, lab_folder, name),
                STRINGS(arena_format(arena, "-I%s", harness_folder)));
  }
}

// A faulty mark hides nothing. That is for `pack verify` to report, and no reason not to judge.
static bool list_given(Arena *arena, const Attempt *attempt, bool is_public, Files *given,
                       Diag *diag) {
  Diag faulty;
  if (!files_add_given(arena, given, attempt->lab, attempt->dialect, diag)) return false;
  if (is_public) hidden_remove(arena, attempt->lab, given, &faulty);
  return true;
}

bool attempt_has_hidden_lines(Arena *arena, const Attempt *attempt) {
  Files given = {0};
  Diag unread;
  list_given(arena, attempt, false, &given, &unread);
  for (size_t i = 0; i < given.texts.count; i++)
    if (strstr(given.texts.items[i], "BEGIN HIDDEN")) return true;
  return false;
}

// The compiler sees staged copies of the lab's given files, and so never the solutions beside them.
static bool list_inputs(Arena *arena, const Attempt *attempt, LabProduct product, Inputs *inputs,
                        Diag *diag) {
  Files given = {0}, public = {0}, harness = {0};
  if (!list_given(arena, attempt, product == PUBLIC_JUDGE, &given, diag) ||
      !list_given(arena, attempt, true, &public, diag) ||
      !files_add_harness(arena, &harness, attempt->dialect, diag))
    return false;
  const char *lab_folder = inputs->lab_folder = files_stage(arena, &given, diag);
  const char *harness_folder = lab_folder ? files_stage(arena, &harness, diag) : NULL;
  if (!harness_folder) return false;
  chmod(lab_folder, S_IRWXU); // for a sandbox that is only another user
  strings_add(arena, &inputs->open_folders, harness_folder);
  inputs->flags = ARENA_NEW(arena, const char *const *, given.names.count + 2);

  bool is_judge = product == JUDGE || product == PUBLIC_JUDGE;
  if (!is_judge) {
    if (!headers_stage(arena, attempt, &public, &harness, &inputs->headers, diag)) return false;
    strings_add(arena, &inputs->open_folders, inputs->headers.folder);
    add_program_inputs(arena, attempt, &given, lab_folder, harness_folder, inputs);
  }
  if (product == MAIN || product == MAIN_WITHOUT_LIBRARIES) {
    if (!attempt->lab->has_main) return true;
    add_input(arena, inputs, path_join(arena, lab_folder, "main.cpp"),
              STRINGS("-O2", arena_format(arena, "-I%s", harness_folder),
                      product == MAIN ? NULL : "-DWITHOUT_LIBRARIES"));
    return true;
  }
  add_input(arena, inputs, path_join(arena, lab_folder, "check.cpp"),
            STRINGS("-O2", "-DLAB_HARNESS_LINKED", arena_format(arena, "-I%s", harness_folder),
                    is_judge             ? "-DLAB_JUDGE"
                    : attempt->is_graded ? "-DLAB_RECORDER"
                                         : NULL));
  add_input(arena, inputs, path_join(arena, harness_folder, "lab.cpp"), STRINGS("-O2"));
  return true;
}

static Build failed_build(Arena *arena, const Diag *diag) {
  return (Build){.status = STATUS_FAILED, .messages = arena_format(arena, "%s\n", diag->message)};
}

// A mistake in the judge is for the pack's author, who knows no staged copy.
static const char *with_packs_paths(Arena *arena, const Lab *lab, const char *staged,
                                    const char *messages) {
  for (const char **name = lab->given.items; name && *name && *messages; name++) {
    const char *own = path_resolve(arena, pack_path(arena, lab->folder, *name));
    if (own)
      messages = text_replace(arena, messages, path_join(arena, staged, path_name(*name)), own);
  }
  return messages;
}

static Build build(Arena *arena, const Attempt *attempt, LabProduct product) {
  Inputs inputs = {0};
  Diag diag;
  if (!list_inputs(arena, attempt, product, &inputs, &diag)) return failed_build(arena, &diag);
  BuildRequest request = attempt->build;
  request.device = attempt_device(arena, attempt);
  request.inputs = inputs.paths.items;
  request.input_flags = inputs.flags;
  request.trusted_folders = inputs.open_folders.items;
  request.concealed_folder = inputs.lab_folder;
  request.compile_flags = NULL;
  Strings link_flags = {0};
  strings_add_all(arena, &link_flags, request.link_flags);
  for (size_t i = 0; product == MAIN && i < attempt->lab->libraries.count; i++)
    strings_add(arena, &link_flags, arena_format(arena, "-l%s", attempt->lab->libraries.items[i]));
  request.link_flags = link_flags.items;
  Build built = build_program(arena, &request);
  if (built.status == STATUS_NO_BUILD && inputs.headers.note)
    built.messages = arena_format(arena, "%s%s", built.messages, inputs.headers.note);
  if (product == JUDGE)
    built.messages = with_packs_paths(arena, attempt->lab, inputs.lab_folder, built.messages);
  return built;
}

Build attempt_build_program(Arena *arena, const Attempt *attempt) {
  if (attempt->lab->is_folder) return make_build(arena, attempt);
  return build(arena, attempt, attempt->lab->kind == LAB_FUNCTION ? CASES : MAIN);
}

Build attempt_build_judge(Arena *arena, const Attempt *attempt) {
  return build(arena, attempt, JUDGE);
}

Build attempt_build_public_judge(Arena *arena, const Attempt *attempt) {
  return build(arena, attempt, PUBLIC_JUDGE);
}

Build attempt_build_probe(Arena *arena, const Attempt *attempt) {
  Files files = {0};
  files_add_text(arena, &files, translate_text(arena, NULL, attempt->dialect, "probe.cu"),
                 "int main() {}\n");
  Diag diag;
  const char *folder = files_stage(arena, &files, &diag);
  if (!folder) return failed_build(arena, &diag);
  BuildRequest request = attempt->build;
  request.sandbox = NULL;
  request.inputs = (const char *const[]){path_join(arena, folder, files.names.items[0]), NULL};
  return build_program(arena, &request);
}

// A learner on a cluster may have no way to install a library, and can still use the rest.
Build attempt_build_for_user(Arena *arena, const Attempt *attempt) {
  if (!attempt->lab->has_main) return attempt_build_program(arena, attempt);
  Build built = build(arena, attempt, MAIN);
  if (built.status != STATUS_NO_BUILD || !attempt->lab->libraries.count) return built;
  build_release(&built);
  return build(arena, attempt, MAIN_WITHOUT_LIBRARIES);
}

void attempt_name_familiar_files(Arena *arena, const Attempt *attempt, Finding *finding) {
  const char *own = attempt->file;
  for (size_t i = 0; i < finding->location_count; i++) {
    const char *file = finding->locations[i].source.file,
               *text = file_read(arena, file, NULL, NULL);
    if (!text) continue;
    const char *twin =
        arena_format(arena, "%.*s%s", (int)(path_name(own) - own), own, path_name(file));
    if (files_match(arena, twin, text)) finding->locations[i].source.file = twin;
  }
}
