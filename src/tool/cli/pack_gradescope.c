// warplab pack gradescope: writes an autograder for some labs of a pack.
#include <stdio.h>

#include "tool/cli/course.h"
#include "tool/grade/gradescope/bundle.h"
#include "tool/grade/points.h"
#include "tool/grade/rules.h"

// Those of Gradescope's smallest container.
enum { DEFAULT_MINUTES = 10, DEFAULT_MEMORY_MB = 768 };
enum { MOST_MINUTES = 40, SECONDS_FOR_A_LAB = 10 }; // an honest one, on a whole CPU

static const Option option_assigned = {.name = "--labs",
                                       .kind = OPTION_TEXT,
                                       .value = "A,B",
                                       .help = "the labs to grade (default: all of PACK's)"};
static const Option option_out = {.name = "--out",
                                  .kind = OPTION_TEXT,
                                  .value = "FILE",
                                  .help = "the zip (default autograder.zip)"};
static const Option option_minutes = {.name = "--minutes",
                                      .kind = OPTION_NUMBER,
                                      .value = "N",
                                      .help = "the container's time limit (default 10, at most 40)",
                                      .least = 1,
                                      .most = MOST_MINUTES};
static const Option option_memory = {.name = "--memory",
                                     .kind = OPTION_NUMBER,
                                     .value = "MB",
                                     .help = "the container's memory (default 768)",
                                     .least = 384,
                                     .most = 1 << 20};
static const Option option_visibility = {.name = "--visibility",
                                         .kind = OPTION_CHOICE,
                                         .value = "visible|after_due_date|after_published|hidden",
                                         .help =
                                             "when students see the verdicts (default visible)"};

static int choose_labs(Arena *arena, const CommandLine *line, const char *folder, Rules *rules) {
  const char *list = option_value(line, &option_assigned);
  if (!folder && !list)
    return cli_fail(STATUS_USAGE,
                    "name a pack's folder, or labs of the built-in course with --labs A,B");
  return course_named_labs(arena, folder, list, &rules->labs, &rules->lab_count);
}

// With any seed but the usual one, such a case's expected output comes from the reference.
static int check_references(const Rules *rules, const Assignment *assignment) {
  if (!assignment->draws_seed && assignment->seed == ATTEMPT_DEFAULT_SEED) return STATUS_OK;
  for (size_t i = 0; i < rules->lab_count; i++) {
    const Lab *lab = rules->labs[i];
    for (size_t c = 0; !lab->solutions.count && c < lab->case_count; c++)
      for (const char **word = lab->cases[c].arguments.items; word && *word; word++)
        if (strstr(*word, "{seed}"))
          return cli_fail(STATUS_FAILED,
                          "%s has no solution to give the outputs for another seed; use the pack "
                          "that has it, or --seed %d",
                          lab->name, ATTEMPT_DEFAULT_SEED);
  }
  return STATUS_OK;
}

static void advise_on_time(const Assignment *assignment) {
  size_t minutes = assignment->labs.count * SECONDS_FOR_A_LAB * ASSIGNMENT_SLOWDOWN / 60 + 1;
  if (60 * (double)minutes <= assignment->total_seconds) return;
  fprintf(stderr, "warplab: warning: on half a CPU these labs may need about %zu minutes; %s\n",
          minutes,
          minutes > MOST_MINUTES ? "make several assignments of them"
                                 : "raise --minutes, and the assignment's timeout with it");
}

static int gradescope(Arena *arena, const CommandLine *line) {
  const char *folder = option_value(line, &option_pack), *out = option_value(line, &option_out);
  const char *visibility = option_value(line, &option_visibility);
  if (folder && line->operands.count) return cli_fail(STATUS_USAGE, "name one pack, not two");
  Rules rules = {0};
  int status =
      choose_labs(arena, line, line->operands.count ? line->operands.items[0] : folder, &rules);
  if (status) return status;
  Assignment assignment = {
      .seed = option_number(line, &option_inputs_seed, 0),
      .draws_seed = !option_given(line, &option_inputs_seed),
      .timeout_seconds = option_seconds(line, &option_lab_timeout, ATTEMPT_GRADED_SECONDS),
      .total_seconds = 60 * (double)option_number(line, &option_minutes, DEFAULT_MINUTES),
      .memory_mb = option_number(line, &option_memory, DEFAULT_MEMORY_MB),
      .visibility = visibility ? visibility : "visible"};
  for (size_t i = 0; i < rules.lab_count; i++)
    strings_add(arena, &assignment.labs, rules.labs[i]->name);
  if (!out) out = "autograder.zip";
  if (options_spare_source(&option_out, out)) return STATUS_USAGE;
  if (check_references(&rules, &assignment)) return STATUS_FAILED;
  Diag diag;
  if (!bundle_write(arena, rules.labs[0]->pack, &assignment, out, &diag))
    return cli_fail(STATUS_FAILED, "%s", diag.message);
  printf("Made %s, for %zu lab%s. Set the assignment's autograder points to %s.\n"
         "It holds the solutions, so keep it from students.\n",
         out, rules.lab_count, rules.lab_count == 1 ? "" : "s",
         points_text(arena, rules_possible_points(&rules)));
  advise_on_time(&assignment);
  return STATUS_OK;
}

const Command command_pack_gradescope = {
    .name = "pack gradescope",
    .operands = "[PACK] [--labs A,B]",
    .summary = "Write an autograder's zip for Gradescope",
    .most_operands = 1,
    .options = OPTIONS(&option_assigned, &option_out, &option_pack, &option_inputs_seed,
                       &option_lab_timeout, &option_minutes, &option_memory, &option_visibility),
    .run = gradescope};
