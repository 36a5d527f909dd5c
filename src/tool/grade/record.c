#include "tool/grade/record.h"

#include <stdarg.h>

#include "tool/grade/outputs.h"
#include "tool/grade/points.h"
#include "tool/grade/result.h"
#include "tool/grade/when.h"

typedef struct {
  Arena *arena;
  const Gradebook *book;
  const Entry *entry;
  Grade *grade;
  Mark total;
} Reckoning;

typedef enum { STUDENT, INSTRUCTOR } Audience;

__attribute__((format(printf, 3, 4))) static void tell(Reckoning *reckoning, Audience reader,
                                                       const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = arena_vformat(reckoning->arena, format, arguments);
  va_end(arguments);
  if (reader == INSTRUCTOR)
    strings_add(reckoning->arena, &reckoning->grade->doubts, text);
  else
    json_array_append_new(json_object_get(reckoning->grade->record, "remarks"), json_text(text));
}

json_t *record_sum(const json_t *record) {
  double total = 0;
  size_t index = 0;
  const json_t *result = NULL;
  json_array_foreach(json_object_get(record, "labs"), index, result) {
    if (!json_is_number(json_object_get(result, "points"))) return json_null();
    total += json_number_at(result, "points");
  }
  return json_real(points_round(total));
}

static bool has_lab_points(const Entry *entry) {
  const Override *line = entry->overrides;
  while (line && !(*line->fields[OVERRIDE_POINTS] && *line->fields[OVERRIDE_LAB]))
    line = line->earlier;
  return line != NULL;
}

bool record_is_the_rosters(const Entry *entry) {
  return !entry->student && entry->person && *entry->person->held &&
         !points_cells_agree(entry->person->held, "0") && !has_lab_points(entry) &&
         !override_of(entry, "", OVERRIDE_POINTS);
}

// Overrides

static Mark read_mark(Reckoning *reckoning, const char *what, const char *text, double possible) {
  Mark mark;
  mark_parse(text, possible, &mark);
  if (mark.kind == MARK_EXCUSED) tell(reckoning, STUDENT, "%s: excused", what);
  if (mark.kind == MARK_NONE) tell(reckoning, STUDENT, "%s: the grade is withheld", what);
  if (mark.kind != MARK_POINTS) return mark;
  const char *points = points_text(reckoning->arena, mark.points);
  tell(reckoning, STUDENT, "%s: set to %s by hand", what, points);
  if (mark.points > possible)
    tell(reckoning, INSTRUCTOR, "%s: %s is more than the %s possible", what, points,
         points_text(reckoning->arena, possible));
  return mark;
}

static Mark settle_lab(Reckoning *reckoning, json_t *result, double possible) {
  const char *name = json_text_at(result, "name"),
             *given = override_of(reckoning->entry, name, OVERRIDE_POINTS),
             *comment = override_of(reckoning->entry, name, OVERRIDE_COMMENT);
  Mark mark = {result_is_graded(result) ? MARK_POINTS : MARK_NONE,
               json_number_at(result, "points")};
  reckoning->grade->judged += result_earned(result);
  if (!given && result_was_edited(result)) {
    given = points_text(reckoning->arena, mark.points);
    tell(reckoning, INSTRUCTOR, "%s: the points were edited in results/, and stand", name);
  }
  if (given) {
    mark = read_mark(reckoning, name, given, possible);
    bool has_points = mark.kind == MARK_POINTS;
    json_object_update_new(
        result, json_pack("{so sb sb sb}", "points",
                          has_points ? json_real(points_round(mark.points)) : json_null(), "graded",
                          has_points, "excused", mark.kind == MARK_EXCUSED, "by_hand", true));
  }
  if (comment) tell(reckoning, STUDENT, "%s: %s", name, comment);
  return mark;
}

// The other labs stand for those that are excused.
static void add_up_labs(Reckoning *reckoning) {
  const Gradebook *book = reckoning->book;
  Mark *total = &reckoning->total;
  double counted = 0;
  size_t index = 0, excused = 0;
  json_t *result = NULL, *results = json_object_get(reckoning->grade->record, "labs");
  json_array_foreach(results, index, result) {
    double possible = json_number_at(json_array_get(book->labs, index), "possible");
    Mark mark = settle_lab(reckoning, result, possible);
    if (mark.kind == MARK_NONE) total->kind = MARK_NONE;
    excused += mark.kind == MARK_EXCUSED;
    if (mark.kind != MARK_POINTS) continue;
    total->points += mark.points;
    counted += possible;
  }
  if (excused == json_array_size(results)) total->kind = MARK_EXCUSED;
  if (excused && counted > 0) total->points *= book->possible / counted;
}

static void charge_lateness(Reckoning *reckoning, bool is_charged) {
  const Gradebook *book = reckoning->book;
  json_t *record = reckoning->grade->record;
  Lateness lateness =
      late_assess(reckoning->arena, book->settings.late, reckoning->entry, book->possible);
  json_object_set_new(record, "late", json_boolean(lateness.is_late));
  if (lateness.doubt && is_charged) tell(reckoning, INSTRUCTOR, "%s", lateness.doubt);
  if (lateness.cost == 0 || !is_charged || reckoning->total.kind != MARK_POINTS) return;
  double cost = points_round(fmin(lateness.cost, reckoning->total.points));
  reckoning->total.points = fmax(0, reckoning->total.points - cost);
  json_object_set_new(record, "penalty", json_real(cost));
  tell(reckoning, STUDENT, "%s%slate: %s off the total",
       when_span_text(reckoning->arena, lateness.seconds), lateness.seconds ? " " : "",
       points_text(reckoning->arena, cost));
}

// The roster

static const char *mark_cell(Arena *arena, Mark mark, double scale) {
  if (mark.kind == MARK_POINTS) return points_text(arena, mark.points * scale);
  return mark.kind == MARK_EXCUSED ? "EX" : "";
}

bool record_has_seen(const json_t *row, const char *grade) {
  size_t index = 0;
  const json_t *seen = NULL;
  json_array_foreach(json_object_get(row, "seen"), index, seen) {
    if (*grade && json_is_string(seen) && points_cells_agree(json_string_value(seen), grade))
      return true;
  }
  return false;
}

// A grade that was changed on the platform is an edit too. It stands while ours is as it was.
static bool yields_to_roster(Reckoning *reckoning, const char *held) {
  const Grade *grade = reckoning->grade;
  if (!*held || points_cells_agree(held, grade->import)) return false;
  if (reckoning->total.kind == MARK_NONE) return true;
  if (record_has_seen(grade->before, held)) return false;
  if (!strcmp(held, "EX") && !override_of(reckoning->entry, "", OVERRIDE_POINTS)) return true;
  bool is_unchanged =
      json_object_get(grade->before, "seen") && json_string_is(grade->before, "own", grade->own);
  if (is_unchanged)
    tell(reckoning, INSTRUCTOR, "the roster's grade was changed from %s to %s, which stands",
         grade->import, held);
  else if (*grade->import)
    tell(reckoning, INSTRUCTOR, "%s replaces the roster's grade of %s", grade->import, held);
  return is_unchanged;
}

static void consult_roster(Reckoning *reckoning) {
  const Gradebook *book = reckoning->book;
  Grade *grade = reckoning->grade;
  const char *held = reckoning->entry->person->held;
  double maximum = roster_maximum(book->roster),
         scale = maximum > 0 && book->possible > 0 ? maximum / book->possible : 1;
  grade->import = mark_cell(reckoning->arena, reckoning->total, scale);
  // Only Canvas has a way to say so.
  if (reckoning->total.kind == MARK_EXCUSED && book->roster->kind != ROSTER_CANVAS) {
    grade->import = "";
    tell(reckoning, INSTRUCTOR, "excused, which no import can say: exclude the grade by hand");
  }
  if (book->roster->has_scale) grade->import = held;
  grade->is_held = record_is_the_rosters(reckoning->entry) || yields_to_roster(reckoning, held);
  if (!grade->is_held) return;
  grade->import = held;
  json_object_set_new(grade->record, "held", json_text(held));
  if (!mark_parse(held, maximum, &reckoning->total)) reckoning->total.kind = MARK_NONE;
  reckoning->total.points /= scale;
  tell(reckoning, STUDENT, "the gradebook's grade of %s stands", held);
}

// Neither a lower grade nor new work under an old override passes in silence.
static void compare_with_before(Reckoning *reckoning, bool is_by_hand) {
  Arena *arena = reckoning->arena;
  Grade *grade = reckoning->grade;
  const char *before = json_text_at(grade->before, "own"),
             *judged = json_string_at(grade->before, "judged"),
             *now = points_text(arena, grade->judged);
  double points = 0;
  if (is_by_hand && judged && strcmp(judged, now) != 0)
    strings_add(
        arena, &grade->news,
        arena_format(arena, "the work earns %s where it earned %s, but overrides.csv still decides",
                     now, judged));
  if (!is_by_hand && points_parse(before, strlen(before), &points) &&
      reckoning->total.kind == MARK_POINTS && points_round(reckoning->total.points) < points)
    strings_add(arena, &grade->news,
                arena_format(arena, "the total falls from %s to %s", before, grade->own));
}

void record_settle(Arena *arena, const Gradebook *book, const Entry *entry, Grade *grade) {
  Reckoning reckoning = {arena, book, entry, grade, {MARK_POINTS, 0}};
  const char *given = override_of(entry, "", OVERRIDE_POINTS),
             *comment = override_of(entry, "", OVERRIDE_COMMENT);
  grade->before = ledger_row(&book->ledger, entry);
  add_up_labs(&reckoning);
  if (entry->student) charge_lateness(&reckoning, !given);
  if (given) reckoning.total = read_mark(&reckoning, "total", given, book->possible);
  if (given && has_lab_points(entry))
    tell(&reckoning, INSTRUCTOR, "the total in overrides.csv outweighs the labs' points there");
  if (comment) tell(&reckoning, STUDENT, "%s", comment);
  grade->own = mark_cell(arena, reckoning.total, 1);
  grade->import = "";
  compare_with_before(&reckoning, given || has_lab_points(entry));
  if (entry->person && book->roster->assignment) consult_roster(&reckoning);
  grade->is_sum = !given && !grade->is_held && !json_object_get(grade->record, "penalty");
  if (reckoning.total.kind == MARK_POINTS)
    json_object_set_new(grade->record, "total", json_real(points_round(reckoning.total.points)));
  if (reckoning.total.kind == MARK_EXCUSED)
    json_object_set_new(grade->record, "excused", json_true());
}

// The ledger

static json_t *copy_of(const json_t *array) {
  return json_is_array(array) ? json_deep_copy(array) : json_array();
}

static void see(json_t *row, const char *grade) {
  if (*grade && !record_has_seen(row, grade))
    json_array_append_new(json_object_get(row, "seen"), json_text(grade));
}

json_t *record_remember(Arena *arena, const Entry *entry, const Grade *grade, json_t *cells) {
  enum { KEPT_VERSIONS = 4 };
  json_t *versions = copy_of(json_object_get(grade->before, "versions"));
  if (!json_equal(json_last(versions), cells)) json_array_append(versions, cells);
  if (json_array_size(versions) > KEPT_VERSIONS) json_array_remove(versions, 0);
  json_decref(cells);
  const Person *person = entry->person;
  json_t *row =
      json_pack("{ss so so so so so so}", "judged", points_text(arena, grade->judged), "student",
                json_text(entry->name), "person", json_text(person ? person->name : ""), "mark",
                json_text(*entry->id || !person ? entry->id : person_mark(person)), "versions",
                versions, "own", json_text(grade->own), "import", json_text(grade->import));
  json_object_set_new(row, "handle", json_text(person ? person_mark(person) : ""));
  if (!*grade->import) return row;
  json_object_set_new(row, "seen", copy_of(json_object_get(grade->before, "seen")));
  if (grade->is_held) return row;
  see(row, grade->import);
  see(row, person->held);
  return row;
}
