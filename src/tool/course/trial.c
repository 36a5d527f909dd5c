#include "tool/course/trial.h"
#include "tool/course/forbidden.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

#include "base/file.h"
#include "tool/course/make.h"
#include "tool/runner/exec.h"
#include "tool/toolchain/characters.h"
#include "tool/toolchain/shortage.h"

bool trial_fail(Trial *trial, const char *mistake, const char *reason, const char *help) {
  trial->verdict->status = STATUS_FAILED;
  trial->verdict->mistake = mistake;
  trial->verdict->reason = reason;
  trial->verdict->help = help;
  return false;
}

bool trial_not_judged(Trial *trial, const char *reason) {
  int interrupt = process_interrupt();
  trial_fail(trial, NULL,
             interrupt ? "interrupted" : pack_trim(trial->arena, reason, strchr(reason, '\0')),
             NULL);
  trial->verdict->status = interrupt ? STATUS_SIGNAL + interrupt : STATUS_UNSUPPORTED;
  return false;
}

static const char *why_not_built(const Trial *trial) {
  if (!trial->attempt.lab->is_folder) return "the file does not compile";
  const char *left = strstr(trial->program.messages, MAKE_LEFT);
  return left ? arena_string(trial->arena, left, strcspn(left, "\n"))
              : "make fails: the program does not compile";
}

bool trial_accept_build(Trial *trial) {
  int status = trial->program.status;
  if (*trial->program.messages) trial->verdict->compiler = trial->program.messages;
  if (status == STATUS_OK) return true;
  if (status >= STATUS_SIGNAL || status == STATUS_FAILED)
    return trial_not_judged(trial, "the lab could not be built");
  if (status == STATUS_UNSUPPORTED)
    return trial_fail(trial, "unsupported",
                      "the file needs something that warplab does not support", NULL);
  return trial_fail(trial, "no-build", why_not_built(trial),
                    characters_find_note(trial->arena, trial->program.messages));
}

GroupResult *trial_add_group(Trial *trial, const char *name) {
  Verdict *verdict = trial->verdict;
  for (size_t i = 0; i < verdict->group_count; i++)
    if (!strcmp(verdict->groups[i].name, name)) return &verdict->groups[i];
  GroupResult *groups = ARENA_NEW(trial->arena, GroupResult, verdict->group_count + 1);
  for (size_t i = 0; i < verdict->group_count; i++) groups[i] = verdict->groups[i];
  verdict->groups = groups;
  groups[verdict->group_count] = (GroupResult){.name = name, .reason = ""};
  return &groups[verdict->group_count++];
}

// Nothing of the machine or its load may reach the program: one thread makes the schedule follow
// from the seed, races included, and the clocks count only what the model counts.
static Settings fair_settings(const Trial *trial) {
  const Attempt *attempt = &trial->attempt;
  Settings settings = settings_default();
  settings.device = attempt_device(trial->arena, attempt)->name;
  settings.audit = trial->audit;
  settings.check = !trial->audit;
  settings.profile = !trial->audit && attempt->lab->kind == LAB_FUNCTION;
  settings.progress = false;
  settings.seed = attempt->seed;
  settings.threads = 1;
  settings.steady_clock = true;
  settings.is_lab = true;
  settings.work_limit = attempt->lab->work_limit;
  return settings;
}

// Outputs that the machine cut short are no fault of the learner's.
static bool had_room_for_outputs(Trial *trial) {
  const ProcessResult *process = &trial->run.process;
  if (process->signal == SIGXFSZ && !trial->attempt.build.sandbox)
    return trial_not_judged(trial, "`ulimit -f` does not let the program write its outputs");
  return process->stopped || shortage_has_room(trial->scratch, ROOM_FOR_OUTPUTS) ||
         trial_not_judged(trial, arena_format(trial->arena,
                                              "the disk that holds %s is full. Free some space, or "
                                              "set TMPDIR to a folder on another",
                                              path_folder(trial->arena, trial->scratch)));
}

// A compiler's program always starts, unless the machine is at fault. A Makefile can leave
// anything.
static bool explain_no_start(Trial *trial, const char *program, const Diag *diag) {
  const Lab *lab = trial->attempt.lab;
  int error = trial->run.process.start_error;
  bool is_files_fault = error == EACCES || error == ENOEXEC || error == ENOENT ||
                        error == ENOTDIR || error == ELOOP || error == ELIBBAD;
  if (!lab->is_folder || !is_files_fault || strcmp(program, trial->program.executable) != 0)
    return trial_not_judged(trial, diag->message);
  return trial_fail(trial, "no-build",
                    arena_format(trial->arena, MAKE_LEFT "a file `%s` that cannot be run (%s)",
                                 lab->program, strerror(error)),
                    "its rule must link a program: `-c` leaves only an object file, and a script "
                    "needs `chmod +x` and a `#!` line that names an interpreter");
}

bool trial_run(Trial *trial, ProcessSpec process, const char *writable) {
  // Full sizes may need most of a card's memory, so labs take turns on it.
  static pthread_mutex_t card = PTHREAD_MUTEX_INITIALIZER;
  const Attempt *attempt = &trial->attempt;
  report_free(&trial->run.report);
  trial->run = (ProgramRun){0};
  text_free(&trial->printed);
  if (!process.input_path) process.input_path = "/dev/null";
  if (!process.output) process.output = &trial->printed;
  process.errors = &trial->printed;
  process.output_limit_bytes = TRIAL_OUTPUT_LIMIT_BYTES;
  if (process.timeout_seconds <= 0) process.timeout_seconds = trial->seconds;
  RunRequest request = {
      .process = process,
      .settings = fair_settings(trial),
      .gpu = attempt->build.gpu,
      .card = trial->program.card,
      .sources = attempt->lab->is_folder ? NULL : STRINGS(attempt->file),
      .sandbox = sandbox_with(trial->arena, trial->program.sandbox, NULL, STRINGS(writable))};
  Diag diag;
  if (request.gpu == GPU_REAL) pthread_mutex_lock(&card);
  bool started = attempt->lab->is_folder
                     ? exec_command(&request, NULL, &trial->run, &trial->printed, &diag)
                     : run_program(&request, &trial->run, &diag);
  if (request.gpu == GPU_REAL) pthread_mutex_unlock(&card);
  if (process_interrupt()) return trial_not_judged(trial, "");
  const char *use = forbidden_call(trial->arena, attempt, &trial->run.report);
  if (use)
    return trial_fail(trial, "forbidden-library",
                      arena_format(trial->arena, "%s, which this lab does not allow", use),
                      FORBIDDEN_HELP);
  return started ? had_room_for_outputs(trial) : explain_no_start(trial, *process.arguments, &diag);
}

static bool is_quiet(const Lab *lab, const Finding *finding) {
  return finding_severity(finding) == SEVERITY_WARNING &&
         strings_have(&lab->quiet_warnings, finding_kinds[finding->kind].name);
}

// A program that ends early leaves the harness's buffers behind, which says nothing of its author.
static bool is_about_harness(const Trial *trial, const Finding *finding) {
  const char *file = finding_place(finding).file;
  return trial->attempt.lab->kind == LAB_FUNCTION && finding->kind == FINDING_LEAK &&
         (!file || strcmp(file, trial->attempt.file) != 0);
}

// make worked on a copy of the learner's folder, and each case on a copy of that.
static void name_own_files(const Trial *trial, Finding *finding) {
  Arena *arena = trial->arena;
  const char *own = trial->attempt.file,
             *starter = path_join(arena, trial->attempt.lab->folder, "starter");
  if (!file_is_folder(own)) own = path_folder(arena, own);
  for (size_t i = 0; i < finding->location_count; i++) {
    SourceLoc *where = &finding->locations[i].source;
    const char *file = path_resolve(arena, where->file);
    for (const char *const *copy = STRINGS(make_folder(arena, &trial->program), trial->folder);
         file && *copy; copy++) {
      const char *root = path_resolve(arena, *copy);
      if (!root || !path_is_inside(file, root)) continue;
      const char *name = file + strlen(root) + 1, *twin = pack_path(arena, own, name);
      where->file = file_exists(twin) ? twin : path_join(arena, starter, name);
    }
  }
}

static void collect(Trial *trial, const Findings *findings) {
  VEC_FOR_EACH (found, findings) {
    if (is_quiet(trial->attempt.lab, found) || is_about_harness(trial, found)) continue;
    Finding finding = finding_copy(trial->arena, found);
    if (trial->attempt.lab->is_folder)
      name_own_files(trial, &finding);
    else
      attempt_name_familiar_files(trial->arena, &trial->attempt, &finding);
    LIST_PUSH(trial->arena, &trial->verdict->findings, finding);
  }
}

void trial_collect_findings(Trial *trial) {
  collect(trial, &trial->run.report.findings);
  collect(trial, &trial->run.report.unsupported);
  collect(trial, &trial->run.report.interrupted);
}

bool trial_went_wrong(const Trial *trial) {
  const ProgramRun *run = &trial->run;
  return report_count(&run->report, SEVERITY_ERROR) || report_refused(&run->report) ||
         run->process.signal || run->process.stopped;
}

static const char *describe_timeout(const Trial *trial) {
  const Findings *places = &trial->run.report.interrupted;
  const char *kernel = places->count ? places->items->kernel : NULL;
  return arena_format(trial->arena, "the program was still running after %.3g s%s", trial->seconds,
                      kernel ? arena_format(trial->arena, ", in kernel `%s`", kernel) : "");
}

void trial_explain_end(Trial *trial) {
  Arena *arena = trial->arena;
  const ProcessResult *process = &trial->run.process;
  bool has_finding = report_count(&trial->run.report, SEVERITY_ERROR) > 0;
  const char *excess = sandbox_describe_stop(arena, trial->attempt.build.sandbox, process->stopped);
  if (report_refused(&trial->run.report))
    trial_fail(trial, "unsupported", "the program needs something that warplab does not support",
               NULL);
  else if (process->stopped == STOP_TIMEOUT)
    trial_fail(trial, "time-limit", describe_timeout(trial),
               "look for a loop that never ends, or one in which every thread does all the work");
  else if (process->stopped == STOP_OUTPUT_LIMIT)
    trial_fail(
        trial, "output-limit",
        arena_format(arena, "the program printed more than %d MB", TRIAL_OUTPUT_LIMIT_BYTES >> 20),
        "print from a few threads only, as with `if (i < 4) printf(...)`");
  else if (excess)
    trial_fail(trial, "resource-limit", arena_format(arena, "the program %s", excess), NULL);
  else if (process->signal)
    trial_fail(trial, "crash",
               arena_format(arena, "the program crashed (%s)", strsignal(process->signal)),
               has_finding ? NULL
                           : "host code may not read or write through a device pointer, nor past "
                             "the end of an array, and a function that calls itself must stop at "
                             "some point");
  else if (has_finding && process->status == STATUS_FINDING)
    trial_fail(trial, "early-exit", "the program was stopped there", NULL);
  else
    trial_fail(
        trial, "early-exit",
        arena_format(arena, "the program ended with exit status %d before the check was done",
                     process->status),
        process->status ? NULL
                        : "the lab's function must return: the verdict comes from its outputs");
}

bool trial_judge_conduct(Trial *trial) {
  if (!trial_went_wrong(trial)) return true;
  const ProgramRun *run = &trial->run;
  if (report_refused(&run->report) || run->process.signal || run->process.stopped)
    trial_explain_end(trial);
  else
    trial_fail(trial, "crash", NULL, NULL); // the finding is the reason, and gives the kind
  return false;
}
