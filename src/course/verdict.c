#include "course/verdict.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>

#include "base/file.h"
#include "course/files.h"
#include "course/rows.h"
#include "course/trace.h"
#include "toolchain/run.h"

enum {
  OUTPUT_LIMIT_BYTES = 16 << 20,
  VIRTUAL_SECONDS = 20,
  CARD_SECONDS = 120,
  JUDGE_SECONDS = 600
};

// Everything about judging one attempt on one GPU.
typedef struct {
  Arena *arena;
  Attempt attempt;
  Verdict *verdict;
  Build judge, program;
  const char *record, *trace, *seed;
  Text printed;
  Run run;
} Trial;

static bool fail(Trial *trial, int status, const char *reason, const char *help) {
  trial->verdict->status = status;
  trial->verdict->reason = reason;
  trial->verdict->help = help;
  return false;
}

static bool not_judged(Trial *trial, int status, const char *reason) {
  size_t length = strlen(reason);
  while (length && reason[length - 1] == '\n') length--;
  if (process_interrupt())
    return fail(trial, STATUS_SIGNAL + process_interrupt(), "interrupted", NULL);
  return fail(trial, status, arena_string(trial->arena, reason, length), NULL);
}

// The linker's own words would name only files that the learner never wrote.
static bool explain_missing_function(Trial *trial) {
  const char *messages = trial->program.messages, *at = strstr(messages, "undefined reference to ");
  if (!at || !strstr(messages, "check.cpp")) return false;
  at += strlen("undefined reference to ") + 1;
  const char *name = arena_string(trial->arena, at, strcspn(at, "'\n"));
  trial->verdict->compiler = NULL;
  trial->verdict->mistake = "missing-function";
  fail(trial, STATUS_FAILED, arena_format(trial->arena, "the file does not define `%s`", name),
       strchr(name, '(')
           ? "the check calls it: keep the starter's name and types, const included, "
             "and leave out static and extern \"C\""
           : "the check calls it: keep the starter's name, with extern \"C\" in front");
  return true;
}

static bool build(Trial *trial) {
  Arena *arena = trial->arena;
  // The judge needs every tool and none of the learner's code, so its failure is never theirs.
  trial->judge = attempt_build_judge(arena, &trial->attempt);
  if (trial->judge.status != STATUS_OK)
    return not_judged(trial, STATUS_UNSUPPORTED, trial->judge.messages);
  trial->program = attempt_build_program(arena, &trial->attempt);
  int status = trial->program.status;
  if (*trial->program.messages) trial->verdict->compiler = trial->program.messages;
  if (status == STATUS_OK) return true;
  if (status >= STATUS_SIGNAL || status == STATUS_FAILED)
    return not_judged(trial, STATUS_UNSUPPORTED, "the lab could not be built");
  if (explain_missing_function(trial)) return false;
  trial->verdict->mistake = status == STATUS_UNSUPPORTED ? "unsupported" : "no-build";
  return fail(trial, STATUS_FAILED,
              status == STATUS_UNSUPPORTED
                  ? "the file needs something that warplab does not support"
                  : "the file does not compile",
              NULL);
}

static bool run(Trial *trial) {
  // Full sizes may need most of a card's memory, so labs take turns on it.
  static pthread_mutex_t card = PTHREAD_MUTEX_INITIALIZER;
  const Attempt *attempt = &trial->attempt;
  RunRequest request = {
      .process = {.arguments =
                      STRINGS(trial->program.executable, "--record", trial->record, "--seed",
                              trial->seed, "--gpu", gpu_name(attempt->build.gpu)),
                  .input_path = "/dev/null",
                  .output = &trial->printed,
                  .errors = &trial->printed,
                  .output_limit_bytes = OUTPUT_LIMIT_BYTES,
                  .timeout_seconds = attempt->timeout_seconds},
      .settings = settings_default(),
      .gpu = attempt->build.gpu,
      .card = trial->program.card,
      .sources = STRINGS(attempt->file),
      .sandbox = sandbox_with(trial->arena, trial->program.sandbox, NULL, STRINGS(trial->record))};
  request.settings.profile = true;
  request.settings.progress = false;
  request.settings.seed = attempt->seed;
  Diag diag;
  if (request.gpu == GPU_REAL) pthread_mutex_lock(&card);
  bool started = run_program(&request, &trial->run, &diag);
  if (request.gpu == GPU_REAL) pthread_mutex_unlock(&card);
  if (started && !process_interrupt()) return true;
  return not_judged(trial, STATUS_UNSUPPORTED, started ? "" : diag.message);
}

static bool is_quiet(const Lab *lab, const json_t *finding) {
  const char *kind = json_string_at(finding, "kind"),
             *severity = json_string_at(finding, "severity");
  for (size_t i = 0; kind && severity && i < lab->quiet_warnings.count; i++)
    if (!strcmp(severity, "warning") && !strcmp(kind, lab->quiet_warnings.items[i])) return true;
  return false;
}

// A program that ends early leaves the harness's buffers behind, which says nothing of its author.
static bool is_about_harness(const Trial *trial, const json_t *finding) {
  const char *kind = json_string_at(finding, "kind");
  const char *file =
      json_string_at(json_array_get(json_object_get(finding, "locations"), 0), "file");
  return kind && !strcmp(kind, "leak") && (!file || strcmp(file, trial->attempt.file) != 0);
}

// A finding may name the cache's copy of check.cpp or of a ready-made file. The learner knows the
// one beside their own file.
static void name_familiar_files(const Trial *trial, json_t *finding) {
  Arena *arena = trial->arena;
  const char *own = trial->attempt.file;
  size_t index = 0;
  json_t *location = NULL;
  json_array_foreach(json_object_get(finding, "locations"), index, location) {
    const char *file = json_string_at(location, "file");
    const char *text = file ? file_read(arena, file, NULL, NULL) : NULL;
    if (!text) continue;
    const char *twin =
        arena_format(arena, "%.*s%s", (int)(path_name(own) - own), own, path_name(file));
    if (files_match(arena, twin, text)) json_object_set_new(location, "file", json_text(twin));
  }
}

static void collect_findings(Trial *trial) {
  static const char *const lists[] = {"findings", "unsupported", "interrupted"};
  for (size_t list = 0; list < sizeof lists / sizeof *lists; list++) {
    size_t index = 0;
    json_t *finding = NULL;
    json_array_foreach(json_object_get(trial->run.report.document, lists[list]), index, finding) {
      if (is_quiet(trial->attempt.lab, finding) || is_about_harness(trial, finding)) continue;
      name_familiar_files(trial, finding);
      json_array_append(trial->verdict->findings, finding);
    }
  }
}

static void explain_early_end(Trial *trial) {
  Arena *arena = trial->arena;
  const ProcessResult *process = &trial->run.process;
  const char *reason = arena_format(
      arena, "the program ended with exit status %d before the check was done", process->status);
  const char *help =
      process->status ? NULL : "the lab's function must return: the verdict comes from its outputs";
  const char *excess = sandbox_describe_stop(arena, trial->attempt.build.sandbox, process->stopped);
  if (process->stopped == STOP_TIMEOUT) {
    reason = arena_format(arena, "the program was still running after %g s",
                          trial->attempt.timeout_seconds);
    help = "look for a loop that never ends, or one in which every thread does all the work";
  } else if (process->stopped == STOP_OUTPUT_LIMIT) {
    reason = arena_format(arena, "the program printed more than %d MB", OUTPUT_LIMIT_BYTES >> 20);
    help = "print from a few threads only, as with `if (i < 4) printf(...)`";
  } else if (excess) {
    reason = arena_format(arena, "the program %s", excess);
    help = NULL;
  } else if (process->signal) {
    reason = arena_format(arena, "the program crashed (%s)", strsignal(process->signal));
    help =
        "host code may not read or write through a device pointer, nor past the end of an array, "
        "and a function that calls itself must stop at some point";
  }
  if (process->signal && !process->stopped && report_count(&trial->run.report, SEVERITY_ERROR))
    help = NULL;
  if (report_refused(&trial->run.report)) {
    reason = "the program needs something that warplab does not support";
    help = NULL;
  }
  trial->verdict->mistake = process->stopped == STOP_TIMEOUT        ? "time-limit"
                            : process->stopped == STOP_OUTPUT_LIMIT ? "output-limit"
                            : excess                                ? "resource-limit"
                            : process->signal                       ? "crash"
                                                                    : "early-exit";
  fail(trial, STATUS_FAILED, reason, help);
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

static void read_answer(Trial *trial, const char *answer) {
  Verdict *verdict = trial->verdict;
  for (Row row; row_next(trial->arena, &answer, &row);) {
    if (row_is(&row, "note")) strings_add(trial->arena, &verdict->notes, row.fields[0]);
    if (row_is(&row, "detail")) strings_add(trial->arena, &verdict->details, row.fields[0]);
    if (row_is(&row, "passed")) verdict->cases = (size_t)row_number(&row, 0);
    if (row_is(&row, "failed"))
      fail(trial, STATUS_FAILED, *row.fields[1] ? row.fields[1] : NULL,
           *row.fields[2] ? row.fields[2] : NULL);
    if (row_is(&row, "ended")) explain_early_end(trial);
    if (!row_is(&row, "failed") && !row_is(&row, "ended")) continue;
    verdict->case_name = row.fields[0];
    verdict->printed = printed_by_case(trial, row.fields[0]);
  }
}

static bool judge(Trial *trial) {
  const Attempt *attempt = &trial->attempt;
  bool is_traced = attempt->build.gpu == GPU_VIRTUAL;
  Diag diag;
  if (is_traced && !trace_write(&trial->run.report, attempt->dialect, trial->trace, &diag))
    return not_judged(trial, STATUS_UNSUPPORTED, diag.message);
  Text answer = {0}, errors = {0};
  ProcessSpec spec = {.arguments =
                          STRINGS(trial->judge.executable, "--judge", trial->record, "--seed",
                                  trial->seed, "--gpu", gpu_name(attempt->build.gpu),
                                  is_traced ? "--trace" : NULL, trial->trace),
                      .input_path = "/dev/null",
                      .output = &answer,
                      .errors = &errors,
                      .timeout_seconds = JUDGE_SECONDS};
  ProcessResult result;
  bool started = process_run(&spec, &result, &diag);
  read_answer(trial, text_string(&answer));
  bool has_answered = trial->verdict->cases || trial->verdict->case_name;
  if (!has_answered)
    not_judged(trial, STATUS_UNSUPPORTED,
               !started ? diag.message
                        : arena_format(trial->arena,
                                       "the lab's check.cpp gave no verdict (exit status %d)\n%s",
                                       result.status, text_string(&errors)));
  text_free(&answer);
  text_free(&errors);
  return has_answered;
}

// The outputs may all be right, and yet something else be wrong.
static void judge_conduct(Trial *trial) {
  const Run *run = &trial->run;
  if (trial->verdict->status != STATUS_OK) return;
  if (report_count(&run->report, SEVERITY_ERROR))
    trial->verdict->status = STATUS_FAILED;
  else if (report_refused(&run->report) || run->process.signal || run->process.stopped)
    explain_early_end(trial);
}

// A card whose driver is too old, or whose memory is taken, is no fault of the learner's.
static bool card_was_usable(Trial *trial) {
  const char *cause = harness_gave_up(trial->arena, text_string(&trial->printed));
  return trial->attempt.build.gpu != GPU_REAL || !cause ||
         not_judged(trial, STATUS_UNSUPPORTED, cause);
}

static void run_and_judge(Trial *trial) {
  Arena *arena = trial->arena;
  Diag diag;
  const char *scratch = folder_make_temporary(arena, NULL, "warplab-check-", &diag);
  if (scratch) {
    trial->record = path_join(arena, scratch, "record");
    trial->trace = path_join(arena, scratch, "trace");
    trial->seed = arena_format(arena, "%" PRIu64, trial->attempt.seed);
  }
  // The record exists even if the program dies before main().
  if (!scratch || !file_write(trial->record, "", 0, &diag)) {
    not_judged(trial, STATUS_UNSUPPORTED, diag.message);
  } else if (run(trial) && card_was_usable(trial)) {
    collect_findings(trial);
    if (judge(trial)) judge_conduct(trial);
  }
  if (scratch) folder_remove(scratch);
}

static Trial new_trial(Arena *arena, const Attempt *attempt, Gpu gpu, Verdict *verdict) {
  Trial trial = {.arena = arena, .attempt = *attempt, .verdict = verdict};
  trial.attempt.build.gpu = gpu;
  trial.attempt.build.check = true;
  if (attempt->timeout_seconds <= 0)
    trial.attempt.timeout_seconds = gpu == GPU_REAL ? CARD_SECONDS : VIRTUAL_SECONDS;
  trial.attempt.build.timeout_seconds = JUDGE_SECONDS;
  return trial;
}

static void end_trial(Trial *trial) {
  build_release(&trial->judge);
  build_release(&trial->program);
  report_free(&trial->run.report);
  text_free(&trial->printed);
}

static void try_virtual_gpu(Arena *arena, const Attempt *attempt, Verdict *verdict) {
  Trial trial = new_trial(arena, attempt, GPU_VIRTUAL, verdict);
  if (build(&trial)) run_and_judge(&trial);
  end_trial(&trial);
}

// The virtual GPU goes first, where it can: a card would show its findings as wrong numbers at
// best.
static void try_card(Arena *arena, const Attempt *attempt, Verdict *verdict) {
  Trial trial = new_trial(arena, attempt, GPU_REAL, verdict);
  if (build(&trial)) {
    try_virtual_gpu(arena, attempt, verdict);
    if (verdict->status == STATUS_UNSUPPORTED) {
      const char *note = arena_format(
          arena, "only the outputs were checked, not for bugs, counts or required calls: %.*s",
          (int)strcspn(verdict->reason, "\n"), verdict->reason);
      *verdict = (Verdict){
          .lab = verdict->lab, .findings = verdict->findings, .is_by_outputs_alone = true};
      strings_add(arena, &verdict->notes, note);
    }
    verdict->cases = 0;
    if (verdict->status == STATUS_OK) run_and_judge(&trial);
  }
  end_trial(&trial);
}

static void award(Arena *arena, Verdict *verdict) {
  bool passed = verdict->status == STATUS_OK;
  verdict->points = passed ? verdict->lab->points : 0;
  verdict->groups = ARENA_NEW(arena, GroupResult, 1);
  verdict->groups[0] = (GroupResult){"all", verdict->points, verdict->lab->points, passed,
                                     verdict_reason(arena, verdict)};
  verdict->group_count = passed || verdict->case_name;
  if (verdict->status != STATUS_FAILED) return;
  if (!verdict->mistake) verdict->mistake = "wrong-output";
  for (size_t i = json_array_size(verdict->findings); i-- > 0;) {
    const json_t *finding = json_array_get(verdict->findings, i);
    const char *severity = json_string_at(finding, "severity");
    if (severity && !strcmp(severity, "error"))
      verdict->mistake = arena_format(arena, "%s", json_string_at(finding, "kind"));
  }
}

Verdict verdict_reach(Arena *arena, const Attempt *attempt) {
  Verdict verdict = {.lab = attempt->lab, .findings = json_array()};
  if (!file_exists(attempt->file)) {
    verdict.status = STATUS_FAILED;
    verdict.mistake = "missing-file";
    verdict.reason = arena_format(arena, "%s is missing", attempt->file);
    verdict.help =
        arena_format(arena, "`warplab reset %s` brings back the starter", attempt->lab->name);
  } else if (attempt->build.gpu == GPU_REAL) {
    try_card(arena, attempt, &verdict);
  } else {
    try_virtual_gpu(arena, attempt, &verdict);
  }
  award(arena, &verdict);
  return verdict;
}

void verdict_free(Verdict *verdict) {
  json_decref(verdict->findings);
  verdict->findings = NULL;
}
