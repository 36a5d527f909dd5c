#include "tool/grade/collect.h"

#include "base/file.h"
#include "tool/grade/record.h"
#include "tool/grade/store.h"

// An earlier lab is known only by its name and points, so it borrows the rest.
static json_t *no_result(const Rules *rules, const json_t *lab, const char *mistake,
                         const char *reason) {
  size_t place = rules_find_lab(rules, json_text_at(lab, "name"));
  if (place != SIZE_MAX) return result_without_verdict(rules->labs[place], mistake, reason);
  json_t *result = result_without_verdict(rules->labs[0], mistake, reason);
  json_object_update_new(result, json_pack("{sO sO s[]}", "name", json_object_get(lab, "name"),
                                           "possible", json_object_get(lab, "possible"), "groups"));
  return result;
}

static void collect_absence(const Grading *grading, const Entry *entry, json_t *record) {
  bool is_zero = entry->person && !entry->doubt && !record_is_the_rosters(entry);
  if (!entry->doubt)
    json_array_append_new(json_object_get(record, "notes"), json_string("no submission"));
  size_t index = 0;
  const json_t *lab = NULL;
  json_array_foreach(grading->book->labs, index, lab)
      json_array_append_new(json_object_get(record, "labs"),
                            no_result(grading->rules, lab, is_zero ? "missing-file" : NULL,
                                      entry->doubt ? entry->doubt : "no submission"));
}

// Whether the stored result stands for what the hand-in has of today's lab number `place`.
static bool vouch(Arena *arena, Collector *collector, const Student *student, const Handin *handin,
                  size_t place, const json_t *stored, Strings *doubts) {
  const Grading *grading = collector->grading;
  const Lab *lab = grading->rules->labs[place];
  const char *chosen = gradebook_chosen_file(grading->book, student->key, lab->name);
  Pick pick = pick_chosen(arena, handin, lab, chosen);
  if (json_string_is(stored, "inputs", result_inputs(arena, grading->rules, place, &pick)))
    return true;
  if (!chosen && result_outlasts(stored, &pick)) {
    strings_add(arena, doubts,
                arena_format(arena,
                             "%s: this download has no file for it, so the earlier %s stands",
                             lab->name, json_text_at(stored, "file")));
    return true;
  }
  bool is_unverified = stored && !json_object_get(stored, "rules") && !chosen &&
                       (uint64_t)json_integer_at(stored, "seed") == grading->rules->seed;
  collector->unverified += is_unverified;
  return is_unverified;
}

static void check_kept(Arena *arena, Collector *collector, const Student *student, const char *lab,
                       const json_t *stored, Strings *doubts) {
  const Rules *rules = collector->grading->rules;
  size_t place = rules_find_lab(rules, lab);
  const char *digest = json_string_at(stored, "rules"),
             *chosen = gradebook_chosen_file(collector->grading->book, student->key, lab);
  collector->outdated += digest && place != SIZE_MAX && strcmp(digest, rules->digests[place]) != 0;
  if (chosen && !strcasestr(json_text_at(stored, "file"), chosen))
    strings_add(arena, doubts,
                arena_format(arena, "%s: %s is judged only once its download is graded again", lab,
                             chosen));
}

// `handin` is NULL for a submission that is kept.
static json_t *collect_lab(Arena *arena, Collector *collector, const Student *student,
                           const Handin *handin, const json_t *lab, Strings *doubts) {
  const Grading *grading = collector->grading;
  const char *name = json_text_at(lab, "name");
  size_t place = rules_find_lab(grading->rules, name);
  json_t *stored = store_load(grading->book->out, student->key, name);
  if (!handin || place == SIZE_MAX) {
    if (!stored) {
      strings_add(arena, doubts,
                  arena_format(arena, "%s has no grade, and so there is no total", name));
      return no_result(grading->rules, lab, NULL, "grade this student's download for this lab");
    }
    check_kept(arena, collector, student, name, stored, doubts);
  } else if (!vouch(arena, collector, student, handin, place, stored, doubts)) {
    json_decref(stored);
    return no_result(grading->rules, lab, NULL,
                     "there is no result for these files and settings; grade again");
  }
  const char *doubt = json_string_at(stored, "doubt");
  if (doubt) strings_add(arena, doubts, arena_format(arena, "%s: %s", name, doubt));
  return stored;
}

bool collect_stored_results(Arena *arena, Collector *collector, const Entry *entry, json_t *record,
                            Strings *doubts, Diag *diag) {
  const Grading *grading = collector->grading;
  const Student *student = entry->student;
  if (!student) {
    collect_absence(grading, entry, record);
    return true;
  }
  json_t *notes = json_object_get(record, "notes"), *lab = NULL;
  const json_t *submissions = json_object_get(grading->book->ledger.json, "submissions");
  Handin handin = {0};
  bool is_gathered = student->is_kept ||
                     handin_gather(&handin, grading->class, student, &collector->download, diag);
  if (student->is_kept)
    json_array_extend(notes, json_object_get(json_object_get(submissions, student->key), "notes"));
  Strings refusals = pick_refusals(arena, &handin);
  for (size_t i = 0; i < refusals.count; i++)
    json_array_append_new(notes, json_text(arena_format(arena, "refused: %s", refusals.items[i])));
  size_t index = 0;
  json_array_foreach(is_gathered ? grading->book->labs : NULL, index, lab) json_array_append_new(
      json_object_get(record, "labs"),
      collect_lab(arena, collector, student, student->is_kept ? NULL : &handin, lab, doubts));
  handin_free(&handin);
  return is_gathered;
}
