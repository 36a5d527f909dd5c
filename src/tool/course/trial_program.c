// Judges a whole program. Each case runs it in a new folder, and compares what it printed or wrote
// with the expected output.
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "tool/course/compare.h"
#include "tool/course/make.h"
#include "tool/course/tree.h"
#include "tool/course/trial.h"

enum { SHOWN_BYTES = 200, KEPT_BYTES = 4096 };

static const char SEED_MARK[] = "{seed}";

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

// Input that is text by its name is given as a Unix editor would have saved it.
static bool place_input(Trial *trial, const LabCase *one, const char *to, Diag *diag) {
  const char *from = pack_path(trial->arena, trial->attempt.lab->folder, one->input);
  if (!pack_has_extension(from, ".in") && !pack_has_extension(from, ".txt") &&
      !pack_has_extension(from, ".csv"))
    return file_copy(from, to, diag);
  const char *text = pack_read_text(trial->arena, from, diag);
  return text && file_write(to, text, strlen(text), diag);
}

static bool fill_folder(Trial *trial, const LabCase *one, const char *folder, Diag *diag) {
  Arena *arena = trial->arena;
  const Lab *lab = trial->attempt.lab;
  const char *source =
      lab->is_folder ? make_folder(arena, &trial->program) : path_join(arena, lab->folder, "data");
  return tree_copy(arena, source, folder, diag) &&
         (!one->is_hidden ||
          tree_copy(arena, path_join(arena, lab->folder, "hidden"), folder, diag));
}

static bool prepare(Trial *trial, const LabCase *one, ProcessSpec *process, Diag *diag) {
  Arena *arena = trial->arena;
  const char *place = folder_make_temporary(arena, trial->scratch, "case-", diag);
  if (!place) return false;
  process->folder = path_join(arena, place, "folder");
  if (one->input) process->input_path = path_join(arena, place, "input");
  if (!fill_folder(trial, one, process->folder, diag) ||
      (one->input && !place_input(trial, one, process->input_path, diag)))
    return false;
  if (one->target) make_command(arena, trial->attempt.lab, one->target, process);
  Strings words = {0};
  strings_add_all(arena, &words,
                  one->target ? process->arguments : STRINGS(trial->program.executable));
  for (size_t i = 0; i < one->arguments.count; i++)
    strings_add(arena, &words,
                text_replace(arena, one->arguments.items[i], SEED_MARK, trial->seed));
  process->arguments = words.items;
  return true;
}

// NULL unless it is a plain file within the folder.
static const char *read_output_file(Trial *trial, const LabCase *one, const char *folder) {
  Arena *arena = trial->arena;
  const char *root = path_resolve(arena, path_folder(arena, folder));
  const char *path = path_resolve(arena, path_join(arena, folder, one->output_file));
  if (!root || !path || !path_is_inside(path, root)) return NULL;
  long long size = tree_file_size(path);
  size_t length = 0;
  const char *bytes =
      size >= 0 && size <= TRIAL_OUTPUT_LIMIT_BYTES ? file_read(arena, path, &length, NULL) : NULL;
  return bytes ? pack_plain_text(arena, bytes, length) : NULL;
}

static bool judge_ending(Trial *trial, const LabCase *one) {
  int status = trial->run.process.status;
  return trial_judge_conduct(trial) &&
         (status == one->status ||
          trial_fail(trial, "early-exit",
                     arena_format(trial->arena,
                                  "the program ended with exit status %d; expected %d", status,
                                  one->status),
                     NULL));
}

// The output to compare, or NULL if the run failed.
static const char *run_case(Trial *trial, const LabCase *one, double seconds) {
  Arena *arena = trial->arena;
  Text output = {0};
  ProcessSpec process = {.output = &output, .timeout_seconds = seconds};
  Diag diag;
  bool has_run = prepare(trial, one, &process, &diag) ? trial_run(trial, process, process.folder)
                                                      : trial_not_judged(trial, diag.message);
  const char *text = pack_plain_text(arena, text_string(&output), output.length);
  text_free(&output);
  if (!has_run) return NULL;
  trial->folder = process.folder;
  const char *printed =
      arena_format(arena, "%.*s%.*s", KEPT_BYTES, text_string(&trial->printed), KEPT_BYTES, text);
  trial->verdict->printed = *printed ? printed : NULL;
  // Each case would repeat the last one's warnings.
  if (trial_went_wrong(trial)) json_array_clear(trial->verdict->findings);
  if (!json_array_size(trial->verdict->findings)) trial_collect_findings(trial);
  if (!judge_ending(trial, one)) return NULL;
  if (one->output_file && !(text = read_output_file(trial, one, process.folder)))
    trial_fail(trial, "unwritten-output",
               arena_format(arena, "the program did not write %s", one->output_file), NULL);
  return text;
}

static bool uses_seed(const LabCase *one) {
  for (size_t i = 0; i < one->arguments.count; i++)
    if (strstr(one->arguments.items[i], SEED_MARK)) return true;
  return false;
}

static const char *ask_reference(Trial *trial, const LabCase *one) {
  Arena *arena = trial->arena;
  Verdict verdict = {.lab = trial->attempt.lab, .findings = json_array()};
  Trial reference = {.arena = arena,
                     .attempt = trial->attempt,
                     .seed = trial->seed,
                     .verdict = &verdict,
                     .seconds = TRIAL_OWN_SECONDS,
                     .scratch = trial->scratch};
  // It is the instructor's own, and so is built once for the class, and lent to no sandbox's user.
  reference.attempt.build.sandbox = NULL;
  Diag diag;
  const char *text = NULL;
  if (attempt_use_solution(arena, &reference.attempt, 0, &diag)) {
    if (!trial->judge.executable) trial->judge = attempt_build_program(arena, &reference.attempt);
    reference.program = trial->judge;
    if (trial_accept_build(&reference)) text = run_case(&reference, one, 0);
    diag_error(&diag, "it fails: %s", verdict_reason(arena, &verdict));
  }
  if (!text)
    trial_not_judged(trial, arena_format(arena,
                                         "the output of case '%s' for seed %s must come from the "
                                         "reference, but %s",
                                         one->name, trial->seed, diag.message));
  verdict_free(&verdict);
  report_free(&reference.run.report);
  text_free(&reference.printed);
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

// Printing the expected text is not enough. Beyond the launches that the report lists, all count.
static bool judge_means(Trial *trial, const LabCase *one) {
  if (!one->needs_kernel || trial->attempt.build.gpu == GPU_REAL) return true;
  const json_t *document = trial->run.report.document, *launch = NULL;
  const json_t *launches = json_object_get(document, "launches");
  if (json_integer_at(document, "launch_count") > (json_int_t)json_array_size(launches))
    return true;
  size_t index = 0;
  json_array_foreach(launches, index, launch) {
    const json_t *counters = json_object_get(launch, "counters");
    if (json_number_at(counters, "global_store_requests") +
            json_number_at(counters, "global_atomics") >
        0)
      return true;
  }
  return trial_fail(trial, "host-work",
                    json_array_size(launches) ? "the output is right, but no kernel stored anything"
                                              : "the output is right, but no kernel was launched",
                    "the result must be worked out by a kernel");
}

static void judge(Trial *trial, const char *group) {
  const Lab *lab = trial->attempt.lab;
  Verdict *verdict = trial->verdict;
  double left = trial->seconds;
  for (const LabCase *one = lab->cases; one < lab->cases + lab->case_count; one++) {
    if (group && strcmp(group, one->group) != 0) continue;
    uint64_t began = clock_real_ns();
    const char *got = run_case(trial, one, fmax(left, 0.01)), *wanted = NULL;
    left -= (double)(clock_real_ns() - began) / 1e9;
    if (got && (!trial->attempt.writes_expected || write_expected(trial, one, got)))
      wanted = expected_output(trial, one);
    if (!wanted || !judge_output(trial, one, got, wanted) || !judge_means(trial, one)) {
      if (verdict->status == STATUS_FAILED) verdict->case_name = one->name;
      verdict->case_group = one->group;
      return;
    }
    verdict->printed = NULL;
    verdict->cases++;
  }
}

const Method method_program = {build, list_groups, judge, .has_one_process = false};
