// warplab solution: prints a lab's reference, after asking if the lab is not done yet.
#include <stdio.h>

#include "tool/cli/course.h"
#include "tool/course/files.h"
#include "tool/course/progress.h"

static const Option option_yes = {.name = "--yes",
                                  .help = "do not ask, even if the lab is not done"};
static const Option option_step = {.name = "--step",
                                   .kind = OPTION_NUMBER,
                                   .value = "N",
                                   .help = "a later solution, where the lab has several",
                                   .least = 1,
                                   .most = 99};

static bool is_confirmed(const Lab *lab) {
  char answer[16] = "";
  fprintf(stderr, "You have not solved %s yet. Show the solution anyway? [y/N] ", lab->name);
  bool has_answer = fgets(answer, sizeof answer, stdin) != NULL;
  if (*answer == 'y' || *answer == 'Y') return true;
  fprintf(stderr, "%sNot shown. `warplab hint %s` gives a nudge, and --yes skips this question.\n",
          has_answer ? "" : "\n", lab->name);
  return false;
}

static int solution(Arena *arena, const CommandLine *line) {
  Course course;
  const Lab *lab = NULL;
  int status = course_open_lab(arena, line, &course, &lab);
  if (status) return status;
  size_t step = option_number(line, &option_step, 1), steps = lab->solutions.count;
  if (!steps) return cli_fail(STATUS_FAILED, "this pack came without a solution to %s", lab->name);
  if (step > steps) return cli_fail(STATUS_USAGE, "the last step of %s is %zu", lab->name, steps);
  bool must_ask = course.workspace && !progress_is_done(course.workspace, lab);
  if (must_ask && !option_given(line, &option_yes) && !is_confirmed(lab)) return STATUS_FAILED;
  Diag diag;
  Files files = {0};
  const char *name = lab->solutions.items[step - 1];
  if (!files_add_answer(arena, &files, lab, course.dialect, name, &diag))
    return cli_fail(STATUS_FAILED, "%s", diag.message);
  for (size_t i = 0; i < files.names.count; i++) {
    if (lab->is_folder) printf("%s==> %s <==\n", i ? "\n" : "", files.names.items[i]);
    fputs(files.texts.items[i], stdout);
  }
  fflush(stdout);
  if (step < steps)
    fprintf(stderr, "\nThis is step %zu of %zu. Next: `warplab solution %s --step %zu`.\n", step,
            steps, lab->name, step + 1);
  return STATUS_OK;
}

const Command command_solution = {
    .name = "solution",
    .operands = "[LAB]",
    .summary = "Show a lab's reference solution",
    .most_operands = 1,
    .options = OPTIONS(&option_yes, &option_step, &option_dialect, &option_pack),
    .run = solution};
