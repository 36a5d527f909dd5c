// A class comes in, and workers store its results, each taking a student at a time.
#include <pthread.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/file.h"
#include "tool/course/crew.h"
#include "tool/grade/grading.h"
#include "tool/grade/likeness_store.h"
#include "tool/grade/points.h"
#include "tool/grade/store.h"
#include "tool/toolchain/shortage.h"

typedef struct {
  const Grading *grading;
  Shard shard;
  size_t student_count;
  uint64_t started_ns;
  pthread_mutex_t lock; // of what follows
  size_t next, fresh_students;
  Zip download;
  Tally *tally;
  Diag *failure;
  bool has_failed;
} Workers;

typedef struct {
  size_t judged, reused, ungraded;
  double points;
} JudgedTotals;

static bool is_reusable(const Rules *rules, const json_t *stored) {
  json_t *versions = rules_versions(rules);
  bool is_same = result_is_graded(stored) &&
                 (!rules->sandbox || json_is_true(json_object_get(stored, "sandbox"))) &&
                 json_equal(json_object_get(stored, "versions"), versions);
  json_decref(versions);
  return is_same;
}

// What the instructor has typed into a stored result outlasts the verdict.
static void carry_edit(const json_t *stored, json_t *result) {
  if (result_was_edited(stored))
    json_object_update_new(
        result, json_pack("{sO sb}", "points", json_object_get(stored, "points"), "graded", true));
}

static bool judge_lab(const Grading *grading, const Student *student, const Handin *handin,
                      size_t index, JudgedTotals *outcome, Diag *diag) {
  const Rules *rules = grading->rules;
  const Lab *lab = rules->labs[index];
  const char *out = grading->book->out,
             *chosen = gradebook_chosen_file(grading->book, student->key, lab->name);
  Arena arena = {0};
  Pick pick = pick_chosen(&arena, handin, lab, chosen);
  json_t *stored = store_load(out, student->key, lab->name), *result = NULL;
  bool is_same = json_string_is(stored, "inputs", result_inputs(&arena, rules, index, &pick));
  bool is_kept =
      (is_same && is_reusable(rules, stored)) || (!chosen && result_outlasts(stored, &pick));
  if (is_kept) {
    outcome->reused++;
    result = json_incref(stored);
  } else {
    result = result_reach(rules, index, handin, &pick);
    outcome->judged++;
    // Either fails the student's program, which must not count against it.
    if (process_interrupt()) {
      diag_error(diag, "interrupted");
    } else if (!result_is_graded(result) && !shortage_has_room(handin->scratch, ROOM_FOR_A_BUILD)) {
      diag_error(diag, "the disk of %s is full", path_folder(&arena, handin->scratch));
    } else {
      carry_edit(stored, result);
      // A fault of this machine costs no grade that the same files have earned.
      is_kept = (is_same && result_is_graded(stored) && !result_is_graded(result)) ||
                (store_save(out, student->key, lab->name, result, diag) &&
                 likeness_keep(out, student->key, lab, &pick, diag));
    }
  }
  outcome->ungraded += !result_is_graded(result);
  outcome->points += json_number_at(result, "points");
  json_decref(stored);
  json_decref(result);
  arena_free(&arena);
  return is_kept;
}

static void show_progress(Workers *workers, const Student *student, const JudgedTotals *outcome) {
  enum { LEAST_SAMPLE = 4 };
  if (!outcome->judged) return;
  Arena arena = {0};
  size_t done = workers->tally->students, fresh = ++workers->fresh_students;
  double minutes = (double)(clock_real_ns() - workers->started_ns) / 60e9 *
                   (double)(workers->student_count - done) / (double)fresh;
  const char *grade =
      outcome->ungraded
          ? "not graded"
          : arena_format(&arena, "%s of %s", points_text(&arena, outcome->points),
                         points_text(&arena, rules_possible_points(workers->grading->rules)));
  fprintf(stderr, "[%zu/%zu] %s: %s%s\n", done, workers->student_count, student->name, grade,
          fresh >= LEAST_SAMPLE && minutes >= 1
              ? arena_format(&arena, " (about %.0f min left)", minutes)
              : "");
  arena_free(&arena);
}

static void *work(void *argument) {
  Workers *workers = argument;
  const Grading *grading = workers->grading;
  pthread_mutex_lock(&workers->lock);
  while (workers->next < grading->class->count && !workers->has_failed && !process_interrupt()) {
    const Student *student = grading->class->students[workers->next];
    workers->next += workers->shard.count;
    if (((const Student *)map_get_name(&grading->book->students, student->key))->is_kept) continue;
    Handin handin;
    Diag diag;
    bool is_done = handin_gather(&handin, grading->class, student, &workers->download, &diag);
    pthread_mutex_unlock(&workers->lock);
    JudgedTotals outcome = {0};
    for (size_t i = 0; is_done && i < grading->rules->lab_count; i++)
      is_done = judge_lab(grading, student, &handin, i, &outcome, &diag);
    handin_free(&handin);
    pthread_mutex_lock(&workers->lock);
    if (!is_done && !workers->has_failed) *workers->failure = diag;
    workers->has_failed |= !is_done;
    if (!is_done) break;
    Tally *tally = workers->tally;
    tally->students++;
    tally->results += grading->rules->lab_count;
    tally->judged += outcome.judged;
    tally->reused += outcome.reused;
    tally->ungraded += outcome.ungraded;
    show_progress(workers, student, &outcome);
  }
  pthread_mutex_unlock(&workers->lock);
  return NULL;
}

bool grading_judge(const Grading *grading, Shard shard, size_t jobs, Tally *tally, Diag *diag) {
  *tally = (Tally){0};
  Workers workers = {.grading = grading,
                     .shard = shard,
                     .student_count =
                         (grading->class->count + shard.count - 1 - shard.index) / shard.count,
                     .started_ns = clock_real_ns(),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .next = shard.index,
                     .tally = tally,
                     .failure = diag};
  // More would finish no sooner, and could push an honest program past its time limit.
  if (jobs > process_core_count()) jobs = process_core_count();
  crew_run(jobs < workers.student_count ? jobs : workers.student_count, work, &workers);
  zip_close(&workers.download);
  return process_interrupt() ? diag_error(diag, "interrupted") : !workers.has_failed;
}

json_t *grading_judge_folder(const Rules *rules, size_t lab, const char *folder) {
  Arena arena = {0};
  Class class;
  Handin handin;
  Diag diag;
  class_of_one(&arena, folder, &class);
  json_t *result = NULL;
  if (handin_gather(&handin, &class, class.students[0], NULL, &diag)) {
    Pick pick = pick_files(&arena, &handin, rules->labs[lab]);
    result = result_reach(rules, lab, &handin, &pick);
  } else {
    result = result_without_verdict(rules->labs[lab], NULL, diag.message);
  }
  handin_free(&handin);
  class_free(&class);
  arena_free(&arena);
  return result;
}
