// Stored results come in, a student at a time, and the gradebook and the pages go out.
#include "base/file.h"
#include "base/pattern.h"
#include "tool/grade/class_page.h"
#include "tool/grade/csv.h"
#include "tool/grade/draft.h"
#include "tool/grade/likeness_store.h"
#include "tool/grade/outputs.h"
#include "tool/grade/points.h"
#include "tool/grade/store.h"

enum { JSON_FILE, JUNIT_FILE, CLASS_PAGE, SHEET, OUTPUTS };

typedef struct {
  Arena *arena;
  const Grading *grading;
  const Roster *roster;
  Tally *tally;
  Zip download;
  Draft drafts[OUTPUTS];
  Text sheet; // a short line for each student
  ClassPage page;
  Mistakes mistakes;
  json_t *labs; // the sums for each
} Merge;

static void warn(Merge *merge, const char *name, const char *what) {
  strings_add(merge->arena, &merge->tally->warnings,
              arena_format(merge->arena, "%s: %s", name, what));
}

static bool add_result(Merge *merge, const Entry *entry, const Handin *handin, size_t index,
                       json_t *results, Diag *diag) {
  Arena arena = {0};
  const Grading *grading = merge->grading;
  const Lab *lab = grading->rules->labs[index];
  Pick pick = pick_files(&arena, handin, lab);
  json_t *result = store_load(grading->out, entry->student, lab,
                              result_inputs(&arena, grading->rules, index, &pick));
  if (!result)
    result = result_without_verdict(lab, NULL,
                                    "there is no result for these files and settings; grade again");
  json_array_append_new(results, result);
  if (pick.doubt) warn(merge, entry->name, arena_format(&arena, "%s: %s", lab->name, pick.doubt));
  bool is_kept = likeness_keep(grading->out, entry->student->key, lab, &pick, diag);
  arena_free(&arena);
  return is_kept;
}

static bool add_results(Merge *merge, const Entry *entry, json_t *record, Diag *diag) {
  const Grading *grading = merge->grading;
  json_t *results = json_object_get(record, "labs"), *notes = json_object_get(record, "notes");
  if (!entry->student) {
    if (!entry->doubt) json_array_append_new(notes, json_string("no submission"));
    for (size_t i = 0; i < grading->rules->lab_count; i++)
      json_array_append_new(results,
                            result_without_verdict(grading->rules->labs[i],
                                                   entry->doubt ? NULL : "missing-file",
                                                   entry->doubt ? entry->doubt : "no submission"));
    return true;
  }
  Handin handin;
  bool is_gathered = handin_gather(&handin, grading->class, entry->student, &merge->download, diag);
  Strings refusals = pick_refusals(&handin.arena, &handin);
  for (size_t i = 0; i < refusals.count; i++)
    json_array_append_new(notes,
                          json_text(arena_format(&handin.arena, "refused: %s", refusals.items[i])));
  for (size_t i = 0; is_gathered && i < grading->rules->lab_count; i++)
    is_gathered = add_result(merge, entry, &handin, i, results, diag);
  handin_free(&handin);
  return is_gathered;
}

static json_t *total_of(const json_t *record) {
  double total = 0;
  size_t index = 0;
  const json_t *result = NULL;
  json_array_foreach(json_object_get(record, "labs"), index, result) {
    if (!result_is_graded(result)) return json_null();
    total += json_number_at(result, "points");
  }
  return json_real(points_round(total));
}

// Time depends on the machine, so the instructor should know whose grade rests on it.
static void count_results(Merge *merge, const Entry *entry, const json_t *record) {
  size_t index = 0;
  const json_t *result = NULL;
  json_array_foreach(json_object_get(record, "labs"), index, result) {
    json_t *lab = json_array_get(merge->labs, index);
    const char *mistake = json_string_at(result, "mistake"),
               *reason = json_string_at(result, "reason");
    Arena arena = {0};
    if (!result_is_graded(result) && !merge->tally->ungraded++)
      warn(merge, entry->name,
           arena_format(&arena, "%s was not graded: %s", json_string_at(lab, "name"), reason));
    if (mistake && pattern_matches("time-limit ambiguous-file unreadable-file", mistake))
      warn(merge, entry->name, arena_format(&arena, "%s: %s", json_string_at(lab, "name"), reason));
    arena_free(&arena);
    merge->tally->results++;
    merge->tally->passed += result_passed(result);
    json_add_to(lab, "graded", result_is_graded(result));
    json_add_to(lab, "passed", result_passed(result));
    json_object_set_new(
        lab, "awarded",
        json_real(points_round(json_number_at(lab, "awarded") + json_number_at(result, "points"))));
  }
}

static void append_json(Text *out, const json_t *value, size_t flags) {
  char *json = json_dumps(value, flags | JSON_REAL_PRECISION(12));
  text_format(out, "%s", json);
  free(json);
}

static void add_to_outputs(Merge *merge, const Entry *entry, const json_t *record) {
  Text text = {0};
  text_format(&text, "%s\n", merge->tally->students++ ? "," : "");
  append_json(&text, record, JSON_INDENT(1));
  draft_write(&merge->drafts[JSON_FILE], &text);
  junit_add_suite(&text, record);
  draft_write(&merge->drafts[JUNIT_FILE], &text);
  sheet_add_row(&merge->sheet, record, merge->roster, entry->person);
  class_page_add(&merge->page, record);
  mistakes_count(&merge->mistakes, record);
  if (entry->student) count_results(merge, entry, record);
}

static bool merge_entry(Merge *merge, const Entry *entry, Diag *diag) {
  Arena arena = {0};
  const Student *student = entry->student;
  const char *page = student ? arena_format(&arena, "students/%s.html", student->key) : NULL;
  json_t *record = json_pack("{so so sb sb so sn s[] s[]}", "student", json_text(entry->name), "id",
                             json_text(entry->id), "late", student && student->is_late, "submitted",
                             student != NULL, "page", json_text(page), "total", "notes", "labs");
  json_object_set_new(record, "submission", json_text(student ? student->key : NULL));
  bool is_merged = add_results(merge, entry, record, diag);
  json_object_set_new(record, "total", total_of(record));
  if (is_merged && page) {
    Text text = {0};
    student_page_render(&text, merge->grading->rules, record);
    is_merged =
        file_write(path_join(&arena, merge->grading->out, page), text.bytes, text.length, diag);
    text_free(&text);
  }
  // What the roster says of namesakes is not for the student's page.
  if (entry->doubt) {
    json_array_insert_new(json_object_get(record, "notes"), 0, json_string(entry->doubt));
    warn(merge, entry->name, entry->doubt);
  }
  if (is_merged) add_to_outputs(merge, entry, record);
  json_decref(record);
  arena_free(&arena);
  return is_merged && (!process_interrupt() || diag_error(diag, "interrupted"));
}

static void begin(Merge *merge) {
  static const char *const names[OUTPUTS] = {"grades.json", "junit.xml", "index.html",
                                             "grades.csv"};
  const Rules *rules = merge->grading->rules;
  for (size_t i = 0; i < OUTPUTS; i++)
    merge->drafts[i] = draft_open(merge->arena, merge->grading->out, names[i]);
  merge->labs = json_array();
  for (size_t i = 0; i < rules->lab_count; i++)
    json_array_append_new(
        merge->labs, json_pack("{so so sf si si sf}", "name", json_text(rules->labs[i]->name),
                               "title", json_text(rules->labs[i]->title), "possible",
                               rules->labs[i]->points, "graded", 0, "passed", 0, "awarded", 0.0));
  Text text = {0};
  text_format(&text, "{\"format\": 1, \"students\": [");
  draft_write(&merge->drafts[JSON_FILE], &text);
  text_format(&text,
              "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"warplab grade\">\n");
  draft_write(&merge->drafts[JUNIT_FILE], &text);
  sheet_add_header(&merge->sheet, rules, merge->roster);
  strings_add_all(merge->arena, &merge->tally->warnings, merge->grading->class->warnings.items);
}

static void check_maximum(Merge *merge) {
  if (!merge->roster || !*merge->roster->maximum) return;
  char *maximum = arena_format(merge->arena, "%s", merge->roster->maximum),
       *comma = strchr(maximum, ',');
  if (comma) *comma = '.';
  double possible = points_round(rules_possible_points(merge->grading->rules));
  if (strtod(maximum, NULL) != possible)
    warn(merge, "the roster",
         arena_format(merge->arena,
                      "its maximum grade is %s, but the labs are worth %s, and Grade is not scaled",
                      merge->roster->maximum, points_text(merge->arena, possible)));
}

static json_t *summarize(Merge *merge) {
  const Rules *rules = merge->grading->rules;
  json_t *warnings = json_array();
  for (size_t i = 0; i < merge->tally->warnings.count; i++)
    json_array_append_new(warnings, json_text(merge->tally->warnings.items[i]));
  return json_pack("{so sI ss sf so sf sI so so so}", "pack", json_text(rules->labs[0]->pack->name),
                   "seed", (json_int_t)rules->seed, "gpu", gpu_name(rules->gpu), "timeout_seconds",
                   rules->timeout_seconds, "versions", rules_versions(rules), "possible",
                   points_round(rules_possible_points(rules)), "submissions",
                   (json_int_t)merge->grading->class->count, "labs", merge->labs, "mistakes",
                   mistakes_rank(&merge->mistakes), "warnings", warnings);
}

static void end(Merge *merge) {
  json_t *summary = summarize(merge);
  Text text = {0};
  text_format(&text, "\n],");
  append_json(&text, summary, JSON_INDENT(1) | JSON_EMBED);
  text_format(&text, "}\n");
  draft_write(&merge->drafts[JSON_FILE], &text);
  text_format(&text, "</testsuites>\n");
  draft_write(&merge->drafts[JUNIT_FILE], &text);
  class_page_render(&text, &merge->page, summary, merge->grading->rules, merge->grading->out);
  draft_write(&merge->drafts[CLASS_PAGE], &text);
  text_format(&text, "%s", csv_mark(&merge->sheet));
  draft_write(&merge->drafts[SHEET], &text);
  draft_write(&merge->drafts[SHEET], &merge->sheet);
  json_decref(summary);
}

// The drafts of a merge that was killed, and the pages of those who have left the class.
static void sweep(const Grading *grading) {
  Arena arena = {0};
  const char *pages = path_join(&arena, grading->out, "students");
  for (const char **name = folder_list(&arena, pages, NULL); name && *name; name++) {
    const char *extension = path_extension(*name);
    if (!strcmp(extension, ".html") &&
        !map_get(&grading->class->by_key, *name, (size_t)(extension - *name)))
      remove(path_join(&arena, pages, *name));
  }
  for (const char **name = folder_list(&arena, grading->out, NULL); name && *name; name++)
    if (text_starts_with(*name, ".draft-")) remove(path_join(&arena, grading->out, *name));
  arena_free(&arena);
}

bool grading_merge(Arena *arena, const Grading *grading, const Roster *roster, Tally *tally,
                   Diag *diag) {
  *tally = (Tally){0};
  if (!folder_make(path_join(arena, grading->out, "students"), diag)) return false;
  Merge merge = {.arena = arena, .grading = grading, .roster = roster, .tally = tally};
  Entry *entries = NULL;
  size_t count = roster_match(arena, roster, grading->class, &entries);
  begin(&merge);
  check_maximum(&merge);
  bool is_whole = true;
  for (size_t i = 0; is_whole && i < count; i++) is_whole = merge_entry(&merge, &entries[i], diag);
  end(&merge);
  zip_close(&merge.download);
  // No file replaces its old self before all are written.
  for (size_t i = 0; is_whole && i < OUTPUTS; i++) is_whole = draft_close(&merge.drafts[i], diag);
  for (size_t i = 0; is_whole && i < OUTPUTS; i++) is_whole = draft_publish(&merge.drafts[i], diag);
  for (size_t i = 0; i < OUTPUTS; i++) draft_discard(&merge.drafts[i]);
  if (is_whole) sweep(grading);
  return is_whole;
}
