// The input is the names in a download, one a line. After a form feed comes a roster, which is
// also a list of groups, and after another the overrides.
#include "tool/grade/names.h"

#include "fuzz.h"
#include "tool/grade/csv.h"
#include "tool/grade/late.h"
#include "tool/grade/overrides.h"
#include "tool/grade/unicode.h"
#include "tool/grade/when.h"

enum { MOST_STUDENTS = 8 };

static void check_file_name(Arena *arena, const char *name) {
  uint64_t version;
  const char *plain = name_without_version(arena, name, &version);
  assert(strlen(plain) <= strlen(name));
  assert(name_matches(name, name, &version) && version == 0);
  name_matches(name, "tiled_matmul.cu", &version);
  assert(name_archive_suffix(name) <= strlen(name));
  name_is_litter(name);
  int64_t seconds;
  Diag diag;
  when_parse_date(name, &seconds);
  assert(!when_parse_span(name, &seconds) || seconds >= 0);
  late_check_policy((LatePolicy){name, name}, &diag);
  bool climbs = strstr(arena_format(arena, "/%s/", name), "/../");
  assert(name_escapes(name) || !(climbs || *name == '/'));
}

static Student *student_of(Arena *arena, const char *name, bool is_folder) {
  SubmissionName parsed = name_parse(arena, name, is_folder);
  assert(!strncmp(name, parsed.student, strlen(parsed.student)) ||
         parsed.platform == PLATFORM_ANONYMOUS);
  assert(strstr(name, parsed.id) && strstr(name, parsed.original));
  check_file_name(arena, parsed.original);
  Student *student = ARENA_NEW(arena, Student, 1);
  *student = (Student){.name = unicode_name(arena, parsed.student, "CP437"),
                       .id = parsed.id,
                       .key = name,
                       .platform = parsed.platform};
  assert(fuzz_is_utf8(student->name) && !strpbrk(student->name, "\r\n\033"));
  return student;
}

// A name that ends in a slash is a folder's.
static Class class_of(Arena *arena, const char *names) {
  Class class = {.students = ARENA_NEW(arena, Student *, MOST_STUDENTS + 1)};
  while (*names && class.count < MOST_STUDENTS) {
    size_t length = strcspn(names, "\n");
    bool is_folder = length && names[length - 1] == '/';
    const char *name = arena_string(arena, names, length - is_folder);
    check_file_name(arena, name);
    class.students[class.count++] = student_of(arena, name, is_folder);
    names += length + (names[length] != '\0');
  }
  return class;
}

// In the gradebook a person is one row, of as many cells as in the roster.
static void check_row(Arena *arena, const Strings *cells) {
  Text row = {0};
  csv_write_row(&row, cells);
  const char *next = text_string(&row);
  assert(fuzz_is_utf8(next));
  Strings again;
  assert(csv_read_row(arena, &next, ',', &again) && !*next && again.count == cells->count);
  for (size_t i = 0; i < again.count; i++) assert(!strspn(again.items[i], "=+@"));
  text_free(&row);
}

// Nobody is lost, no person is listed twice, and only a group shares a submission.
static void check_match(Arena *arena, const Roster *roster, const Class *class,
                        const Entry *entries, size_t count) {
  size_t people = 0;
  for (const Entry *entry = entries; entry < entries + count; entry++) {
    people += entry->person != NULL;
    if (entry->person) check_row(arena, &entry->person->cells);
  }
  assert(people == roster->count);
  for (Student **student = class->students; *student; student++) {
    size_t rows = 0, owners = 0;
    for (const Entry *entry = entries; entry < entries + count; entry++) {
      rows += entry->student == *student;
      owners += entry->student == *student && !entry->is_member;
    }
    assert(rows && owners <= 1);
  }
}

static void check_overrides(Arena *arena, Input input, Entry *entries, size_t count) {
  fuzz_write("overrides.csv", input);
  json_t *labs = json_pack("[{ss}{ss}]", "name", "saxpy", "name", "scan");
  Overrides overrides;
  Strings warnings = {0};
  Diag diag = {0};
  if (overrides_read(arena, "overrides.csv", labs, &overrides, &diag))
    count = overrides_apply(arena, &overrides, &entries, count, &warnings);
  else
    assert(strstr(diag.message, "overrides.csv"));
  match_sort(entries, count);
  for (const Entry *entry = entries; entry < entries + count; entry++) {
    Mark mark;
    const char *points = override_of(entry, "", OVERRIDE_POINTS);
    assert(!points || (mark_parse(points, 10, &mark) && mark.points >= 0));
    if (entry->student)
      assert(late_assess(arena, (LatePolicy){"2027-01-04", "10%/day"}, entry, 10).cost >= 0);
  }
  overrides_free(&overrides);
  json_decref(labs);
}

void fuzz(Arena *arena, Input input) {
  Class class = class_of(arena, fuzz_take_part(arena, &input).bytes);
  if (!input.length) return;
  fuzz_write("roster.csv", fuzz_take_part(arena, &input));
  Roster roster, groups;
  Strings warnings = {0};
  Diag diag = {0};
  if (!roster_read(arena, &(CsvFile){.path = "roster.csv"}, NULL, &roster, &diag)) {
    assert(strstr(diag.message, "roster.csv"));
    return;
  }
  if (roster.has_groups &&
      roster_read(arena, &(CsvFile){.path = "roster.csv"}, "HW", &groups, &diag))
    roster_add_groups(arena, &roster, &groups, &warnings, &diag);
  Entry *entries;
  size_t count = match_rows(arena, &roster, class.students, roster.has_groups, &entries);
  check_match(arena, &roster, &class, entries, count);
  check_overrides(arena, input, entries, count);
}
