#include "tool/grade/gradescope/autograder.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>

#include "base/clock.h"
#include "base/file.h"
#include "tool/grade/gradescope/results.h"
#include "tool/grade/grading.h"
#include "tool/grade/result.h"
#include "tool/grade/seed.h"
#include "tool/toolchain/tools.h"

// What the container needs besides the student's code: for warplab, and to start and to stop.
enum { RESERVED_MB = 128, RESERVED_SECONDS = 30 };
// A compiler gets this much however short the lab's share, or honest files would fail.
enum { LEAST_COMPILE_SECONDS = 40 };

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
  SandboxTools tools = tools_for_sandbox(arena, false);
  if (user ? !sandbox_open_as_user(arena, sandbox, tools, user, diag)
           : !sandbox_open(arena, sandbox, tools, diag))
    return false;
  strings_add(arena, &sandbox->hidden, source);
  sandbox->limits.compile_seconds *= ASSIGNMENT_SLOWDOWN;
  uint64_t room_mb = autograder->assignment.memory_mb - RESERVED_MB;
  if (room_mb < sandbox->limits.memory_mb) sandbox->limits.memory_mb = room_mb;
  return true;
}

bool autograder_open(Arena *arena, Autograder *autograder, const char *source, const char *user,
                     Diag *diag) {
  Assignment *assignment = &autograder->assignment;
  if (!assignment_read(arena, path_join(arena, source, ASSIGNMENT_FILE), assignment, diag))
    return false;
  if (assignment->draws_seed && !seed_draw(&assignment->seed, diag)) return false;
  autograder->rules = (Rules){.seed = assignment->seed,
                              .timeout_seconds = ASSIGNMENT_SLOWDOWN * assignment->timeout_seconds,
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

typedef struct {
  Autograder *autograder;
  const char *submission, *results_path;
  double started, usable_seconds;
  json_t *results;
  double *cut_at; // for each lab, the shortened limit that it may have failed by, or 0
} Session;

static bool publish(const Session *session, Diag *diag) {
  const Autograder *autograder = session->autograder;
  return results_write(session->results_path, autograder->rules.labs, session->results,
                       &autograder->assignment, clock_real_seconds() - session->started, diag);
}

// A lab that hangs must not take the time of those after it. One share is kept spare, for builds.
static double share_of(const Session *session, size_t labs_left) {
  double left = session->usable_seconds - (clock_real_seconds() - session->started);
  return fmin(session->autograder->rules.timeout_seconds,
              fmax(floor(left / (double)(labs_left + 1)), 1));
}

static void judge(Session *session, size_t lab, double seconds) {
  Rules hurried = session->autograder->rules;
  Sandbox sandbox = *hurried.sandbox;
  bool is_short = seconds < hurried.timeout_seconds;
  if (is_short)
    sandbox.limits.compile_seconds =
        fmin(sandbox.limits.compile_seconds, fmax(seconds, LEAST_COMPILE_SECONDS));
  hurried.timeout_seconds = seconds;
  hurried.sandbox = &sandbox;
  double began = clock_real_seconds();
  json_t *result = grading_judge_folder(&hurried, lab, session->submission);
  if (!process_interrupt()) json_array_set(session->results, lab, result);
  // No run is stopped before half of the lab's time has passed.
  bool may_be_cut =
      is_short && !result_passed(result) && clock_real_seconds() - began >= seconds / 2;
  session->cut_at[lab] = may_be_cut ? seconds : 0;
  json_decref(result);
}

bool autograder_grade(Arena *arena, Autograder *autograder, const char *submission,
                      const char *results_path, Diag *diag) {
  const Rules *rules = &autograder->rules;
  double total = autograder->assignment.total_seconds;
  Session session = {.autograder = autograder,
                     .submission = submission,
                     .results_path = results_path,
                     .started = clock_real_seconds(),
                     .usable_seconds = fmax(total - RESERVED_SECONDS, total / 2),
                     .results = json_array(),
                     .cut_at = ARENA_NEW(arena, double, rules->lab_count)};
  interrupt_after(session.usable_seconds);
  STRINGS_ADD(arena, &autograder->sandbox.hidden, submission, path_folder(arena, results_path));
  for (size_t i = 0; i < rules->lab_count; i++)
    json_array_append_new(session.results,
                          result_without_verdict(rules->labs[i], NULL, UNFINISHED));
  bool written = publish(&session, diag);
  size_t cut = 0;
  for (size_t i = 0; i < rules->lab_count && !process_interrupt(); i++) {
    judge(&session, i, share_of(&session, rules->lab_count - i));
    cut += session.cut_at[i] > 0;
    written = publish(&session, diag);
  }
  // What the others left over goes to those that were hurried, if it is much more than they had.
  for (size_t i = 0; i < rules->lab_count && !process_interrupt(); i++) {
    if (session.cut_at[i] == 0) continue;
    double seconds = share_of(&session, cut--);
    if (seconds < fmin(1.5 * session.cut_at[i], rules->timeout_seconds)) continue;
    judge(&session, i, seconds);
    written = publish(&session, diag);
  }
  json_decref(session.results);
  // Only the course's staff see this, and only once no student's code can.
  printf("Graded with --seed %" PRIu64 "\n", rules->seed);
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
