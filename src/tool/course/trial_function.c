// Judges a lab's functions. Its program runs the cases and records their outputs; then the judge, a
// second process without the learner's code, reads the record and the trace.
#include <string.h>

#include "base/file.h"
#include "tool/course/rows.h"
#include "tool/course/trace.h"
#include "tool/course/trial.h"

// The linker's own words would name only files that the learner never wrote.
static bool explain_missing_function(Trial *trial) {
  const char *messages = trial->program.messages, *at = strstr(messages, "undefined reference to ");
  if (trial->program.status != STATUS_NO_BUILD || !at || !strstr(messages, "check.cpp"))
    return false;
  at += strlen("undefined reference to ") + 1;
  const char *name = arena_string(trial->arena, at, strcspn(at, "'\n"));
  trial_fail(trial, "missing-function",
             arena_format(trial->arena, "the file does not define `%s`", name),
             strchr(name, '(')
                 ? "the check calls it: keep the starter's name and types, const included, "
                   "and leave out static and extern \"C\""
                 : "the check calls it: keep the starter's name, with extern \"C\" in front");
  return true;
}

static bool build(Trial *trial) {
  // The judge needs every tool and none of the learner's code, so its failure is never theirs.
  trial->judge = attempt_build_judge(trial->arena, &trial->attempt);
  if (trial->judge.status != STATUS_OK) return trial_not_judged(trial, trial->judge.messages);
  trial->program = attempt_build_program(trial->arena, &trial->attempt);
  return !explain_missing_function(trial) && trial_accept_build(trial);
}

// What both the program and the judge are told, followed by `more`.
static const char *const *command(Trial *trial, const Build *build, const char *const *more) {
  Strings words = {0};
  STRINGS_ADD(trial->arena, &words, build->executable, "--seed", trial->seed, "--gpu",
              gpu_name(trial->attempt.build.gpu));
  strings_add_all(trial->arena, &words, more);
  return words.items;
}

// Its rows, if it wrote one that begins with any of `endings`.
static const char *ask_judge(Trial *trial, const char *const *arguments,
                             const char *const *endings) {
  Text answer = {0}, errors = {0};
  text_format(&answer, "\n");
  ProcessSpec spec = {.arguments = command(trial, &trial->judge, arguments),
                      .input_path = "/dev/null",
                      .output = &answer,
                      .errors = &errors,
                      .timeout_seconds = TRIAL_OWN_SECONDS};
  ProcessResult result;
  Diag diag;
  bool started = process_run(&spec, &result, &diag);
  while (*endings && !strstr(answer.bytes, *endings)) endings++;
  const char *rows = *endings ? arena_string(trial->arena, answer.bytes, answer.length) : NULL;
  if (!rows)
    trial_not_judged(
        trial, !started ? diag.message
                        : arena_format(trial->arena,
                                       "the lab's check.cpp gave no verdict (exit status %d)\n%s",
                                       result.status, text_string(&errors)));
  text_free(&answer);
  text_free(&errors);
  return rows;
}

enum { LISTED_GROUP, LISTED_WEIGHT, LISTED_NAME };

static const char *list_cases(Trial *trial) {
  return ask_judge(trial, STRINGS("--list", "1"), STRINGS("\npassed\t"));
}

static bool list_groups(Trial *trial) {
  const char *rows = list_cases(trial);
  if (!rows) return false;
  for (Row row; row_next(trial->arena, &rows, &row);) {
    if (!row_is(&row, "case")) continue;
    GroupResult *group = trial_add_group(trial, row.fields[LISTED_GROUP]);
    if (group->possible == 0) group->possible = row_number(&row, LISTED_WEIGHT);
  }
  return trial->verdict->group_count || trial_not_judged(trial, "the lab's check.cpp has no case");
}

// What the program printed after the heading of that case.
static const char *printed_by_case(Trial *trial, const char *case_name) {
  const char *heading = arena_format(trial->arena, "-- %s\n", case_name);
  const char *start = strstr(text_string(&trial->printed), heading);
  if (!start) return NULL;
  start += strlen(heading);
  const char *end = strstr(start - 1, "\n-- ");
  size_t length = end ? (size_t)(end + 1 - start) : strlen(start);
  return length ? arena_string(trial->arena, start, length) : NULL;
}

enum { FIELD_CASE, FIELD_REASON, FIELD_HELP, FIELD_MISTAKE, FIELD_GROUP, FIELD_INDEX };

static const char *or_null(const char *field) { return *field ? field : NULL; }

static void read_answer(Trial *trial, const char *answer) {
  Verdict *verdict = trial->verdict;
  for (Row row; row_next(trial->arena, &answer, &row);) {
    if (row_is(&row, "note")) strings_add(trial->arena, &verdict->notes, row.fields[0]);
    if (row_is(&row, "detail")) strings_add(trial->arena, &verdict->details, row.fields[0]);
    if (row_is(&row, "passed")) verdict->cases = (size_t)row_number(&row, 0);
    if (row_is(&row, "failed"))
      trial_fail(trial, or_null(row.fields[FIELD_MISTAKE]), or_null(row.fields[FIELD_REASON]),
                 or_null(row.fields[FIELD_HELP]));
    if (row_is(&row, "ended")) trial_explain_end(trial);
    if (!row_is(&row, "failed") && !row_is(&row, "ended")) continue;
    verdict->case_name = row.fields[FIELD_CASE];
    verdict->case_group = row.fields[FIELD_GROUP];
    verdict->printed = printed_by_case(trial, verdict->case_name);
  }
}

// A card whose driver is too old, or whose memory is taken, is no fault of the learner's. Nor is a
// computer too small for the lab's own buffers.
static bool card_was_usable(Trial *trial) {
  const char *cause = harness_gave_up(trial->arena, text_string(&trial->printed));
  if (!cause) return true;
  if (trial->attempt.build.gpu == GPU_REAL) return trial_not_judged(trial, cause);
  VEC_FOR_EACH (finding, &trial->run.report.findings)
    if (finding->is_machines_fault) return trial_not_judged(trial, finding->message);
  return true;
}

// The judge's rows on the group's share of the first `cases` cases; "0" stands for all.
static const char *run_cases(Trial *trial, const char *group, const char *cases) {
  const char *record = path_join(trial->arena, trial->scratch, "record");
  const char *trace = path_join(trial->arena, trial->scratch, "trace");
  bool is_traced = trial->attempt.build.gpu == GPU_VIRTUAL;
  Diag diag;
  // The record exists even if the program dies before main().
  if (!file_write(record, "", 0, &diag)) return trial_not_judged(trial, diag.message), NULL;
  ProcessSpec process = {
      .arguments = command(trial, &trial->program,
                           STRINGS("--group", group, "--cases", cases, "--record", record))};
  if (!trial_run(trial, process, record) || !card_was_usable(trial)) return NULL;
  if (is_traced && !trace_write(&trial->run.report, trial->attempt.dialect, trace, &diag))
    return trial_not_judged(trial, diag.message), NULL;
  return ask_judge(trial,
                   STRINGS("--group", group, "--cases", cases, "--judge", record,
                           is_traced ? "--trace" : NULL, trace),
                   STRINGS("\npassed\t", "\nfailed\t", "\nended\t"));
}

// How many cases lead up to and include one whose outputs were wrong, or NULL if none was.
static const char *cases_to_failure(Arena *arena, const char *answer) {
  for (Row row; row_next(arena, &answer, &row);)
    if (row_is(&row, "failed"))
      return arena_format(arena, "%.0f", row_number(&row, FIELD_INDEX) + 1);
  return NULL;
}

// The harness has only the error's code. The warning has its cause, which a gradebook should show.
static void explain_failed_call(Trial *trial) {
  Verdict *verdict = trial->verdict;
  if (!verdict->reason || !verdict->mistake || strcmp(verdict->mistake, "api-error") != 0) return;
  VEC_FOR_EACH (finding, &verdict->findings) {
    if (finding->kind != FINDING_API_ERROR || verdict_counts_finding(finding)) continue;
    verdict->reason = arena_format(trial->arena, "%s; %s", verdict->reason, finding->message);
    return;
  }
}

static void judge(Trial *trial, const char *group) {
  if (!group) group = "";
  const char *answer = run_cases(trial, group, "0");
  // The program goes on past a failure that it cannot see. What befell it later is beside the
  // point.
  const char *cases = cases_to_failure(trial->arena, answer);
  if (cases && trial->attempt.is_graded && trial_went_wrong(trial))
    answer = run_cases(trial, group, cases);
  if (!answer) return;
  trial_collect_findings(trial);
  read_answer(trial, answer);
  explain_failed_call(trial);
  if (trial->verdict->status == STATUS_OK) trial_judge_conduct(trial);
}

// How many cases of that name a judge lists; none if it fails.
static size_t count_cases(const Trial *trial, const Build *judge, const char *name) {
  Trial aside = {.arena = trial->arena,
                 .attempt = trial->attempt,
                 .judge = *judge,
                 .seed = trial->seed,
                 .verdict = &(Verdict){0}};
  const char *rows = judge->status == STATUS_OK ? list_cases(&aside) : NULL;
  size_t count = 0;
  for (Row row; rows && row_next(trial->arena, &rows, &row);)
    count += row_is(&row, "case") && !strcmp(row.fields[LISTED_NAME], name);
  return count;
}

// Hidden lines need not hold a whole call of check(): they may add to a list of sizes.
static bool hides(Trial *trial, const char *case_name) {
  if (!case_name) return attempt_has_hidden_lines(trial->arena, &trial->attempt);
  Build handouts = attempt_build_public_judge(trial->arena, &trial->attempt);
  size_t shown = count_cases(trial, &handouts, case_name);
  build_release(&handouts);
  return !shown || shown < count_cases(trial, &trial->judge, case_name);
}

const Method method_function = {build, list_groups, judge, hides, .has_one_process = true};
