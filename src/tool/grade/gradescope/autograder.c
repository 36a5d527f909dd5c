#include "tool/grade/gradescope/autograder.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>

#include "base/clock.h"
#include "base/file.h"
#include "tool/grade/gradescope/results.h"
#include "tool/grade/grading.h"
#include "tool/grade/result.h"

// What the container needs besides the student's code: for warplab, and to start and to stop.
enum { RESERVED_MB = 128, RESERVED_SECONDS = 30 };

static const char UNFINISHED[] =
    "the autograder ran out of time or was stopped before it had finished this lab";

static bool find_labs(Arena *arena, Autograder *autograder, const char *source, Diag *diag) {
  const Strings *names = &autograder->assignment.labs;
  const Pack *pack = pack_load(arena, path_join(arena, source, "pack"), diag);
  if (!pack) return false;
  Rules *rules = &autograder->rules;
  rules->labs = ARENA_NEW(arena, const Lab *, names->count);
  for (; rules->lab_count < names->count; rules->lab_count++)
    if (!(rules->labs[rules->lab_count] =
              pack_find(arena, pack, names->items[rules->lab_count], diag)))
      return false;
  return rules->lab_count || diag_error(diag, "%s names no lab", ASSIGNMENT_FILE);
}

static bool open_sandbox(Arena *arena, Autograder *autograder, const char *source, const char *user,
                         Diag *diag) {
  Sandbox *sandbox = &autograder->sandbox;
  if (user ? !sandbox_open_as_user(arena, sandbox, user, diag)
           : !sandbox_open(arena, sandbox, false, diag))
    return false;
  strings_add(arena, &sandbox->hidden, source);
  uint64_t room_mb = autograder->assignment.memory_mb - RESERVED_MB;
  if (room_mb < sandbox->limits.memory_mb) sandbox->limits.memory_mb = room_mb;
  return true;
}

bool autograder_open(Arena *arena, Autograder *autograder, const char *source, const char *user,
                     Diag *diag) {
  Assignment *assignment = &autograder->assignment;
  if (!assignment_read(arena, path_join(arena, source, ASSIGNMENT_FILE), assignment, diag))
    return false;
  autograder->rules = (Rules){.seed = assignment->seed,
                              .timeout_seconds = assignment->timeout_seconds,
                              .sandbox = &autograder->sandbox};
  if (!find_labs(arena, autograder, source, diag) ||
      !open_sandbox(arena, autograder, source, user, diag))
    return false;
  rules_settle(arena, &autograder->rules);
  return true;
}

// An interrupt ends whatever is running, even a compiler that has time left of its own.
static void interrupt_after(double seconds) {
  timer_t timer;
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGTERM};
  process_catch_interrupts();
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) == 0)
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = (time_t)ceil(seconds)}, NULL);
}

bool autograder_grade(Arena *arena, Autograder *autograder, const char *submission,
                      const char *results_path, Diag *diag) {
  const Rules *rules = &autograder->rules;
  double started = clock_real_seconds(), total = autograder->assignment.total_seconds;
  double usable = fmax(total - RESERVED_SECONDS, total / 2);
  interrupt_after(usable);
  STRINGS_ADD(arena, &autograder->sandbox.hidden, submission, path_folder(arena, results_path));
  json_t *results = json_array();
  for (size_t i = 0; i < rules->lab_count; i++)
    json_array_append_new(results, result_without_verdict(rules->labs[i], NULL, UNFINISHED));
  bool written =
      results_write(results_path, rules->labs, results, &autograder->assignment, 0, diag);
  for (size_t i = 0; i < rules->lab_count && !process_interrupt(); i++) {
    // A lab that hangs must not take the time of those after it. One share is kept spare.
    double share = (usable - (clock_real_seconds() - started)) / (double)(rules->lab_count - i + 1);
    Rules hurried = *rules;
    hurried.timeout_seconds = fmin(rules->timeout_seconds, fmax(floor(share), 1));
    json_t *result = grading_judge_folder(&hurried, i, submission);
    if (!process_interrupt()) json_array_set(results, i, result);
    json_decref(result);
    written = results_write(results_path, rules->labs, results, &autograder->assignment,
                            clock_real_seconds() - started, diag);
  }
  json_decref(results);
  return written;
}

// The reference goes in as a student's file would, since the pack itself is out of the sandbox's
// reach.
static bool hand_in_reference(Arena *arena, const Lab *lab, const char *folder, Diag *diag) {
  Attempt attempt = {.lab = lab};
  if (!attempt_use_solution(arena, &attempt, 0, diag)) return false;
  Dialect dialect = lab->is_folder ? DIALECT_CUDA : dialect_of_file(arena, attempt.file);
  const char *copy = path_join(arena, folder, translate_starter_name(arena, lab, dialect));
  return process_output(arena, STRINGS("cp", "-RL", "--", attempt.file, copy)) ||
         diag_error(diag, "cannot copy %s", attempt.file);
}

static bool prove_lab(Arena *arena, const Rules *rules, size_t index) {
  const Lab *lab = rules->labs[index];
  if (!lab->solutions.count) {
    printf("%s has no solution to try\n", lab->name);
    return true;
  }
  Diag diag;
  const char *folder = folder_make_temporary(arena, NULL, "warplab-reference", &diag);
  json_t *result = folder && hand_in_reference(arena, lab, folder, &diag)
                       ? grading_judge_folder(rules, index, folder)
                       : result_without_verdict(lab, NULL, diag.message);
  if (folder) folder_remove(folder);
  bool passed = result_passed(result);
  fputs(json_string_at(result, "text"), stdout);
  json_decref(result);
  return passed;
}

bool autograder_prove(Arena *arena, Autograder *autograder) {
  bool passed = true;
  for (size_t i = 0; i < autograder->rules.lab_count; i++)
    passed &= prove_lab(arena, &autograder->rules, i);
  return passed;
}
