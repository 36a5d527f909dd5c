// warplab build: leaves a lab's program as an executable that runs by itself.
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "channel/terminal.h"
#include "tool/cli/course.h"

static const Option option_output = {.name = "-o",
                                     .kind = OPTION_TEXT,
                                     .value = "FILE",
                                     .help = "the executable (default build/LAB)"};

static int keep_executable(Arena *arena, const char *executable, const char *path) {
  Diag diag;
  if (!folder_make(path_folder(arena, path), &diag) || !file_copy(executable, path, &diag))
    return cli_fail(STATUS_FAILED, "%s", diag.message);
  if (chmod(path, 0755) != 0) return cli_fail(STATUS_FAILED, "%s: %s", path, strerror(errno));
  return STATUS_OK;
}

static int build(Arena *arena, const CommandLine *line) {
  Course course;
  const Lab *lab = NULL;
  Attempt attempt;
  int status = course_open_lab(arena, line, &course, &lab);
  if (!status) status = course_attempt(arena, line, &course, lab, &attempt);
  if (status) return status;
  const char *path = option_value(line, &option_output);
  if (!path) path = path_join(arena, "build", lab->name);
  if (options_spare_source(&option_output, path)) return STATUS_USAGE;
  process_catch_interrupts();
  attempt.build.colour = terminal_wants_colour(stderr);
  attempt.build.runs_elsewhere = true;
  Build built = attempt_build_for_user(arena, &attempt);
  fputs(built.messages, stderr);
  status = built.status ? built.status : keep_executable(arena, built.executable, path);
  build_release(&built);
  return status == STATUS_NO_BUILD ? STATUS_FAILED : status;
}

const Command command_build = {
    .name = "build",
    .operands = "LAB",
    .summary = "Build a lab's program as an executable",
    .details =
        "With --gpu real, WARPLAB_GPU_ARCH (sm_80, gfx90a) builds for a card that is elsewhere.",
    .least_operands = 1,
    .most_operands = 1,
    .options = OPTIONS(&option_output, &option_file, &option_solution, &option_gpu, &option_device,
                       &option_dialect, &option_pack),
    .run = build};
