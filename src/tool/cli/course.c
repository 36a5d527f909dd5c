#include "tool/cli/course.h"

#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "channel/terminal.h"
#include "tool/course/progress.h"

const Option option_dialect = {
    .name = "--dialect",
    .kind = OPTION_CHOICE,
    .value = "cuda|hip",
    .help = "the names that the labs use (default: the workspace's, or cuda)"};
const Option option_pack = {.name = "--pack",
                            .kind = OPTION_TEXT,
                            .value = "DIR",
                            .help = "these labs, in place of the built-in course"};
const Option option_inputs_seed = {.name = "--seed",
                                   .kind = OPTION_NUMBER,
                                   .value = "N",
                                   .help = "of the inputs (default: a secret one)",
                                   .most = INT64_MAX};
const Option option_lab_timeout = {.name = "--timeout",
                                   .kind = OPTION_SECONDS,
                                   .value = "SECONDS",
                                   .help = "the time limit of each lab (default 60)"};
const Option option_file = {.name = "--file",
                            .kind = OPTION_TEXT,
                            .value = "FILE",
                            .help = "use this file in place of the workspace's"};

Dialect course_dialect(const CommandLine *line, Dialect otherwise) {
  if (!option_given(line, &option_dialect)) return otherwise;
  return option_is(line, &option_dialect, "hip") ? DIALECT_HIP : DIALECT_CUDA;
}

// A workspace that cannot be written can still be read and checked.
static void update(Arena *arena, const Workspace *workspace) {
  Strings added = {0};
  Diag diag;
  if (!workspace_update(arena, workspace, &added, &diag))
    cli_fail(STATUS_FAILED, "new labs could not be added: %s", diag.message);
  if (added.count)
    fprintf(stderr, "warplab: added to this workspace: %s\n", strings_join(arena, &added, ", "));
}

int course_open(Arena *arena, const CommandLine *line, Course *course) {
  const char *pack = option_value(line, &option_pack), *root = pack ? NULL : workspace_find(arena);
  Diag diag;
  *course = (Course){.workspace = root ? workspace_open(arena, root, &diag) : NULL};
  if (course->workspace) {
    update(arena, course->workspace);
    course->pack = course->workspace->pack;
    course->dialect = course->workspace->dialect;
  } else if (!root) {
    course->pack = pack_load(arena, pack, &diag);
  }
  course->dialect = course_dialect(line, course->dialect);
  return course->pack ? STATUS_OK
                      : cli_fail(pack ? STATUS_USAGE : STATUS_FAILED, "%s", diag.message);
}

int course_need_workspace(const Course *course) {
  if (course->workspace) return STATUS_OK;
  return cli_fail(STATUS_USAGE, "this folder is not in a workspace; go to yours, or make one with "
                                "`warplab init DIR`");
}

static const Lab *lab_of_working_folder(Arena *arena, const Workspace *workspace) {
  const char *here = path_resolve(arena, ".");
  for (const char *folder = here; folder && strlen(folder) > strlen(workspace->root);
       folder = path_folder(arena, folder)) {
    Diag unknown;
    const Lab *lab = pack_find(arena, workspace->pack, path_name(folder), &unknown);
    if (lab) return lab;
  }
  return NULL;
}

// A shell completes a lab's name to its folder or its file.
static const char *lab_name(Arena *arena, const char *typed) {
  size_t length = strlen(typed);
  while (length > 1 && typed[length - 1] == '/') length--;
  const char *name = path_name(arena_string(arena, typed, length));
  return arena_string(arena, name, strlen(name) - strlen(path_extension(name)));
}

int course_lab(Arena *arena, const Course *course, const char *name, const Lab **lab) {
  Diag diag;
  if (name && strcmp(name, ".") != 0) {
    *lab = pack_find(arena, course->pack, lab_name(arena, name), &diag);
    return *lab ? STATUS_OK : cli_fail(STATUS_USAGE, "%s", diag.message);
  }
  if (!course->workspace)
    return cli_fail(STATUS_USAGE, "this folder is not in a workspace; name a lab, or make a "
                                  "workspace with `warplab init DIR`");
  *lab = lab_of_working_folder(arena, course->workspace);
  if (!*lab) *lab = progress_current(course->workspace);
  if (!*lab) *lab = &course->pack->labs[course->pack->lab_count - 1];
  return STATUS_OK;
}

int course_open_lab(Arena *arena, const CommandLine *line, Course *course, const Lab **lab) {
  int status = course_open(arena, line, course);
  const char *name = line->operands.count ? line->operands.items[0] : NULL;
  return status ? status : course_lab(arena, course, name, lab);
}

int course_labs(Arena *arena, const CommandLine *line, const Course *course, const Lab ***labs,
                size_t *count) {
  *count = line->operands.count ? line->operands.count : 1;
  *labs = ARENA_NEW(arena, const Lab *, *count);
  if (option_given(line, &option_file) && line->operands.count != 1)
    return cli_fail(STATUS_USAGE, "--file goes with the name of one lab");
  int status = STATUS_OK;
  for (size_t i = 0; i < *count && !status; i++)
    status = course_lab(arena, course, line->operands.count ? line->operands.items[i] : NULL,
                        &(*labs)[i]);
  return status;
}

const char *course_file(Arena *arena, const Course *course, const Lab *lab) {
  const char *root = course->workspace->root, *here = path_resolve(arena, ".");
  const char *path = path_join(arena, root, workspace_file(arena, course->workspace, lab));
  for (const char *up = ""; here && strlen(here) >= strlen(root) && here[1];
       here = path_folder(arena, here)) {
    size_t length = strlen(here);
    if (!strncmp(path, here, length) && path[length] == '/')
      return arena_format(arena, "%s%s", up, path + length + 1);
    up = arena_format(arena, "%s../", up);
  }
  return path;
}

static int use_file(Arena *arena, const CommandLine *line, const char *file, Attempt *attempt) {
  if (!file_exists(file)) return cli_fail(STATUS_USAGE, "--file: there is no file %s", file);
  if (!attempt->lab->is_folder && (file_is_folder(file) || !build_accepts(file)))
    return cli_fail(STATUS_USAGE, "--file: %s is not a .cu, .hip or .cpp file", file);
  attempt->file = file;
  attempt->dialect = course_dialect(line, dialect_of_file(arena, file));
  return STATUS_OK;
}

int course_named_labs(Arena *arena, const char *folder, const char *list, const Lab ***labs,
                      size_t *count) {
  Diag diag;
  const Pack *pack = pack_load(arena, folder, &diag);
  if (!pack) return cli_fail(folder ? STATUS_USAGE : STATUS_FAILED, "%s", diag.message);
  *labs = ARENA_NEW(arena, const Lab *, pack->lab_count);
  for (*count = 0; !list && *count < pack->lab_count; ++*count)
    (*labs)[*count] = &pack->labs[*count];
  char *rest = arena_format(arena, "%s", list ? list : "");
  for (const char *name; (name = strtok_r(rest, ", ", &rest));) {
    const Lab *lab = pack_find(arena, pack, name, &diag);
    if (!lab) return cli_fail(STATUS_USAGE, "--labs: %s", diag.message);
    for (size_t i = 0; i < *count; i++)
      if ((*labs)[i] == lab) return cli_fail(STATUS_USAGE, "--labs names %s twice", name);
    (*labs)[(*count)++] = lab;
  }
  return *count ? STATUS_OK : cli_fail(STATUS_USAGE, "--labs names no lab");
}

static int choose_file(Arena *arena, const CommandLine *line, const Course *course,
                       Attempt *attempt) {
  const char *file = option_value(line, &option_file);
  Diag diag;
  if (file && option_given(line, &option_solution))
    return cli_fail(STATUS_USAGE, "--file and --solution each name the file: give one of them");
  if (file) return use_file(arena, line, file, attempt);
  if (option_given(line, &option_solution))
    return attempt_use_solution(arena, attempt, 0, &diag)
               ? STATUS_OK
               : cli_fail(STATUS_FAILED, "%s", diag.message);
  if (!course->workspace)
    return cli_fail(STATUS_USAGE, "this folder is not in a workspace; make one with `warplab init "
                                  "DIR`, or give --solution or --file FILE");
  attempt->dialect = course->workspace->dialect;
  attempt->file = course_file(arena, course, attempt->lab);
  return STATUS_OK;
}

int course_attempt(Arena *arena, const CommandLine *line, const Course *course, const Lab *lab,
                   Attempt *attempt) {
  *attempt = (Attempt){
      .lab = lab,
      .dialect = course->dialect,
      .build = {.gpu = options_gpu(line), .check = true, .colour = terminal_wants_colour(stdout)},
      .seed = option_number(line, &option_seed, ATTEMPT_DEFAULT_SEED),
      .timeout_seconds = option_seconds(line, &option_timeout, 0)};
  int status = choose_file(arena, line, course, attempt);
  if (course->workspace && attempt->dialect == course->workspace->dialect)
    attempt->build.device = course->workspace->device;
  return status ? status : options_device(line, &attempt->build.device);
}

bool course_runs_lab(Arena *arena, const CommandLine *line) {
  if (option_given(line, &option_solution) || option_given(line, &option_file)) return true;
  if (line->operands.count != 1) return false;
  const char *operand = line->operands.items[0], *path = path_resolve(arena, operand);
  if (!*path_extension(operand)) return !path || file_is_folder(path) || !strchr(operand, '/');
  const char *root = path ? workspace_find(arena) : NULL;
  Diag diag;
  const Workspace *workspace = root ? workspace_open(arena, root, &diag) : NULL;
  const Lab *lab =
      workspace ? pack_find(arena, workspace->pack, lab_name(arena, operand), &diag) : NULL;
  return lab && !strcmp(path, path_join(arena, root, workspace_file(arena, workspace, lab)));
}

const char *course_quoted(Arena *arena, const char *path) {
  if (*path == '-') path = arena_format(arena, "./%s", path);
  if (!strpbrk(path, " \t\n'\"\\$`&|;<>()*?[]{}!#~")) return path;
  return arena_format(arena, "'%s'", text_replace(arena, path, "'", "'\\''"));
}

void course_print(Text *text) {
  fputs(text_string(text), stdout);
  fflush(stdout);
  text_free(text);
}
