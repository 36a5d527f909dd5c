// Judges a whole program. Each case runs it in a new folder, and compares what it printed or wrote
// with the expected output.
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "tool/course/compare.h"
#include "tool/course/program_case.h"
#include "tool/course/program_means.h"

enum { SHOWN_BYTES = 200 };

static bool build(Trial *trial) {
  // A missing tool looks like a refused feature, so something that is not the learner's goes first.
  Build probe = attempt_build_probe(trial->arena, &trial->attempt);
  int status = probe.status;
  build_release(&probe);
  if (status != STATUS_OK) return trial_not_judged(trial, probe.messages);
  if (trial->attempt.lab->is_folder && !process_find(trial->arena, "make"))
    return trial_not_judged(trial, "this lab needs make, which is not installed");
  trial->program = attempt_build_program(trial->arena, &trial->attempt);
  return trial_accept_build(trial);
}

static bool list_groups(Trial *trial) {
  const Lab *lab = trial->attempt.lab;
  for (size_t i = 0; i < lab->case_count; i++)
    trial_add_group(trial, lab->cases[i].group)->possible += lab->cases[i].weight;
  return true;
}

static bool uses_seed(const LabCase *one) {
  for (size_t i = 0; i < one->arguments.count; i++)
    if (strstr(one->arguments.items[i], CASE_SEED_MARK)) return true;
  return false;
}

static const char *ask_reference(Trial *trial, const LabCase *one) {
  Diag diag;
  const Build *reference = case_reference(trial, &diag);
  const char *text =
      reference ? case_run_aside(trial, one, reference, AUDIT_NONE, TRIAL_OWN_SECONDS, &diag)
                : NULL;
  if (!text)
    trial_not_judged(trial, arena_format(trial->arena,
                                         "with this seed, the output of case '%s' must come from "
                                         "the reference, but %s",
                                         one->name, diag.message));
  return text;
}

static const char *expected_output(Trial *trial, const LabCase *one) {
  Arena *arena = trial->arena;
  const Lab *lab = trial->attempt.lab;
  if (uses_seed(one) && trial->attempt.seed != ATTEMPT_DEFAULT_SEED)
    return ask_reference(trial, one);
  Diag diag;
  const char *text = translate_file(arena, lab, trial->attempt.dialect, one->expected, &diag);
  if (!text && !file_exists(pack_path(arena, lab->folder, one->expected)))
    diag_error(&diag,
               "%s:%d: there is no file %s; `warplab pack verify --record` writes it from the "
               "reference",
               pack_path(arena, lab->folder, "lab.ini"), one->line, one->expected);
  if (!text) trial_not_judged(trial, diag.message);
  return text;
}

static bool write_expected(Trial *trial, const LabCase *one, const char *output) {
  const char *path = pack_path(trial->arena, trial->attempt.lab->folder, one->expected);
  Diag diag;
  if (file_exists(path)) return true;
  if (!folder_make(path_folder(trial->arena, path), &diag) ||
      !file_write(path, output, strlen(output), &diag))
    return trial_not_judged(trial, diag.message);
  strings_add(trial->arena, &trial->verdict->recorded, one->expected);
  return true;
}

static const char *quoted(Arena *arena, const char *line) {
  line += strspn(line, " \t");
  return arena_format(arena, "\"%.*s%s\"", SHOWN_BYTES, line,
                      strlen(line) > SHOWN_BYTES ? "..." : "");
}

static bool judge_output(Trial *trial, const LabCase *one, const char *got, const char *wanted) {
  Arena *arena = trial->arena;
  Difference first;
  if (compare_outputs(arena, one, got, wanted, &first)) return true;
  const char *source = one->output_file ? one->output_file : "the output";
  const char *reason =
      !first.got ? arena_format(arena, "%s ends before %s", source, quoted(arena, first.wanted))
                 : arena_format(arena, "line %zu of %s is %s; expected %s", first.line, source,
                                quoted(arena, first.got),
                                first.wanted ? quoted(arena, first.wanted) : "nothing more");
  return trial_fail(trial, "wrong-output", reason, NULL);
}

static void judge(Trial *trial, const char *group) {
  const Lab *lab = trial->attempt.lab;
  Verdict *verdict = trial->verdict;
  double left = trial->seconds;
  for (const LabCase *one = lab->cases; one < lab->cases + lab->case_count; one++) {
    if (group && strcmp(group, one->group) != 0) continue;
    uint64_t began = clock_real_ns();
    const char *got = case_run(trial, one, fmax(left, 0.01)), *wanted = NULL;
    left -= (double)(clock_real_ns() - began) / 1e9;
    if (got && (!trial->attempt.writes_expected || write_expected(trial, one, got)))
      wanted = expected_output(trial, one);
    if (!wanted || !judge_output(trial, one, got, wanted) || !means_judge(trial, one, got)) {
      if (verdict->status == STATUS_FAILED) verdict->case_name = one->name;
      verdict->case_group = one->group;
      return;
    }
    verdict->printed = NULL;
    verdict->cases++;
  }
}

static bool hides(Trial *trial, const char *case_name) {
  const Lab *lab = trial->attempt.lab;
  for (const LabCase *one = lab->cases; one < lab->cases + lab->case_count; one++)
    if (one->is_hidden && (!case_name || !strcmp(case_name, one->name))) return true;
  return false;
}

const Method method_program = {build, list_groups, judge, hides, .has_one_process = false};
