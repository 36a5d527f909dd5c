#include "tool/grade/late.h"

#include "base/pattern.h"
#include "tool/grade/overrides.h"
#include "tool/grade/points.h"
#include "tool/grade/when.h"

// penalty = points "%"? ("/day" | "/hour")?
static bool parse_penalty(const char *text, double possible, double *points, int64_t *period) {
  size_t length = strcspn(text, "/");
  const char *unit = text + length;
  *period = !strcmp(unit, "/day") ? DAY_SECONDS : !strcmp(unit, "/hour") ? HOUR_SECONDS : 0;
  return (*period || !*unit) && points_parse_share(text, length, possible, points);
}

bool late_check_policy(LatePolicy policy, Diag *diag) {
  double points = 0;
  int64_t seconds = 0;
  if (policy.penalty && !parse_penalty(policy.penalty, 1, &points, &seconds))
    return diag_error(diag,
                      "--late-penalty takes points or a percentage, once or for each day or hour, "
                      "as 2, 25%% or 10%%/day, not '%s'",
                      policy.penalty);
  if (policy.due && !when_parse_date(policy.due, &seconds))
    return diag_error(diag, "--due takes a date and time, as '2027-01-04 23:59', or none, not '%s'",
                      policy.due);
  return true;
}

static bool is_waiver(const char *text) { return pattern_matches_any_case("yes true x", text); }

static bool is_denial(const char *text) { return pattern_matches_any_case("no false", text); }

bool late_is_extension(const char *text) {
  int64_t seconds = 0;
  return is_waiver(text) || is_denial(text) || when_parse_date(text, &seconds) ||
         when_parse_span(text, &seconds);
}

// status = state (" - " (span "late" | "Extension granted until:" date | other words))*
static void read_status(Arena *arena, const char *status, Lateness *lateness, int64_t *extended) {
  for (const char *next; (status = strstr(status, " - ")); status = next) {
    status += strlen(" - ");
    next = strstr(status, " - ");
    if (!next) next = status + strlen(status);
    const char *part = arena_string(arena, status, (size_t)(next - status));
    if (!strpbrk(part, "0123456789") || when_parse_date(part, extended)) continue;
    if (when_parse_span(part, &lateness->seconds))
      lateness->is_late = true;
    else
      lateness->doubt = arena_format(arena, "'%s' in the worksheet is not understood", part);
  }
}

static void set_seconds(Lateness *lateness, int64_t seconds) {
  lateness->is_late = seconds > 0;
  lateness->seconds = seconds > 0 ? seconds : 0;
}

// It is taken to be long enough where nothing says otherwise.
static void extend(Lateness *lateness, const char *extension, const int64_t *submitted) {
  int64_t value = 0;
  if (when_parse_date(extension, &value))
    set_seconds(lateness, submitted ? *submitted - value : 0);
  else if (when_parse_span(extension, &value))
    set_seconds(lateness, lateness->seconds - value);
  else if (is_waiver(extension))
    set_seconds(lateness, 0);
}

static void charge(Arena *arena, const char *penalty, double possible, Lateness *lateness) {
  int64_t period = 0;
  parse_penalty(penalty, possible, &lateness->cost, &period);
  if (!period || lateness->cost == 0) return;
  int64_t periods = (lateness->seconds + period - 1) / period;
  if (periods)
    lateness->cost *= (double)periods;
  else
    lateness->doubt =
        arena_format(arena,
                     "late, but the download does not say how late, so %s is "
                     "charged; for more, give --due, and `submitted` in overrides.csv",
                     when_span_text(arena, period));
}

const char *late_time_of(const Entry *entry) {
  const char *time = override_of(entry, "", OVERRIDE_SUBMITTED);
  return time ? time : entry->sender ? entry->sender->submitted : "";
}

bool late_has_extension(const Entry *entry) {
  Arena arena = {0};
  const char *extension = override_of(entry, "", OVERRIDE_EXTENSION);
  int64_t extended = 0;
  if (entry->person) read_status(&arena, entry->person->status, &(Lateness){0}, &extended);
  arena_free(&arena);
  return extension ? !is_denial(extension) : extended != 0;
}

// Why lateness may have been missed, or NULL.
static const char *find_gap(Arena *arena, LatePolicy policy, const Entry *entry, bool has_time) {
  const char *time = late_time_of(entry);
  if (!policy.due && override_of(entry, "", OVERRIDE_SUBMITTED))
    return "`submitted` in overrides.csv needs --due";
  if (policy.due && *time && !has_time)
    return arena_format(arena, "--due is not applied, as '%s' is no clear date", time);
  if (!policy.penalty || *time || entry->student->platform != PLATFORM_MOODLE) return NULL;
  if (entry->sender && person_has_submitted(entry->sender)) return NULL;
  return "lateness is not known without a grading worksheet that has this submission";
}

Lateness late_assess(Arena *arena, LatePolicy policy, const Entry *entry, double possible) {
  const char *extension = override_of(entry, "", OVERRIDE_EXTENSION);
  int64_t submitted = 0, due = 0, extended = 0;
  bool has_time = when_parse_date(late_time_of(entry), &submitted);
  Lateness lateness = {.is_late = entry->student->is_late,
                       .doubt = find_gap(arena, policy, entry, has_time)};
  if (entry->sender) read_status(arena, entry->sender->status, &lateness, &extended);
  if (policy.due && has_time && when_parse_date(policy.due, &due))
    set_seconds(&lateness, submitted - (extended > due ? extended : due));
  if (lateness.is_late && extension) extend(&lateness, extension, has_time ? &submitted : NULL);
  if (lateness.is_late && policy.penalty) charge(arena, policy.penalty, possible, &lateness);
  return lateness;
}
