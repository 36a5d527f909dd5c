#include "tool/course/verdict.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "tool/course/forbidden.h"
#include "tool/course/trial.h"

enum { VIRTUAL_SECONDS = 20, CARD_SECONDS = 120 };

// An attempt that has been built, for the virtual GPU, for a card, or for both.
typedef struct {
  Arena *arena;
  const Attempt *attempt;
  const Method *method;
  Trial virtual, card;
  bool uses_virtual, uses_card;
} Judging;

// When grading, this is for the lab in all.
static double seconds_on(const Attempt *attempt, Gpu gpu) {
  if (attempt->timeout_seconds > 0) return attempt->timeout_seconds;
  if (gpu == GPU_REAL) return CARD_SECONDS;
  return attempt->is_graded || attempt->lab->kind != LAB_FUNCTION ? ATTEMPT_GRADED_SECONDS
                                                                  : VIRTUAL_SECONDS;
}

static bool build(Judging *judging, Trial *trial, Gpu gpu, Verdict *verdict) {
  const Attempt *attempt = judging->attempt;
  *trial = (Trial){.arena = judging->arena,
                   .attempt = *attempt,
                   .verdict = verdict,
                   .seed = arena_format(judging->arena, "%" PRIu64, attempt->seed)};
  trial->attempt.build.gpu = gpu;
  trial->attempt.build.check = true;
  trial->attempt.build.timeout_seconds =
      attempt->is_graded ? fmax(ATTEMPT_GRADED_SECONDS, seconds_on(attempt, gpu))
                         : TRIAL_OWN_SECONDS;
  return judging->method->build(trial);
}

static void do_without_virtual_gpu(Judging *judging, Verdict *verdict) {
  const char *note = arena_format(
      judging->arena, "only the outputs were checked, not for bugs, counts or required calls: %.*s",
      (int)strcspn(verdict->reason, "\n"), verdict->reason);
  verdict->status = STATUS_OK;
  verdict->reason = verdict->compiler = NULL;
  verdict->is_by_outputs_alone = true;
  strings_add(judging->arena, &verdict->notes, note);
}

static bool build_all(Judging *judging, Verdict *verdict) {
  judging->uses_card = judging->attempt->build.gpu == GPU_REAL;
  if (judging->uses_card && !build(judging, &judging->card, GPU_REAL, verdict)) return false;
  judging->uses_virtual = build(judging, &judging->virtual, GPU_VIRTUAL, verdict);
  if (judging->uses_card && verdict->status == STATUS_UNSUPPORTED)
    do_without_virtual_gpu(judging, verdict);
  return verdict->status == STATUS_OK;
}

static void judge_on(Judging *judging, Trial *trial, const char *group, double seconds,
                     Verdict *verdict) {
  Diag diag;
  trial->verdict = verdict;
  trial->seconds = seconds > 0 ? seconds : seconds_on(judging->attempt, trial->attempt.build.gpu);
  trial->scratch = folder_make_temporary(trial->arena, NULL, "warplab-check-", &diag);
  verdict->cases = 0;
  if (!trial->scratch) {
    trial_not_judged(trial, diag.message);
    return;
  }
  judging->method->judge(trial, group);
  folder_remove(trial->scratch);
}

bool verdict_counts_finding(const Finding *finding) {
  return finding_severity(finding) == SEVERITY_ERROR && finding->kind != FINDING_INTERRUPTED;
}

// A finding says more than its effects do.
static void name_mistake(Verdict *verdict) {
  if (verdict->status != STATUS_FAILED) return;
  VEC_FOR_EACH (finding, &verdict->findings) {
    if (!verdict_counts_finding(finding)) continue;
    verdict->mistake = finding_kinds[finding->kind].name;
    return;
  }
  if (!verdict->mistake) verdict->mistake = "wrong-output";
}

// The virtual GPU goes first, where it can: a card would show its findings as wrong numbers at
// best. With no `seconds`, each has its usual limit.
static void judge(Judging *judging, const char *group, double seconds, Verdict *verdict) {
  if (judging->uses_virtual) judge_on(judging, &judging->virtual, group, seconds, verdict);
  if (judging->uses_card && verdict->status == STATUS_OK)
    judge_on(judging, &judging->card, group, seconds, verdict);
  name_mistake(verdict);
  if (judging->attempt->is_for_student)
    trial_conceal(judging->uses_virtual ? &judging->virtual : &judging->card, judging->method,
                  verdict);
}

// ---- Points -------------------------------------------------------------------------------------

// Half of the lab's time is set aside in equal shares, so that no endless case can use up another
// group's. Any run may take the rest.
typedef struct {
  double total, share;
  uint64_t began_ns;
} Budget;

static double seconds_for(const Budget *budget, size_t later_groups) {
  double left = budget->total - (double)(clock_real_ns() - budget->began_ns) / 1e9;
  return fmax(budget->share, left - budget->share * (double)later_groups);
}

static void mark(Arena *arena, GroupResult *group, const Verdict *verdict) {
  group->passed = verdict->status == STATUS_OK;
  group->reason = verdict_reason(arena, verdict);
  group->help = verdict->help;
  group->mistake = verdict->mistake;
}

// The lab's verdict is that of the first group to fail, unless a later one cannot be judged.
static void take_over(Arena *arena, Verdict *verdict, const Verdict *part) {
  strings_add_all(arena, &verdict->recorded, part->recorded.items);
  if (part->status == STATUS_OK && verdict->status == STATUS_OK) {
    verdict->cases += part->cases;
    if (!verdict->findings.count) verdict->findings = part->findings;
    strings_add_all(arena, &verdict->notes, part->notes.items);
  } else if (part->status != STATUS_OK &&
             (verdict->status == STATUS_OK || !verdict_was_reached(part))) {
    Verdict whole = *verdict;
    *verdict = *part;
    verdict->compiler = whole.compiler;
    verdict->recorded = whole.recorded;
    verdict->groups = whole.groups;
    verdict->group_count = whole.group_count;
    verdict->is_by_outputs_alone = whole.is_by_outputs_alone;
  }
}

// Each in processes of its own, but for the one to which the verdict so far lays a failure.
static void judge_groups(Judging *judging, const Budget *budget, Verdict *verdict) {
  const char *blamed = verdict->group_count == 1 && verdict->status != STATUS_OK
                           ? verdict->groups[0].name
                           : verdict->case_group;
  bool all_passed = true;
  for (size_t i = 0; i < verdict->group_count && verdict_was_reached(verdict); i++) {
    GroupResult *group = &verdict->groups[i];
    if (blamed && !strcmp(blamed, group->name)) {
      mark(judging->arena, group, verdict);
    } else {
      Verdict part = {.lab = verdict->lab};
      judge(judging, group->name, seconds_for(budget, verdict->group_count - 1 - i), &part);
      mark(judging->arena, group, &part);
      take_over(judging->arena, verdict, &part);
    }
    all_passed &= group->passed;
  }
  // What goes wrong only after all the cases have run together.
  if (all_passed && verdict->status == STATUS_FAILED)
    mark(judging->arena, &verdict->groups[verdict->group_count - 1], verdict);
}

// Weights become points, rounded so that they add up to the lab's.
static void award(Verdict *verdict) {
  double total = 0, so_far = 0, given = 0, earned = 0;
  for (size_t i = 0; i < verdict->group_count; i++) total += verdict->groups[i].possible;
  for (size_t i = 0; i < verdict->group_count; i++) {
    GroupResult *group = &verdict->groups[i];
    so_far += group->possible;
    double hundredths = round(100 * verdict->lab->points * so_far / total) - given;
    given += hundredths;
    earned += group->passed ? hundredths : 0;
    group->possible = hundredths / 100;
    group->points = group->passed ? group->possible : 0;
  }
  verdict->points = earned / 100;
}

// Where cases share a process, they first run just as `check` runs them, so the two always agree.
static void grade(Judging *judging, Verdict *verdict) {
  const Attempt *attempt = judging->attempt;
  if (!judging->method->list_groups(judging->uses_virtual ? &judging->virtual : &judging->card))
    return;
  size_t count = verdict->group_count;
  Budget budget = {.total = seconds_on(attempt, attempt->build.gpu), .began_ns = clock_real_ns()};
  budget.share = count > 1 ? budget.total / 2 / (double)count : budget.total;
  bool is_decided = false;
  if (judging->method->has_one_process) {
    judge(judging, NULL, seconds_for(&budget, count - 1), verdict);
    is_decided = verdict->status == STATUS_OK;
  }
  for (size_t i = 0; i < count; i++) verdict->groups[i].passed = is_decided;
  if (!is_decided) judge_groups(judging, &budget, verdict);
  if (!verdict_was_reached(verdict)) verdict->group_count = 0;
  award(verdict);
}

static void end_trial(Trial *trial) {
  build_release(&trial->judge);
  build_release(&trial->program);
  report_free(&trial->run.report);
  text_free(&trial->printed);
}

Verdict verdict_reach(Arena *arena, const Attempt *attempt) {
  Verdict verdict = {.lab = attempt->lab};
  Judging judging = {.arena = arena,
                     .attempt = attempt,
                     .method =
                         attempt->lab->kind == LAB_FUNCTION ? &method_function : &method_program};
  const char *use = forbidden_use(arena, attempt);
  if (!file_exists(attempt->file)) {
    verdict.status = STATUS_FAILED;
    verdict.mistake = "missing-file";
    verdict.reason = arena_format(arena, "%s is missing", attempt->file);
    verdict.help =
        arena_format(arena, "`warplab reset %s` brings back the starter", attempt->lab->name);
  } else if (use) {
    verdict.status = STATUS_FAILED;
    verdict.mistake = "forbidden-library";
    verdict.reason = arena_format(arena, "%s, which this lab does not allow", use);
    verdict.help = FORBIDDEN_HELP;
  } else if (build_all(&judging, &verdict)) {
    if (attempt->is_graded)
      grade(&judging, &verdict);
    else
      judge(&judging, NULL, 0, &verdict);
  }
  end_trial(&judging.virtual);
  end_trial(&judging.card);
  verdict.is_graded = attempt->is_graded;
  return verdict;
}
