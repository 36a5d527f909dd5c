// One attempt on one GPU: what judging a lab's function and judging a whole program have in common.
// A function that returns false has put the cause in the verdict.
#pragma once
#include "tool/course/verdict.h"
#include "tool/runner/run.h"

enum { TRIAL_OUTPUT_LIMIT_BYTES = 16 << 20, TRIAL_OWN_SECONDS = 600 };

typedef struct {
  Arena *arena;
  Attempt attempt;
  Build program;
  Build judge; // check.cpp alone; or a whole program's reference, if a case needs it
  const char *seed;
  AuditKind audit;                 // of its runs
  bool ignores_kernels_everywhere; // a whole program is known to, in every case

  // Of the cases that are being judged.
  Verdict *verdict;
  double seconds;      // for all their runs
  const char *scratch; // an empty folder
  const char *folder;  // in which a whole program last ran
  Text printed;
  ProgramRun run;
} Trial;

// How one kind of lab is judged.
typedef struct {
  bool (*build)(Trial *trial);
  // Calls trial_add_group for each case.
  bool (*list_groups)(Trial *trial);
  // The cases of one group, or with NULL all of them, up to the first that fails.
  void (*judge)(Trial *trial, const char *group);
  // Whether a handout lacks the case of that name or, with NULL, any.
  bool (*hides)(Trial *trial, const char *case_name);
  bool has_one_process; // for all the cases that are judged together
} Method;

extern const Method method_function, method_program;

bool trial_fail(Trial *trial, const char *mistake, const char *reason, const char *help);
bool trial_not_judged(Trial *trial, const char *reason);
// Whether the learner's program was built.
bool trial_accept_build(Trial *trial);
// The group's `possible` is its weight until points are awarded. Returns the group, old or new.
GroupResult *trial_add_group(Trial *trial, const char *name);

// Runs the learner's code under the lab's limits. `process` needs its arguments; its output goes to
// `printed` unless it says otherwise. In a sandbox it may change only the file or folder
// `writable`.
bool trial_run(Trial *trial, ProcessSpec process, const char *writable);
// Adds those of the last run to the verdict.
void trial_collect_findings(Trial *trial);
// Whether the last run had an error finding or a refusal, crashed, or was stopped.
bool trial_went_wrong(const Trial *trial);
// Fails the verdict for the way that the last run ended.
void trial_explain_end(Trial *trial);
// Fails the verdict if the last run went wrong, whatever its outputs. Returns whether it went well.
bool trial_judge_conduct(Trial *trial);
// Removes from a verdict what a student must not learn.
void trial_conceal(Trial *trial, const Method *method, Verdict *verdict);
