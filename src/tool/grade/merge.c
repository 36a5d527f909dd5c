// Stored results come in, a row at a time, and the gradebook and the pages go out.
#include "base/file.h"
#include "base/pattern.h"
#include "tool/grade/class_page.h"
#include "tool/grade/collect.h"
#include "tool/grade/csv.h"
#include "tool/grade/outputs.h"
#include "tool/grade/points.h"
#include "tool/grade/publish.h"
#include "tool/grade/result.h"

typedef struct {
  Arena *arena;
  const Grading *grading;
  const Gradebook *book;
  Tally *tally;
  Collector collector;
  Publication publication;
  Text sheet, import; // a short line for each student
  ClassPage class_page;
  Mistakes mistakes;
  json_t *labs;     // the sums for each
  Strings feedback; // a name in feedback.zip and a page's path, by turns
} Merge;

static void warn(Merge *merge, const char *name, const char *what) {
  strings_add(merge->arena, &merge->tally->warnings,
              arena_format(merge->arena, "%s: %s", name, what));
}

// Time depends on the machine, so the instructor should know whose grade rests on it.
static void count_results(Arena *arena, Merge *merge, const Entry *entry, const json_t *record) {
  size_t index = 0;
  const json_t *result = NULL;
  json_array_foreach(json_object_get(record, "labs"), index, result) {
    json_t *lab = json_array_get(merge->labs, index);
    const char *name = json_text_at(lab, "name"), *reason = json_text_at(result, "reason");
    bool is_todays =
        !entry->student->is_kept && rules_find_lab(merge->grading->rules, name) != SIZE_MAX;
    if (is_todays && !result_is_graded(result) && !merge->tally->ungraded++)
      warn(merge, entry->name, arena_format(arena, "%s was not graded: %s", name, reason));
    if (pattern_matches("time-limit unreadable-file", json_text_at(result, "mistake")))
      warn(merge, entry->name, arena_format(arena, "%s: %s", name, reason));
    merge->tally->results++;
    merge->tally->passed += result_passed(result);
    json_add_to(lab, "graded", result_is_graded(result));
    json_add_to(lab, "passed", result_passed(result));
    json_object_set_new(
        lab, "awarded",
        json_real(points_round(json_number_at(lab, "awarded") + json_number_at(result, "points"))));
  }
}

// Pages

static const char *page_of(Arena *arena, const Entry *entry) {
  if (!entry->student) return NULL;
  if (!entry->is_member) return arena_format(arena, "students/%s.html", entry->student->key);
  SubmissionName member = {.student = entry->name, .id = person_mark(entry->person)};
  return arena_format(arena, "students/%s.%s.html", entry->student->key, class_key(arena, &member));
}

static bool write_page(Arena *arena, Merge *merge, const json_t *record, const char *page,
                       Diag *diag) {
  Text text = {0};
  student_page_render(&text, merge->grading->rules->labs[0]->pack->title, merge->book, record);
  bool is_written =
      file_write(path_join(arena, merge->book->out, page), text.bytes, text.length, diag);
  text_free(&text);
  map_put_name(&merge->publication.pages, path_name(page), merge);
  return is_written;
}

// What is done once for a submission, however many share it. A group's page is for all of its
// members, so it is written before anything of one member's enters the record.
static bool add_submission(Arena *arena, Merge *merge, const Entry *entry, const json_t *record,
                           Diag *diag) {
  const Student *student = entry->student;
  json_t *submissions = json_object_get(merge->publication.ledger, "submissions");
  if (!student || json_object_get(submissions, student->key)) return true;
  json_object_set_new(submissions, student->key,
                      student->is_recovered
                          ? json_null()
                          : ledger_describe(student, json_object_get(record, "notes")));
  count_results(arena, merge, entry, record);
  mistakes_count(&merge->mistakes, record);
  const char *page = arena_format(arena, "students/%s.html", student->key);
  if (student->platform == PLATFORM_MOODLE)
    STRINGS_ADD(merge->arena, &merge->feedback, import_feedback_name(merge->arena, student),
                path_join(merge->arena, merge->book->out, page));
  if (!entry->is_member) return true;
  json_t *shared = json_copy((json_t *)record);
  json_object_update_new(
      shared,
      json_pack("{so so s[s]}", "student", json_text(student->name), "total", record_sum(record),
                "remarks", "These are the group's points. Your own grade is in the gradebook."));
  bool is_written = write_page(arena, merge, shared, page, diag);
  json_decref(shared);
  return is_written;
}

// Rows

static void append_json(Text *out, const json_t *value, size_t flags) {
  char *json = json_dumps(value, flags | JSON_REAL_PRECISION(12));
  text_format(out, "%s", json);
  free(json);
}

// What is said of namesakes and doubts, and the instructor's notes, are not for the student's page.
static void add_private_notes(Merge *merge, const Entry *entry, const Grade *grade) {
  json_t *notes = json_object_get(grade->record, "notes");
  for (size_t i = 0; i < grade->doubts.count; i++) {
    json_array_insert_new(notes, i, json_text(grade->doubts.items[i]));
    warn(merge, entry->name, grade->doubts.items[i]);
  }
  for (size_t i = 0; i < grade->news.count; i++) warn(merge, entry->name, grade->news.items[i]);
  json_array_extend(notes, json_object_get(grade->record, "remarks"));
  size_t end = json_array_size(notes);
  for (const Override *line = entry->overrides; line; line = line->earlier)
    if (*line->fields[OVERRIDE_NOTE])
      json_array_insert_new(notes, end, json_text(line->fields[OVERRIDE_NOTE]));
}

static void add_to_outputs(Arena *arena, Merge *merge, const Entry *entry, const Grade *grade) {
  const Roster *roster = merge->book->roster;
  Text text = {0};
  text_format(&text, "%s\n", merge->tally->students++ ? "," : "");
  append_json(&text, grade->record, JSON_INDENT(1));
  draft_write(&merge->publication.drafts[OUTPUT_JSON], &text);
  junit_add_suite(&text, grade->record);
  draft_write(&merge->publication.drafts[OUTPUT_JUNIT], &text);
  class_page_add(&merge->class_page, grade->record);
  json_t *cells = sheet_cells(grade->record);
  json_object_set_new(cells, "grade", json_text(grade->import));
  json_object_set_new(cells, "is_sum", json_boolean(grade->is_sum));
  sheet_add_row(&merge->sheet, roster, entry, cells);
  json_t *row = record_remember(arena, entry, grade, cells);
  if (entry->person && import_is_possible(roster))
    json_object_set_new(row, "said",
                        json_text(import_add_row(arena, &merge->import, roster, entry, grade)));
  json_array_append_new(json_object_get(merge->publication.ledger, "rows"), row);
}

static bool merge_entry(Merge *merge, const Entry *entry, Diag *diag) {
  Arena arena = {0};
  const Student *student = entry->student;
  const char *page = page_of(&arena, entry);
  Grade grade = {.record = json_pack("{so so sb sb so so sn s[] s[] s[]}", "student",
                                     json_text(entry->name), "id", json_text(entry->id), "late",
                                     false, "submitted", student != NULL, "submission",
                                     json_text(student ? student->key : NULL), "page",
                                     json_text(page), "total", "notes", "remarks", "labs")};
  if (entry->group) json_object_set_new(grade.record, "group", json_text(entry->group));
  // Teammates may also each hand in their own copy.
  if (*entry_team(entry)) json_object_set_new(grade.record, "team", json_text(entry_team(entry)));
  if (entry->doubt) strings_add(&arena, &grade.doubts, entry->doubt);
  bool is_merged =
      collect_stored_results(&arena, &merge->collector, entry, grade.record, &grade.doubts, diag) &&
      add_submission(&arena, merge, entry, grade.record, diag);
  if (is_merged) record_settle(&arena, merge->book, entry, &grade);
  is_merged = is_merged && (!page || write_page(&arena, merge, grade.record, page, diag));
  if (is_merged) {
    add_private_notes(merge, entry, &grade);
    add_to_outputs(&arena, merge, entry, &grade);
  }
  json_decref(grade.record);
  arena_free(&arena);
  return is_merged && (!process_interrupt() || diag_error(diag, "interrupted"));
}

// The whole

static Draft *open_output(Merge *merge, Output output) {
  return publish_open(merge->arena, &merge->publication, merge->book->out, output);
}

static void begin(Merge *merge) {
  const Gradebook *book = merge->book;
  const char *assignment = book->roster ? book->roster->assignment : NULL;
  merge->publication.ledger = ledger_new();
  json_object_update_new(merge->publication.ledger,
                         json_pack("{sO so so so}", "labs", book->labs, "assignment",
                                   json_text(assignment), "due", json_text(book->settings.late.due),
                                   "late_penalty", json_text(book->settings.late.penalty)));
  merge->labs = json_deep_copy(book->labs);
  for (size_t i = 0; i < json_array_size(merge->labs); i++)
    json_object_update_new(json_array_get(merge->labs, i),
                           json_pack("{si si sf}", "graded", 0, "passed", 0, "awarded", 0.0));
  Text text = {0};
  text_format(&text, "{\"format\": 1, \"students\": [");
  draft_write(open_output(merge, OUTPUT_JSON), &text);
  text_format(&text,
              "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"warplab grade\">\n");
  draft_write(open_output(merge, OUTPUT_JUNIT), &text);
  sheet_add_header(&merge->sheet, book->labs, book->roster);
  if (import_is_possible(book->roster)) import_add_header(&merge->import, book->roster);
  strings_add_all(merge->arena, &merge->tally->warnings, book->warnings.items);
  strings_add_all(merge->arena, &merge->tally->warnings, merge->grading->class->warnings.items);
}

static void warn_of_old_results(Merge *merge) {
  if (merge->collector.outdated)
    warn(merge, "results of another seed, timeout or version of their lab",
         arena_format(merge->arena, "%zu are kept; grade their downloads again to renew them",
                      merge->collector.outdated));
  if (merge->collector.unverified)
    warn(merge, "results of an earlier warplab",
         arena_format(merge->arena,
                      "%zu are taken to be for these files; grade without --merge to be sure",
                      merge->collector.unverified));
}

static void repeat_warnings(Merge *merge) {
  size_t index = 0;
  const json_t *warning = NULL;
  json_array_foreach(merge->grading->repeated, index, warning) {
    const char *text = json_string_value(warning);
    if (text && !strings_have(&merge->tally->warnings, text))
      strings_add(merge->arena, &merge->tally->warnings, text);
  }
}

static json_t *summarize(Merge *merge) {
  const Rules *rules = merge->grading->rules;
  json_t *warnings = json_array();
  for (size_t i = 0; i < merge->tally->warnings.count; i++)
    json_array_append_new(warnings, json_text(merge->tally->warnings.items[i]));
  return json_pack("{so sI ss sf so sf sI sO so so}", "pack", json_text(rules->labs[0]->pack->name),
                   "seed", (json_int_t)rules->seed, "gpu", gpu_name(rules->gpu), "timeout_seconds",
                   rules->timeout_seconds, "versions", rules_versions(rules), "possible",
                   points_round(merge->book->possible), "submissions",
                   (json_int_t)merge->book->students.count, "labs", merge->labs, "mistakes",
                   mistakes_rank(&merge->mistakes), "warnings", warnings);
}

static void write_csv(Merge *merge, Output output, Text *rows) {
  Draft *draft = open_output(merge, output);
  Text mark = {0};
  text_format(&mark, "%s", csv_mark(rows));
  draft_write(draft, &mark);
  draft_write(draft, rows);
}

static void end(Merge *merge) {
  json_t *summary = summarize(merge);
  json_object_set(merge->publication.ledger, "warnings", json_object_get(summary, "warnings"));
  Text text = {0};
  text_format(&text, "\n],");
  append_json(&text, summary, JSON_INDENT(1) | JSON_EMBED);
  text_format(&text, "}\n");
  draft_write(&merge->publication.drafts[OUTPUT_JSON], &text);
  text_format(&text, "</testsuites>\n");
  draft_write(&merge->publication.drafts[OUTPUT_JUNIT], &text);
  class_page_render(&text, &merge->class_page, summary, merge->grading->rules, merge->book->out);
  draft_write(open_output(merge, OUTPUT_CLASS_PAGE), &text);
  write_csv(merge, OUTPUT_SHEET, &merge->sheet);
  merge->tally->has_import = merge->import.length != 0;
  if (merge->import.length) write_csv(merge, OUTPUT_IMPORT, &merge->import);
  merge->tally->has_feedback = merge->feedback.count != 0;
  if (merge->feedback.count) zip_write(open_output(merge, OUTPUT_FEEDBACK), &merge->feedback);
  json_decref(summary);
}

bool grading_merge(Arena *arena, const Grading *grading, Tally *tally, Diag *diag) {
  const Gradebook *book = grading->book;
  *tally = (Tally){0};
  if (!folder_make(path_join(arena, book->out, "students"), diag)) return false;
  Merge merge = {.arena = arena,
                 .grading = grading,
                 .book = book,
                 .tally = tally,
                 .collector = {.grading = grading}};
  begin(&merge);
  bool is_whole = true;
  for (size_t i = 0; is_whole && i < book->count; i++)
    is_whole = merge_entry(&merge, &book->entries[i], diag);
  warn_of_old_results(&merge);
  repeat_warnings(&merge);
  is_whole = is_whole && publish_spare(arena, book, &tally->warnings, diag);
  end(&merge);
  is_whole = is_whole && publish_all(arena, &merge.publication, book, diag);
  zip_close(&merge.collector.download);
  publish_free(&merge.publication);
  json_decref(merge.labs);
  return is_whole;
}
