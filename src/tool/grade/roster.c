#include "tool/grade/roster.h"

#include <strings.h>

#include "base/file.h"
#include "base/pattern.h"
#include "base/text.h"
#include "tool/grade/points.h"
#include "tool/grade/unicode.h"

enum {
  COLUMN_NAME = 1,
  COLUMN_FIRST_NAME,
  COLUMN_LAST_NAME,
  COLUMN_ID,
  COLUMN_CANVAS_ID,
  COLUMN_HANDLE,
  COLUMN_PARTICIPANT,
  COLUMN_SECTION, // the last that says who someone is
  COLUMN_GROUP,
  COLUMN_STATUS,
  COLUMN_SUBMITTED,
  COLUMN_GRADE,
  COLUMN_MAXIMUM,
  COLUMN_SCALE,
  COLUMN_COMMENT,
  COLUMN_KINDS
};

static const char *const headings[COLUMN_KINDS + 1] = {
    [COLUMN_NAME] = (" student name fullname studentname member vollstandigername nomcomplet"
                     " nombrecompleto "),
    [COLUMN_FIRST_NAME] = " firstname givenname vorname prenom nombre ",
    [COLUMN_LAST_NAME] = " lastname surname familyname nachname nom nomdefamille apellidos ",
    [COLUMN_ID] = " id ",
    [COLUMN_CANVAS_ID] = " canvasuserid ",
    [COLUMN_HANDLE] =
        (" sisuserid sisloginid idnumber studentid username login loginid userid email"
         " emailaddress emailadresse adressedecourriel direcciondecorreo "),
    [COLUMN_PARTICIPANT] = " identifier identifiant identificador ",
    [COLUMN_SECTION] = " section ",
    [COLUMN_GROUP] = " group groupname team gruppe groupe grupo ",
    [COLUMN_STATUS] = " status statut estado estatus ",
    [COLUMN_SUBMITTED] = (" submitted submittedat lastmodifiedsubmission zuletztgeandertabgabe"
                          " dernieremodificationtravailremis ultimamodificacionentrega"
                          " ultimamodificacionenvio "),
    [COLUMN_GRADE] = " grade bewertung note calificacion ",
    [COLUMN_MAXIMUM] =
        " maximumgrade bestwertung maximalebewertung notemaximale calificacionmaxima ",
    [COLUMN_SCALE] = " scale skala bareme escala ",
    [COLUMN_COMMENT] = (" feedbackcomments feedbackalskommentar feedbackparcommentaires"
                        " commentairesdefeedback comentariosderetroalimentacion ")};

static bool has(const Table *table, int kind) { return table_column(table, kind) != SIZE_MAX; }

// The kind of export

// Moodle begins every row with its language's word for a participant, and a number.
static bool lists_participants(const Table *table) {
  const char *first = table->count ? table->rows[0].cells.items[0] : "";
  size_t word = strcspn(first, "0123456789"), count = 0;
  for (const TableRow *row = table->rows; row < table->rows + table->count; row++) {
    const char *cell = row->cells.items[0];
    count += !strncmp(cell, first, word) && cell[word] &&
             !cell[word + strspn(cell + word, "0123456789")];
  }
  return word > 2 && 2 * count > table->count;
}

// In any language, a worksheet goes on with a status, a grade, and one maximum for everyone.
static bool has_column_of_maxima(const Table *table) {
  enum { FIRST_POSSIBLE = 3 };
  for (size_t i = FIRST_POSSIBLE; i < table->headings.count; i++) {
    const char *first = row_cell(table->rows, i);
    double value = 0;
    bool is_same = strpbrk(first, ".,") && points_parse(first, strlen(first), &value);
    for (size_t row = 1; is_same && row < table->count; row++)
      is_same = !strcmp(row_cell(&table->rows[row], i), first);
    if (is_same) return true;
  }
  return false;
}

static bool settle_kind(Arena *arena, Table *table, RosterKind *kind, Diag *diag) {
  bool is_numbered = lists_participants(table),
       has_grades = has(table, COLUMN_GRADE) && has(table, COLUMN_STATUS);
  // In German, the participant's column is called ID.
  if (is_numbered && has_grades && table->kinds[0] == COLUMN_ID)
    table->kinds[0] = COLUMN_PARTICIPANT;
  bool is_worksheet = has(table, COLUMN_PARTICIPANT) && has(table, COLUMN_GRADE);
  if (is_numbered && (!is_worksheet || !has(table, COLUMN_MAXIMUM)) && has_column_of_maxima(table))
    return diag_error(diag,
                      "%s is a Moodle grading worksheet in a language that warplab does not read. "
                      "Switch Moodle to English, German, French or Spanish, both to download and "
                      "to upload it. Its columns are %s",
                      table->path, strings_join(arena, &table->headings, ", "));
  bool names_people = false;
  for (int column = COLUMN_NAME; column < COLUMN_SECTION; column++)
    names_people |= has(table, column);
  if (!names_people)
    return diag_error(diag,
                      "%s has no column that names the students: expected Student, Full name, "
                      "First name and Last name, Username or Email address",
                      table->path);
  // Another system's ID is not Canvas's.
  bool is_canvas = has(table, COLUMN_CANVAS_ID) ||
                   (has(table, COLUMN_ID) &&
                    (!strcmp(table->headings.items[0], "Student") || has(table, COLUMN_SECTION)));
  *kind = is_worksheet ? ROSTER_WORKSHEET : is_canvas ? ROSTER_CANVAS : ROSTER_LIST;
  return true;
}

// A worksheet is imported whole. The other exports go on with earlier grades, which an import must
// leave alone.
static size_t count_kept_columns(const Table *table, RosterKind kind) {
  if (kind == ROSTER_WORKSHEET) return table->headings.count;
  if (kind == ROSTER_CANVAS && has(table, COLUMN_SECTION))
    return table_column(table, COLUMN_SECTION) + 1;
  size_t count = table->headings.count;
  while (!table->kinds[count - 1] || table->kinds[count - 1] > COLUMN_SECTION) count--;
  return count;
}

// The assignment

// Canvas writes "HW 3 (5512)", and Moodle's gradebook "Assignment: HW 3 (Real)".
static bool is_assignment(const Table *table, const Roster *roster, size_t column) {
  const char *heading = table->headings.items[column], *open = strrchr(heading, '(');
  if (table->kinds[column] == COLUMN_GRADE) return !strcasecmp(heading, "grade") || roster->kind;
  if (!open) return false;
  if (roster->kind == ROSTER_CANVAS)
    return open[1] != ')' && !strcmp(open + 1 + strspn(open + 1, "0123456789"), ")");
  return !strcasecmp(open, "(Real)") && !strcasestr(heading, " total (");
}

static bool is_called(Arena *arena, const char *heading, const char *wanted) {
  const char *open = strrchr(heading, '('), *colon = strchr(heading, ':');
  const char *title = open ? arena_string(arena, heading, (size_t)(open - heading)) : heading;
  const char *const names[] = {heading, title, open ? open : "",
                               colon && colon < open ? title + (colon - heading) : ""};
  wanted = unicode_fold(arena, wanted, true);
  for (size_t i = 0; *wanted && i < sizeof names / sizeof *names; i++)
    if (!strcmp(unicode_fold(arena, names[i], true), wanted)) return true;
  return false;
}

// Its column, or SIZE_MAX.
static size_t find_assignment(Arena *arena, const Table *table, const char *wanted,
                              Roster *roster) {
  size_t found = SIZE_MAX, matches = 0;
  for (size_t i = 0; i < table->headings.count; i++) {
    if (!is_assignment(table, roster, i)) continue;
    strings_add(arena, &roster->assignments, table->headings.items[i]);
    if (wanted && !is_called(arena, table->headings.items[i], wanted)) continue;
    found = i;
    matches++;
  }
  if (matches != 1) return SIZE_MAX;
  roster->assignment = table->headings.items[found];
  return found;
}

// People

static void set_names(Arena *arena, Person *person, const char *first, const char *last) {
  person->first_last = arena_format(arena, "%s %s", first, last);
  person->last_first = arena_format(arena, "%s %s", last, first);
}

static void read_name(Arena *arena, const Table *table, const TableRow *row, Person *person) {
  const char *name = table_cell(table, row, COLUMN_NAME);
  const char *first = table_cell(table, row, COLUMN_FIRST_NAME);
  const char *last = table_cell(table, row, COLUMN_LAST_NAME);
  if (!*last && *first) last = name; // as beside "Vorname"
  if (!*first != !*last) name = *first ? first : last;
  const char *comma = strchr(name, ','), *space = strrchr(name, ' ');
  person->first_last = person->last_first = name;
  if (*first && *last)
    set_names(arena, person, first, last);
  else if (comma)
    set_names(arena, person, comma + 1 + strspn(comma + 1, " "),
              arena_string(arena, name, (size_t)(comma - name)));
  else if (space)
    set_names(arena, person, arena_string(arena, name, (size_t)(space - name)), space + 1);
  person->name = *first && *last ? person->first_last : name;
}

// A script that has rewritten the export may have made 815 into 815.0.
static const char *whole_id(Arena *arena, const char *cell) {
  return arena_string(arena, cell, strlen(cell) - (strcmp(path_extension(cell), ".0") ? 0 : 2));
}

// Moodle's empty cell is a dash.
static const char *filled(const char *cell) { return strcmp(cell, "-") ? cell : ""; }

static Person read_person(Arena *arena, const Table *table, const Roster *roster,
                          const TableRow *row) {
  Person person = {
      .id = "",
      .group = filled(table_cell(table, row, COLUMN_GROUP)),
      .status = roster->kind == ROSTER_WORKSHEET ? table_cell(table, row, COLUMN_STATUS) : "",
      .submitted = filled(table_cell(table, row, COLUMN_SUBMITTED)),
      .line = row->line};
  const char *participant = table_cell(table, row, COLUMN_PARTICIPANT); // "Participant 4711"
  if (roster->kind == ROSTER_WORKSHEET)
    person.id = participant + strcspn(participant, "0123456789");
  if (roster->kind == ROSTER_CANVAS)
    person.id = table_cell(table, row, has(table, COLUMN_CANVAS_ID) ? COLUMN_CANVAS_ID : COLUMN_ID);
  person.id = whole_id(arena, person.id);
  read_name(arena, table, row, &person);
  for (size_t i = 0; i < roster->columns.count; i++) {
    const char *cell = row->cells.items[i];
    strings_add(arena, &person.cells, cell);
    if (!*cell || table->kinds[i] < COLUMN_ID || table->kinds[i] > COLUMN_PARTICIPANT) continue;
    STRINGS_ADD(arena, &person.handles, whole_id(arena, cell),
                arena_string(arena, cell, strcspn(cell, "@")));
  }
  if (!*person.name && person.handles.count) person.name = person.handles.items[0];
  person.name = unicode_name(arena, person.name, "CP1252");
  return person;
}

// Canvas has rows of settings under its header, and a spreadsheet may add a sum.
static bool is_somebody(Arena *arena, const Person *person) {
  const char *word = unicode_fold(arena, person->name, false);
  if (!*word && person->handles.count) word = unicode_fold(arena, person->handles.items[0], false);
  return *word && (*person->id || !table_is_sum(arena, word));
}

bool roster_read(Arena *arena, CsvFile *file, const char *assignment, Roster *roster, Diag *diag) {
  Table table;
  *roster = (Roster){.maximum = "", .grade_column = SIZE_MAX, .comment_column = SIZE_MAX};
  if (!table_read(arena, file, headings, &table, diag) ||
      !settle_kind(arena, &table, &roster->kind, diag))
    return false;
  bool is_worksheet = roster->kind == ROSTER_WORKSHEET;
  roster->columns = table.headings;
  roster->columns.count = count_kept_columns(&table, roster->kind);
  roster->has_groups = has(&table, COLUMN_GROUP);
  roster->has_scale = is_worksheet && has(&table, COLUMN_SCALE);
  size_t grades = find_assignment(arena, &table, is_worksheet ? NULL : assignment, roster);
  if (grades < roster->columns.count) roster->grade_column = grades;
  if (is_worksheet) roster->comment_column = table_column(&table, COLUMN_COMMENT);
  roster->people = ARENA_NEW(arena, Person, table.count + 1);
  for (const TableRow *row = table.rows; row < table.rows + table.count; row++) {
    Person person = read_person(arena, &table, roster, row);
    person.held = filled(row_cell(row, grades));
    if (!strcmp(unicode_fold(arena, person.name, false), "pointspossible"))
      roster->maximum = person.held;
    if (!is_somebody(arena, &person)) continue;
    roster->people[roster->count++] = person;
    if (is_worksheet && !*roster->maximum)
      roster->maximum = table_cell(&table, row, COLUMN_MAXIMUM);
  }
  double maximum = 0;
  if (*roster->maximum && !points_parse(roster->maximum, strlen(roster->maximum), &maximum))
    return diag_error(diag, "%s: the assignment's maximum grade, '%s', is no number", file->path,
                      roster->maximum);
  return roster->count || diag_error(diag, "%s lists nobody", file->path);
}

double roster_maximum(const Roster *roster) {
  double maximum = 0;
  return points_parse(roster->maximum, strlen(roster->maximum), &maximum) ? maximum : 0;
}

void person_list(Directory *directory, void *item, const Person *person) {
  directory_add_name(directory, item, person->name);
  directory_add_name(directory, item, person->first_last);
  directory_add_alias(directory, item, person->last_first);
  directory_add_id(directory, item, person->id);
  for (size_t i = 0; i < person->handles.count; i++)
    directory_add_id(directory, item, person->handles.items[i]);
}

bool person_has_submitted(const Person *person) {
  return pattern_matches_any_case("submitted* zur?bewertung?abgegeben* remis* enviado*",
                                  person->status);
}

const char *person_mark(const Person *person) {
  return *person->id ? person->id : person->handles.count ? person->handles.items[0] : "";
}

// The list may have ids of a kind that the roster lacks, so only Canvas's own must agree.
static Person *find_member(const Directory *directory, const Roster *roster, const Roster *list,
                           const Person *member) {
  Person *person = NULL;
  for (size_t i = 0; !person && i < member->handles.count; i++)
    person = directory_find(directory, member->first_last, member->handles.items[i], NULL);
  if (!person && !(*member->id && roster->kind == list->kind))
    person = directory_find(directory, member->first_last, "", NULL);
  return person;
}

bool roster_add_groups(Arena *arena, Roster *roster, const Roster *list, Strings *warnings,
                       Diag *diag) {
  Directory directory = {0};
  for (Person *person = roster->people; person < roster->people + roster->count; person++)
    person_list(&directory, person, person);
  bool *is_listed = ARENA_NEW(arena, bool, roster->count);
  bool is_right = true;
  for (const Person *member = list->people; is_right && member < list->people + list->count;
       member++) {
    if (!*member->group) continue;
    Person *person = find_member(&directory, roster, list, member);
    if (!person)
      strings_add(arena, warnings,
                  arena_format(arena,
                               "the list of groups, line %zu: %s is not one person of the "
                               "roster, and is in no group",
                               member->line, member->name));
    else if (is_listed[person - roster->people] && strcmp(person->group, member->group) != 0)
      is_right = diag_error(diag, "the list of groups, line %zu: %s is in both %s and %s",
                            member->line, member->name, person->group, member->group);
    else
      person->group = member->group;
    if (person) is_listed[person - roster->people] = true;
  }
  roster->has_groups = true;
  directory_free(&directory);
  return is_right;
}
