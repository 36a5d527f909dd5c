#include "tool/grade/gradebook.h"

#include <stdarg.h>

#include "base/file.h"
#include "tool/grade/store.h"

static const char KEPT_ROSTER[] = "roster.csv", KEPT_GROUPS[] = "groups.csv";

__attribute__((format(printf, 3, 4))) static void warn(Arena *arena, Gradebook *book,
                                                       const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  strings_add(arena, &book->warnings, arena_vformat(arena, format, arguments));
  va_end(arguments);
}

static void recall_path(Arena *arena, const char *out, const char *name, const char **path) {
  if (!*path && file_exists(store_kept_path(arena, out, name)))
    *path = store_kept_path(arena, out, name);
}

static void recall_settings(Arena *arena, Gradebook *book) {
  LatePolicy *late = &book->settings.late;
  recall_path(arena, book->out, KEPT_ROSTER, &book->settings.roster);
  recall_path(arena, book->out, KEPT_GROUPS, &book->settings.groups);
  if (!late->penalty) late->penalty = json_string_at(book->ledger.json, "late_penalty");
  if (!late->due) late->due = json_string_at(book->ledger.json, "due");
  if (late->due && !strcmp(late->due, "none")) late->due = NULL;
}

// Submissions

// To delete a submission's results is to take it out of the class.
static Student **list_students(Arena *arena, const Class *class, Gradebook *book) {
  json_t *earlier = json_object_get(book->ledger.json, "submissions"), *described = NULL;
  Student **students = ARENA_NEW(arena, Student *, class->count + json_object_size(earlier) + 1);
  size_t count = 0;
  const char *key = NULL;
  json_object_foreach(earlier, key, described) {
    if (!file_exists(store_results_path(arena, book->out, key))) continue;
    Student *kept = ledger_student(arena, key, described);
    const Student *todays = map_get_name(&class->by_key, key);
    if (todays && (!todays->upload || todays->upload >= kept->upload)) continue;
    if (todays)
      warn(arena, book,
           "%s: a later upload was graded before, and stands; to judge this one, delete results/%s",
           kept->name, key);
    students[count++] = kept;
    map_put_name(&book->students, key, kept);
  }
  for (Student **student = class->students; *student; student++) {
    if (map_get_name(&book->students, (*student)->key)) continue;
    students[count++] = *student;
    map_put_name(&book->students, (*student)->key, *student);
  }
  const char **keys = folder_list(arena, store_results_path(arena, book->out, ""), NULL);
  for (; keys && *keys; keys++)
    if (**keys != '.' && !map_get_name(&book->students, *keys))
      warn(arena, book, "results/%s is in no row; grade its download again, or delete it", *keys);
  return students;
}

// Labs

static bool has_results(Arena *arena, const Gradebook *book, Student *const *students,
                        const char *lab) {
  while (*students && !file_exists(store_result_path(arena, book->out, (*students)->key, lab)))
    students++;
  return *students != NULL;
}

static json_t *describe_lab(const Lab *lab) {
  return json_pack("{so so sf}", "name", json_text(lab->name), "title", json_text(lab->title),
                   "possible", lab->points);
}

// Returns the names of the earlier labs. While there are any, the columns keep their order.
static Strings list_labs(Arena *arena, const Rules *rules, Student *const *students,
                         Gradebook *book) {
  Strings earlier = {0}, listed = {0};
  size_t index = 0;
  json_t *lab = NULL;
  json_array_foreach(json_object_get(book->ledger.json, "labs"), index, lab) {
    const char *name = json_text_at(lab, "name");
    size_t place = rules_find_lab(rules, name);
    if (place == SIZE_MAX && !has_results(arena, book, students, name)) continue;
    if (place == SIZE_MAX) strings_add(arena, &earlier, name);
    strings_add(arena, &listed, name);
    json_array_append_new(book->labs,
                          place == SIZE_MAX ? json_copy(lab) : describe_lab(rules->labs[place]));
  }
  if (!earlier.count) json_array_clear(book->labs);
  for (size_t i = 0; i < rules->lab_count; i++)
    if (!earlier.count || !strings_have(&listed, rules->labs[i]->name))
      json_array_append_new(book->labs, describe_lab(rules->labs[i]));
  json_array_foreach(book->labs, index, lab) book->possible += json_number_at(lab, "possible");
  if (earlier.count)
    warn(arena, book, "the totals count %s too, as graded into this folder before",
         strings_join(arena, &earlier, ", "));
  return earlier;
}

// People

static bool check_assignment(Arena *arena, Gradebook *book, const Strings *earlier_labs,
                             Diag *diag) {
  const Roster *roster = book->roster;
  const char *before = json_string_at(book->ledger.json, "assignment"),
             *wanted = book->settings.assignment,
             *all = strings_join(arena, &roster->assignments, "; ");
  if (wanted && !roster->assignment)
    return diag_error(diag, "--assignment: '%s' is not just one of the roster's, which are: %s",
                      wanted, *all ? all : "none");
  if (before && roster->assignment && earlier_labs->count && roster->kind == ROSTER_CANVAS &&
      strcmp(before, roster->assignment) != 0)
    return diag_error(diag,
                      "%s has the grades of %s, which would count for %s too; give --out a "
                      "new folder",
                      book->out, before, roster->assignment);
  if (!roster->assignment && roster->assignments.count)
    warn(arena, book,
         "there is no import.csv, and grades that the roster holds are not kept, until "
         "--assignment names one of: %s",
         all);
  if (roster->has_scale)
    warn(arena, book, "there is no import.csv: the worksheet grades on a scale of words");
  return true;
}

static bool read_roster(Arena *arena, Gradebook *book, Roster *roster, Diag *diag) {
  const BookSettings *settings = &book->settings;
  const char *before = json_string_at(book->ledger.json, "assignment");
  if (!roster_read(arena, settings->roster, settings->assignment, roster, diag)) return false;
  if (roster->assignment || settings->assignment || !before) return true;
  return roster_read(arena, settings->roster, before, roster, diag);
}

// Without a roster, the list of groups is one.
static bool read_people(Arena *arena, Gradebook *book, const Strings *earlier_labs, Diag *diag) {
  const BookSettings *settings = &book->settings;
  Roster *roster = ARENA_NEW(arena, Roster, 1), *groups = ARENA_NEW(arena, Roster, 1);
  if (settings->roster && !read_roster(arena, book, roster, diag)) return false;
  if (settings->groups && !roster_read(arena, settings->groups, NULL, groups, diag)) return false;
  if (settings->groups && !groups->has_groups)
    return diag_error(diag, "%s has no column Group or group_name; it needs a row for each member",
                      settings->groups);
  const json_t *ledger = book->ledger.json;
  if (!settings->roster && !json_object_get(ledger, "assignment") &&
      json_array_size(json_object_get(ledger, "rows")) >
          json_object_size(json_object_get(ledger, "submissions")))
    warn(arena, book, "give --roster again, for the rows of those who sent nothing");
  if (!settings->roster) {
    book->roster = settings->groups ? groups : NULL;
    return !settings->assignment || diag_error(diag, "--assignment needs --roster");
  }
  book->roster = roster;
  return check_assignment(arena, book, earlier_labs, diag) &&
         (!settings->groups || roster_add_groups(arena, roster, groups, &book->warnings, diag));
}

static const char *file_key(Arena *arena, const char *key, const char *lab) {
  return arena_format(arena, "%s/%s", key, lab);
}

static void list_chosen_files(Arena *arena, Gradebook *book) {
  for (const Entry *entry = book->entries; entry < book->entries + book->count; entry++) {
    for (size_t i = 0; entry->student && i < json_array_size(book->labs); i++) {
      const char *lab = json_text_at(json_array_get(book->labs, i), "name"),
                 *file = override_of(entry, lab, OVERRIDE_FILE);
      if (file) map_put_name(&book->files, file_key(arena, entry->student->key, lab), (char *)file);
    }
  }
}

bool gradebook_open(Arena *arena, const char *out, const Class *class, const Rules *rules,
                    BookSettings settings, Gradebook *book, Diag *diag) {
  *book = (Gradebook){.out = out, .settings = settings, .labs = json_array()};
  if (!ledger_read(arena, out, &book->ledger, diag)) return false;
  recall_settings(arena, book);
  Student **students = list_students(arena, class, book);
  Strings earlier_labs = list_labs(arena, rules, students, book);
  if (!late_check_policy(book->settings.late, diag) ||
      !read_people(arena, book, &earlier_labs, diag) ||
      !overrides_read(arena, path_join(arena, out, "overrides.csv"), book->labs, &book->overrides,
                      diag) ||
      (store_is_ours(arena, out) && !edits_gather(arena, book, diag)))
    return false;
  book->count =
      match_rows(arena, book->roster, students, book->settings.groups != NULL, &book->entries);
  book->count =
      overrides_apply(arena, &book->overrides, &book->entries, book->count, &book->warnings);
  match_sort(book->entries, book->count);
  list_chosen_files(arena, book);
  return true;
}

void gradebook_close(Gradebook *book) {
  ledger_free(&book->ledger);
  json_decref(book->labs);
  overrides_free(&book->overrides);
  map_free(&book->students);
  map_free(&book->files);
}

bool gradebook_save(Arena *arena, const Gradebook *book, Diag *diag) {
  const char *roster = book->settings.roster, *groups = book->settings.groups;
  return overrides_save(&book->overrides, diag) &&
         (!roster || file_copy(roster, store_kept_path(arena, book->out, KEPT_ROSTER), diag)) &&
         (!groups || file_copy(groups, store_kept_path(arena, book->out, KEPT_GROUPS), diag));
}

const char *gradebook_chosen_file(const Gradebook *book, const char *key, const char *lab) {
  Arena arena = {0};
  const char *file = map_get_name(&book->files, file_key(&arena, key, lab));
  arena_free(&arena);
  return file;
}
