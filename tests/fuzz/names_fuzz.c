// The input is the names in a download, one a line. After a form feed comes a roster.
#include "tool/grade/names.h"

#include "fuzz.h"
#include "tool/grade/csv.h"
#include "tool/grade/roster.h"
#include "tool/grade/unicode.h"

enum { MOST_STUDENTS = 8 };

static void check_file_name(Arena *arena, const char *name) {
  uint64_t version;
  const char *plain = name_without_version(arena, name, &version);
  assert(strlen(plain) <= strlen(name));
  assert(name_matches(name, name, &version) && version == 0);
  name_matches(name, "tiled_matmul.cu", &version);
  assert(name_archive_suffix(name) <= strlen(name));
  name_is_litter(name);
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

// Nobody is lost, and nobody is listed twice.
static void check_match(Arena *arena, const Roster *roster, const Class *class) {
  Entry *entries;
  size_t count = roster_match(arena, roster, class, &entries), students = 0, people = 0;
  for (const Entry *entry = entries; entry < entries + count; entry++) {
    students += entry->student != NULL;
    people += entry->person != NULL;
    if (entry->person) check_row(arena, &entry->person->cells);
  }
  assert(students == class->count && people == roster->count);
}

void fuzz(Arena *arena, Input input) {
  Class class = class_of(arena, fuzz_take_part(arena, &input).bytes);
  if (!input.length) return;
  fuzz_write("roster.csv", input);
  Roster roster;
  Diag diag = {0};
  if (roster_read(arena, "roster.csv", &roster, &diag))
    check_match(arena, &roster, &class);
  else
    assert(strstr(diag.message, "roster.csv"));
}
