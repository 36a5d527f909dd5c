#include "tool/grade/when.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "base/alloc.h"
#include "base/pattern.h"
#include "base/text.h"
#include "tool/grade/points.h"
#include "tool/grade/unicode.h"

static const char DIGITS[] = "0123456789";

static bool is_letter(char c) { return isalpha((unsigned char)c) || (c & 0x80); }

// The word at `*next`, folded.
static const char *take_word(Arena *arena, const char **next) {
  const char *start = *next;
  while (is_letter(**next)) ++*next;
  return unicode_fold(arena, arena_string(arena, start, (size_t)(*next - start)), false);
}

static int take_number(const char **next) {
  size_t length = strspn(*next, DIGITS);
  long value = length > 4 ? -1 : strtol(*next, NULL, 10);
  *next += length;
  return (int)value;
}

// From 1; or 0.
static int month_of(const char *word) {
  static const char *const months[] = {"jan january januar janner janvier enero",
                                       "feb february februar fevrier febrero",
                                       "mar march marz mars marzo",
                                       "apr april avril abril",
                                       "may mai mayo",
                                       "jun june juni juin junio",
                                       "jul july juli juillet julio",
                                       "aug august aout agosto",
                                       "sep sept september septembre septiembre",
                                       "oct october oktober octobre octubre",
                                       "nov november novembre noviembre",
                                       "dec december dezember decembre diciembre"};
  for (size_t i = 0; i < COUNT_OF(months); i++)
    if (pattern_matches(months[i], word)) return (int)i + 1;
  return 0;
}

typedef struct {
  struct tm clock;
  int numbers[3], count, month; // of the day; `month` if it is a word
  bool has_clock, has_zone, is_dotted, is_wrong;
  int zone_seconds;
} DateParts;

// clock = hour ":" minute (":" second ("." digits)?)? (("+" | "-") hours ":"? minutes)?
static void take_clock(const char **next, int hour, DateParts *parts) {
  ++*next;
  parts->is_wrong |= parts->has_clock || strspn(*next, DIGITS) != 2;
  parts->has_clock = true;
  parts->clock = (struct tm){.tm_hour = hour, .tm_min = take_number(next)};
  // A due date counts to the minute, so 23:59:30 is in time for 23:59.
  if (**next == ':') *next += strspn(*next, ":.0123456789");
  const char *sign = *next + (**next == ' ');
  if ((*sign != '+' && *sign != '-') || !isdigit((unsigned char)sign[1])) return;
  *next = sign + 1;
  bool is_joined = strspn(*next, DIGITS) == 4;
  int zone = take_number(next), minutes = is_joined ? zone / 100 * 60 + zone % 100 : zone * 60;
  if (**next == ':') {
    ++*next;
    minutes += take_number(next);
  }
  parts->has_zone = true;
  parts->zone_seconds = (*sign == '-' ? -60 : 60) * minutes;
}

static void note_word(const char *word, DateParts *parts) {
  int *hour = &parts->clock.tm_hour;
  if (month_of(word)) parts->month = month_of(word);
  if (!parts->has_clock) return;
  parts->has_zone |= pattern_matches("z utc gmt", word);
  if (pattern_matches("am a pm p", word) && *hour <= 12) *hour = *hour % 12 + 12 * (*word == 'p');
}

static DateParts split_date(const char *next) {
  Arena arena = {0};
  DateParts parts = {.clock = {.tm_hour = 23, .tm_min = 59}};
  while (*next) {
    if (is_letter(*next)) {
      note_word(take_word(&arena, &next), &parts);
    } else if (!isdigit((unsigned char)*next)) {
      next++;
    } else {
      int number = take_number(&next);
      parts.is_dotted |= *next == '.';
      if (*next == ':')
        take_clock(&next, number, &parts);
      else if (parts.count < 3)
        parts.numbers[parts.count++] = number;
      else
        parts.is_wrong = true;
    }
  }
  arena_free(&arena);
  return parts;
}

static bool settle_day(const DateParts *parts, struct tm *date) {
  const int *n = parts->numbers;
  int last = parts->count - 1, month = parts->month;
  if (parts->count != (month ? 2 : 3)) return false;
  bool is_year_first = n[0] > 31;
  int year = n[is_year_first ? 0 : last], day = n[is_year_first ? last : 0];
  if (!month) month = n[1];
  if (!parts->month && !is_year_first && !parts->is_dotted && day <= 12 && day != month) {
    if (month <= 12) return false;
    day = n[1];
    month = n[0];
  }
  date->tm_year = year < 100 ? year + 100 : year - 1900;
  date->tm_mon = month - 1;
  date->tm_mday = day;
  return year >= 0;
}

bool when_parse_date(const char *text, int64_t *seconds) {
  DateParts parts = split_date(text);
  if (parts.is_wrong || !settle_day(&parts, &parts.clock)) return false;
  struct tm date = parts.clock;
  time_t moment = timegm(&date);
  if (date.tm_mday != parts.clock.tm_mday || date.tm_mon != parts.clock.tm_mon ||
      date.tm_hour != parts.clock.tm_hour)
    return false;
  moment -= parts.zone_seconds;
  *seconds = parts.has_zone && localtime_r(&moment, &date) ? timegm(&date) : moment;
  return true;
}

static int64_t unit_of(const char *word) {
  static const struct {
    const char *words;
    int seconds;
  } units[] = {{"year years jahr jahre an ans annee annees ano anos", 365 * DAY_SECONDS},
               {"week weeks", 7 * DAY_SECONDS},
               {"d day days tag tage tagen jour jours dia dias", DAY_SECONDS},
               {"h hour hours stunde stunden heure heures hora horas", HOUR_SECONDS},
               {"min mins minut*", 60},
               {"s sec secs second* sek sekunde* segundo*", 1}};
  for (size_t i = 0; i < COUNT_OF(units); i++)
    if (pattern_matches(units[i].words, word)) return units[i].seconds;
  return 0;
}

bool when_parse_span(const char *text, int64_t *seconds) {
  Arena arena = {0};
  double sum = 0;
  bool is_span = strpbrk(text, DIGITS) != NULL;
  while (is_span && (text = strpbrk(text, DIGITS))) {
    size_t length = strspn(text, "0123456789.,");
    double count = 0;
    is_span = points_parse(text, length, &count) && count < 1e6;
    text += length + strspn(text + length, " ");
    int64_t unit = unit_of(take_word(&arena, &text));
    is_span = is_span && unit;
    sum += count * (double)unit;
  }
  arena_free(&arena);
  *seconds = is_span ? (int64_t)fmin(sum, 1e15) : 0;
  return is_span;
}

const char *when_span_text(Arena *arena, int64_t seconds) {
  static const char *const names[] = {"day", "hour", "minute"};
  long long minutes = (seconds + 59) / 60;
  const long long counts[] = {minutes / 1440, minutes / 60 % 24, minutes % 60};
  Text text = {0};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (counts[i])
      text_format(&text, "%s%lld %s%s", text.length ? " " : "", counts[i], names[i],
                  counts[i] == 1 ? "" : "s");
  return text_move(arena, &text);
}
