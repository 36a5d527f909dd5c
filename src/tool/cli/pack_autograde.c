// warplab pack autograde: what the scripts in a Gradescope zip call.
#include "tool/cli/options.h"
#include "tool/grade/gradescope/autograder.h"
#include "tool/grade/gradescope/results.h"

static const Option option_submission = {
    .name = "--submission", .kind = OPTION_TEXT, .value = "DIR", .help = "one student's files"};
static const Option option_out = {
    .name = "--out", .kind = OPTION_TEXT, .value = "FILE", .help = "where results.json goes"};
static const Option option_user = {.name = "--user",
                                   .kind = OPTION_TEXT,
                                   .value = "NAME",
                                   .help = "run the code as this user, and not under bubblewrap"};
static const Option option_references = {.name = "--solution",
                                         .help = "try the labs' references instead"};

static int autograde(Arena *arena, const CommandLine *line) {
  const char *submission = option_value(line, &option_submission),
             *out = option_value(line, &option_out);
  bool is_trial = option_given(line, &option_references);
  if (is_trial ? submission || out : !submission || !out)
    return cli_fail(STATUS_USAGE, "give either --submission DIR and --out FILE, or --solution");
  Autograder autograder;
  Diag diag, unwritten;
  if (!autograder_open(arena, &autograder, line->operands.items[0],
                       option_value(line, &option_user), &diag)) {
    if (out) results_write_failure(out, diag.message, &unwritten);
    return cli_fail(STATUS_FAILED, "%s", diag.message);
  }
  if (is_trial)
    return autograder_prove(arena, &autograder)
               ? STATUS_OK
               : cli_fail(STATUS_FAILED, "a reference solution does not pass here");
  return autograder_grade(arena, &autograder, submission, out, &diag)
             ? STATUS_OK
             : cli_fail(STATUS_FAILED, "%s", diag.message);
}

const Command command_pack_autograde = {
    .name = "pack autograde",
    .operands = "DIR --submission DIR --out FILE",
    .summary = "Grade one submission as the unpacked Gradescope zip in DIR would",
    .least_operands = 1,
    .most_operands = 1,
    .options = OPTIONS(&option_submission, &option_out, &option_references, &option_user),
    .run = autograde};
