#include "tool/course/program_means.h"

#include "base/alloc.h"
#include "tool/course/compare.h"
#include "tool/course/program_case.h"

static bool fail_host_work(Trial *trial, const char *evidence, const char *help) {
  return trial_fail(trial, "host-work",
                    arena_format(trial->arena, "the output is right, but %s", evidence), help);
}

static const char HELP[] = "the result must be worked out by a kernel, and the program must print "
                           "that result. The host may check it as well";

static bool judge_launches(Trial *trial) {
  const Report *report = &trial->run.report;
  if (report->spread.has_stores) return true;
  return fail_host_work(
      trial, report->launch_count ? "no kernel stored anything" : "no kernel was launched", HELP);
}

static bool judge_spread(Trial *trial) {
  const char *reason = trial->run.report.spread.reason, *help = trial->run.report.spread.help;
  return !reason || trial_fail(trial, "wrong-means",
                               arena_format(trial->arena, "the output is right, but %s", reason),
                               arena_format(trial->arena, "%s", help ? help : ""));
}

// One program on one case, with what it printed when left alone.
typedef struct {
  const Build *program;
  const LabCase *one;
  const char *output;
} Subject;

// A program that waits for a spoiled result may never end, which shows as well that it needs it.
static bool survives(Trial *trial, Subject subject, AuditKind audit) {
  double seconds = 3 + 4 * trial->run.process.seconds;
  const char *output =
      case_run_aside(trial, subject.one, subject.program, audit, seconds, &(Diag){0});
  Difference first;
  return output && compare_outputs(trial->arena, subject.one, output, subject.output, &first);
}

// A yes or a no may survive one way of spoiling, but not all.
static bool ignores_kernels(Trial *trial, Subject subject) {
  static const AuditKind audits[] = {AUDIT_NOISE, AUDIT_ZEROS, AUDIT_ONES};
  for (size_t i = 0; i < COUNT_OF(audits); i++)
    if (!survives(trial, subject, audits[i])) return false;
  return true;
}

// A case that the program fails says nothing either way.
static bool ignores_kernels_elsewhere(Trial *trial, const LabCase *judged) {
  const Lab *lab = trial->attempt.lab;
  for (const LabCase *one = lab->cases; one < lab->cases + lab->case_count; one++) {
    if (trial->ignores_kernels_everywhere || one == judged || !one->needs_kernel) continue;
    Diag diag;
    const char *output =
        case_run_aside(trial, one, &trial->program, AUDIT_NONE, trial->seconds, &diag);
    Subject subject = {&trial->program, one, output};
    if (subject.output && !ignores_kernels(trial, subject)) return false;
  }
  return trial->ignores_kernels_everywhere = true;
}

static bool is_reference(Trial *trial) {
  Attempt reference = trial->attempt;
  return attempt_use_solution(trial->arena, &reference, 0, &(Diag){0}) &&
         !strcmp(reference.file, trial->attempt.file);
}

// In some cases a right kernel leaves nothing but what it was given, as in sorting what is sorted.
// The reference shows which those are. A handout has none, and there one case that needs the
// kernels speaks for all.
static bool judge_origin(Trial *trial, const LabCase *one, const char *output) {
  Subject learner = {&trial->program, one, output};
  if (!ignores_kernels(trial, learner)) return true;
  bool is_own = is_reference(trial);
  Diag diag;
  Subject reference = {is_own ? NULL : case_reference(trial, &diag), one, output};
  if (reference.program && ignores_kernels(trial, reference)) return true;
  bool is_certain = reference.program && survives(trial, learner, AUDIT_CAUTIOUS);
  if (!is_certain && !ignores_kernels_elsewhere(trial, one)) return true;
  return fail_host_work(trial, "it is the same whatever the kernels work out",
                        is_own ? "no case of this lab can tell a kernel's work from the host's: "
                                 "print a kernel's result, or set `needs_kernel = no` in lab.ini"
                               : HELP);
}

bool means_judge(Trial *trial, const LabCase *one, const char *output) {
  if (trial->attempt.build.gpu == GPU_REAL) return true;
  if (one->needs_kernel && !(judge_launches(trial) && judge_origin(trial, one, output)))
    return false;
  // An audit that was interrupted looks like one that the output did not survive.
  if (process_interrupt()) return trial_not_judged(trial, "");
  return !one->is_parallel || judge_spread(trial);
}
