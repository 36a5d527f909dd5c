#include "tool/grade/roster.h"

#include "base/file.h"
#include "base/pattern.h"
#include "base/vec.h"
#include "tool/grade/csv.h"
#include "tool/grade/unicode.h"

typedef enum {
  COLUMN_OTHER,
  COLUMN_NAME,
  COLUMN_FIRST_NAME,
  COLUMN_LAST_NAME,
  COLUMN_ID,
  COLUMN_HANDLE,
  COLUMN_PARTICIPANT,
  COLUMN_SECTION,
  COLUMN_GRADE,
  COLUMN_MAXIMUM,
  COLUMN_KINDS
} Column;

// Folded, and each between spaces.
static const char *const headings[COLUMN_KINDS] = {
    [COLUMN_NAME] = " student name fullname studentname ",
    [COLUMN_FIRST_NAME] = " firstname givenname vorname prenom nombre ",
    [COLUMN_LAST_NAME] = " lastname surname familyname nachname nom nomdefamille apellidos ",
    [COLUMN_ID] = " id ",
    [COLUMN_HANDLE] = (" sisuserid sisloginid idnumber studentid username login email emailaddress"
                       " emailadresse adressedecourriel direcciondecorreo "),
    [COLUMN_PARTICIPANT] = " identifier ",
    [COLUMN_SECTION] = " section ",
    [COLUMN_GRADE] = " grade ",
    [COLUMN_MAXIMUM] = " maximumgrade "};

typedef struct {
  Strings cells;
  Column *kinds;
  size_t known; // how many of them say who someone is
  char separator;
  const char *rest; // the text after it
} Header;

static const char *decode(Arena *arena, const char *bytes, size_t length) {
  const char *encoding = "UTF-8";
  if (length >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !bytes[1])) encoding = "UTF-16LE";
  if (length >= 2 && (!memcmp(bytes, "\xfe\xff", 2) || !bytes[0])) encoding = "UTF-16BE";
  const char *text = unicode_from(arena, encoding, bytes, length);
  if (!text) text = unicode_from(arena, "CP1252", bytes, length);
  return text ? text + text_bom_length(text) : NULL;
}

static void classify(Arena *arena, Header *header) {
  header->kinds = ARENA_NEW(arena, Column, header->cells.count);
  for (size_t i = 0; i < header->cells.count; i++) {
    const char *word =
        arena_format(arena, " %s ", unicode_fold(arena, header->cells.items[i], false));
    for (Column kind = COLUMN_NAME; kind < COLUMN_KINDS; kind++)
      if (strstr(headings[kind], word)) header->kinds[i] = kind;
    header->known += header->kinds[i] && header->kinds[i] <= COLUMN_PARTICIPANT;
  }
}

// Of the first rows under each separator, the one with the most headings that are known.
static Header find_header(Arena *arena, const char *text) {
  enum { TITLE_ROWS = 10 };
  Header best = {0};
  for (const char *separator = ",;\t|"; *separator; separator++) {
    Header header = {.separator = *separator, .rest = text};
    for (int i = 0; i < TITLE_ROWS && csv_read_row(arena, &header.rest, *separator, &header.cells);
         i++) {
      header.known = 0;
      classify(arena, &header);
      if (header.known > best.known) best = header;
    }
  }
  return best;
}

static size_t find_column(const Header *header, Column kind) {
  for (size_t i = 0; i < header->cells.count; i++)
    if (header->kinds[i] == kind) return i;
  return SIZE_MAX;
}

static const char *cell_of(const Header *header, const Strings *cells, Column kind) {
  size_t index = find_column(header, kind);
  return index < cells->count ? cells->items[index] : "";
}

// A worksheet is imported whole. The other exports go on with earlier grades, which an import must
// leave alone.
static size_t count_kept_columns(const Header *header, RosterKind kind) {
  if (kind == ROSTER_WORKSHEET) return header->cells.count;
  if (kind == ROSTER_CANVAS && find_column(header, COLUMN_SECTION) != SIZE_MAX)
    return find_column(header, COLUMN_SECTION) + 1;
  size_t count = header->cells.count;
  while (!header->kinds[count - 1] || header->kinds[count - 1] > COLUMN_SECTION) count--;
  return count;
}

static void add_names(Arena *arena, Person *person, const char *first, const char *last) {
  STRINGS_ADD(arena, &person->names, arena_format(arena, "%s %s", first, last),
              arena_format(arena, "%s %s", last, first));
}

static void read_name(Arena *arena, const Header *header, const Strings *cells, Person *person) {
  const char *name = cell_of(header, cells, COLUMN_NAME);
  const char *first = cell_of(header, cells, COLUMN_FIRST_NAME);
  const char *last = cell_of(header, cells, COLUMN_LAST_NAME);
  const char *comma = strchr(name, ','), *space = strrchr(name, ' ');
  if (!*last && *first) last = name; // as beside "Vorname"
  if (*first && *last)
    add_names(arena, person, first, last);
  else if (*first || *last)
    strings_add(arena, &person->names, *first ? first : last);
  else if (comma)
    add_names(arena, person, comma + 1, arena_string(arena, name, (size_t)(comma - name)));
  else if (space)
    add_names(arena, person, arena_string(arena, name, (size_t)(space - name)), space + 1);
  else if (*name)
    strings_add(arena, &person->names, name);
  person->name = *first || *last ? person->names.items[0] : name;
}

// A script that has rewritten the export may have made 815 into 815.0.
static const char *whole_id(Arena *arena, const char *cell) {
  return arena_string(arena, cell, strlen(cell) - (strcmp(path_extension(cell), ".0") ? 0 : 2));
}

static Person read_person(Arena *arena, const Header *header, const Roster *roster,
                          const Strings *cells) {
  Person person = {.id = roster->kind == ROSTER_CANVAS ? cell_of(header, cells, COLUMN_ID) : ""};
  const char *participant = cell_of(header, cells, COLUMN_PARTICIPANT); // "Participant 4711"
  if (roster->kind == ROSTER_WORKSHEET)
    person.id = participant + strcspn(participant, "0123456789");
  person.id = whole_id(arena, person.id);
  read_name(arena, header, cells, &person);
  for (size_t i = 0; i < roster->columns.count; i++) {
    const char *cell = i < cells->count ? cells->items[i] : "";
    strings_add(arena, &person.cells, cell);
    if (!*cell || header->kinds[i] < COLUMN_ID || header->kinds[i] > COLUMN_PARTICIPANT) continue;
    STRINGS_ADD(arena, &person.handles, whole_id(arena, cell),
                arena_string(arena, cell, strcspn(cell, "@")));
  }
  if (!*person.name && person.handles.count) person.name = person.handles.items[0];
  person.name = unicode_name(arena, person.name, "CP1252");
  return person;
}

// Canvas has rows of settings under its header, and a spreadsheet may repeat the header, rule a
// line or add a sum.
static bool is_somebody(Arena *arena, const Header *header, const Strings *cells,
                        const Person *person) {
  bool is_header = cells->count == header->cells.count;
  for (size_t i = 0; is_header && i < cells->count; i++)
    is_header = !strcmp(cells->items[i], header->cells.items[i]);
  const char *word = unicode_fold(arena, person->name, false);
  if (!*word && person->handles.count) word = unicode_fold(arena, person->handles.items[0], false);
  return !is_header && *word && (*person->id || !pattern_matches("pointspossible total", word));
}

static RosterKind kind_of(const Header *header) {
  if (find_column(header, COLUMN_PARTICIPANT) != SIZE_MAX &&
      find_column(header, COLUMN_GRADE) != SIZE_MAX)
    return ROSTER_WORKSHEET;
  // Another system's ID is not Canvas's.
  bool is_canvas =
      !strcmp(header->cells.items[0], "Student") || find_column(header, COLUMN_SECTION) != SIZE_MAX;
  return is_canvas && find_column(header, COLUMN_ID) != SIZE_MAX ? ROSTER_CANVAS : ROSTER_LIST;
}

static size_t line_at(const char *text, const char *at) {
  size_t line = 1;
  for (; text < at; text++) line += *text == '\n';
  return line;
}

bool roster_read(Arena *arena, const char *path, Roster *roster, Diag *diag) {
  size_t length = 0;
  const char *bytes = file_read(arena, path, &length, diag);
  if (!bytes) return false;
  const char *text = strncmp(bytes, "PK\3\4", 4) ? decode(arena, bytes, length) : NULL;
  if (!text) return diag_error(diag, "%s is not text; export the gradebook as CSV", path);
  Header header = find_header(arena, text);
  if (!header.known)
    return diag_error(diag,
                      "%s has no column that names the students: expected Student, Full name, "
                      "First name and Last name, Username or Email address",
                      path);
  *roster = (Roster){.kind = kind_of(&header), .columns = header.cells, .maximum = ""};
  roster->columns.count = count_kept_columns(&header, roster->kind);
  roster->grade_column =
      roster->kind == ROSTER_WORKSHEET ? find_column(&header, COLUMN_GRADE) : SIZE_MAX;
  VEC(Person) people = {0};
  const char *next = header.rest;
  for (Strings cells; csv_read_row(arena, &next, header.separator, &cells);) {
    Person person = read_person(arena, &header, roster, &cells);
    if (!is_somebody(arena, &header, &cells, &person)) continue;
    VEC_PUSH(&people, person);
    if (roster->kind == ROSTER_WORKSHEET)
      roster->maximum = cell_of(&header, &cells, COLUMN_MAXIMUM);
  }
  roster->count = people.count;
  if (people.count) roster->people = arena_copy(arena, people.items, people.count * sizeof(Person));
  VEC_FREE(&people);
  if (*next) return diag_error(diag, "%s:%zu: a quote is never closed", path, line_at(text, next));
  return roster->count || diag_error(diag, "%s lists nobody", path);
}
