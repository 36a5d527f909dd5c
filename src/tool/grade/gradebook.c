#include "tool/grade/gradebook.h"

#include <stdarg.h>

#include "base/file.h"
#include "tool/grade/store.h"
#include "tool/grade/unicode.h"

static const char KEPT_ROSTER[] = "roster.csv", KEPT_GROUPS[] = "groups.csv";

__attribute__((format(printf, 3, 4))) static void warn(Arena *arena, Gradebook *book,
                                                       const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  strings_add(arena, &book->warnings, arena_vformat(arena, format, arguments));
  va_end(arguments);
}

static void recall_file(Arena *arena, const char *out, const char *name, CsvFile **file) {
  CsvFile kept = {.path = store_kept_path(arena, out, name)};
  if (!*file && file_exists(kept.path)) *file = arena_copy(arena, &kept, sizeof kept);
}

static void recall_settings(Arena *arena, Gradebook *book) {
  LatePolicy *late = &book->settings.late;
  recall_file(arena, book->out, KEPT_ROSTER, &book->settings.roster);
  recall_file(arena, book->out, KEPT_GROUPS, &book->settings.groups);
  if (!late->penalty) late->penalty = json_string_at(book->ledger.json, "late_penalty");
  if (!late->due) late->due = json_string_at(book->ledger.json, "due");
  if (late->due && !strcmp(late->due, "none")) late->due = NULL;
}

// Submissions

// Of a submission that no merge has seen, only the key is known: "leeann.815", or "ann".
static Student *recover(Arena *arena, const char *key, CoursePlatform platform) {
  enum { HASH_DIGITS = 12 };
  size_t length = strcspn(key, ".");
  const char *id = key + length + (key[length] != '\0');
  if (strlen(id) == HASH_DIGITS) id = "";
  Student student = {.name = unicode_name(arena, arena_string(arena, key, length), "CP1252"),
                     .id = unicode_name(arena, id, "CP1252"),
                     .key = key,
                     .platform = *id ? platform : PLATFORM_NONE,
                     .is_kept = true,
                     .is_recovered = true};
  return arena_copy(arena, &student, sizeof student);
}

// To delete a submission's results is to take it out of the class.
static Student **list_students(Arena *arena, const Class *class, Gradebook *book) {
  json_t *earlier = json_object_get(book->ledger.json, "submissions"), *described = NULL;
  const char **keys = folder_list(arena, store_results_path(arena, book->out, ""), NULL);
  size_t count = 0, stored = 0;
  while (keys && keys[stored]) stored++;
  Student **students =
      ARENA_NEW(arena, Student *, class->count + json_object_size(earlier) + stored + 1);
  const char *key = NULL;
  json_object_foreach(earlier, key, described) {
    if (json_is_null(described) || !file_exists(store_results_path(arena, book->out, key)))
      continue;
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
  for (; keys && *keys; keys++) {
    if (**keys == '.' || map_get_name(&book->students, *keys) ||
        !file_is_folder(store_results_path(arena, book->out, *keys)))
      continue;
    students[count] = recover(arena, *keys, class->students[0]->platform);
    map_put_name(&book->students, *keys, students[count++]);
    warn(arena, book,
         "results/%s is of a grading that was not merged, or was replaced, so its "
         "lateness is not known; grade its download again, or delete it",
         *keys);
  }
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
  if (!roster->assignments.count && roster->kind == ROSTER_CANVAS)
    warn(arena, book, "there is no import.csv: the roster has no column like 'HW 3 (5512)'");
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
                      settings->groups->path);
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

static void check_times(Arena *arena, Gradebook *book) {
  size_t unknown = 0;
  for (const Entry *entry = book->entries; entry < book->entries + book->count; entry++)
    unknown += entry->student && !*late_time_of(entry);
  if (book->settings.late.due && unknown)
    warn(arena, book,
         "--due is not applied to the %zu whose time of submission is in neither the "
         "roster nor overrides.csv; they are late only if the platform says so",
         unknown);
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
  for (Entry *entry = book->entries; entry < book->entries + book->count; entry++)
    if (!entry->student && !entry->doubt && late_has_extension(entry))
      entry->doubt = "has an extension, and has sent nothing yet";
  match_sort(book->entries, book->count);
  list_chosen_files(arena, book);
  check_times(arena, book);
  return true;
}

void gradebook_close(Gradebook *book) {
  ledger_free(&book->ledger);
  json_decref(book->labs);
  overrides_free(&book->overrides);
  map_free(&book->students);
  map_free(&book->files);
}

bool gradebook_begin(Arena *arena, const Gradebook *book, const Class *class, Diag *diag) {
  bool is_begun = ledger_begin(&book->ledger, book->out, diag);
  for (Student **student = class->students; is_begun && *student; student++)
    is_begun = folder_make(store_results_path(arena, book->out, (*student)->key), diag);
  return is_begun;
}

static bool keep_file(Arena *arena, const char *out, const char *name, const CsvFile *file,
                      Diag *diag) {
  return !file || file_write(store_kept_path(arena, out, name), file->bytes, file->length, diag);
}

bool gradebook_save(Arena *arena, const Gradebook *book, Diag *diag) {
  return overrides_save(&book->overrides, diag) &&
         keep_file(arena, book->out, KEPT_ROSTER, book->settings.roster, diag) &&
         keep_file(arena, book->out, KEPT_GROUPS, book->settings.groups, diag);
}

const char *gradebook_chosen_file(const Gradebook *book, const char *key, const char *lab) {
  Arena arena = {0};
  const char *file = map_get_name(&book->files, file_key(&arena, key, lab));
  arena_free(&arena);
  return file;
}
