#include "tool/course/program_case.h"

#include "base/file.h"
#include "tool/course/make.h"
#include "tool/course/tree.h"

enum { KEPT_BYTES = 4096 };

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
                text_replace(arena, one->arguments.items[i], CASE_SEED_MARK, trial->seed));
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

const char *case_run(Trial *trial, const LabCase *one, double seconds) {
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
  if (trial_went_wrong(trial)) trial->verdict->findings.count = 0;
  if (!trial->verdict->findings.count) trial_collect_findings(trial);
  if (!judge_ending(trial, one)) return NULL;
  if (one->output_file && !(text = read_output_file(trial, one, process.folder)))
    trial_fail(trial, "unwritten-output",
               arena_format(arena, "the program did not write %s", one->output_file), NULL);
  return text;
}

// It is the instructor's own, and so is built once for the class, and lent to no sandbox's user.
static bool choose_reference(Arena *arena, Attempt *attempt, Diag *diag) {
  attempt->build.sandbox = NULL;
  return attempt_use_solution(arena, attempt, 0, diag);
}

const Build *case_reference(Trial *trial, Diag *diag) {
  Attempt attempt = trial->attempt;
  if (!choose_reference(trial->arena, &attempt, diag)) return NULL;
  if (!trial->judge.executable) trial->judge = attempt_build_program(trial->arena, &attempt);
  if (trial->judge.status == STATUS_OK) return &trial->judge;
  return diag_error(diag, "it does not build"), NULL;
}

const char *case_run_aside(Trial *trial, const LabCase *one, const Build *program, AuditKind audit,
                           double seconds, Diag *failure) {
  Verdict verdict = {.lab = trial->attempt.lab};
  Trial aside = {.arena = trial->arena,
                 .attempt = trial->attempt,
                 .program = *program,
                 .seed = trial->seed,
                 .audit = audit,
                 .verdict = &verdict,
                 .seconds = seconds,
                 .scratch = trial->scratch};
  if (program == &trial->judge) choose_reference(trial->arena, &aside.attempt, failure);
  const char *text = case_run(&aside, one, seconds);
  if (!text) diag_error(failure, "it fails: %s", verdict_reason(trial->arena, &verdict));
  report_free(&aside.run.report);
  text_free(&aside.printed);
  return text;
}
