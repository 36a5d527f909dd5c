// A date or a length of time comes in, as an instructor types it or as Moodle writes it in English,
// German, French or Spanish. Seconds go out.
#pragma once
#include "base/arena.h"
#include <stdbool.h>
#include <stdint.h>

enum { HOUR_SECONDS = 3600, DAY_SECONDS = 24 * HOUR_SECONDS };

// "2027-01-04 23:59" or "Monday, 4 January 2027, 11:59 PM". A day alone is its last minute. The
// result counts a wall clock's seconds. "1/4/2027" is refused, as it may be either of two days.
bool when_parse_date(const char *text, int64_t *seconds);
// "2 days 3 hours", among any other words.
bool when_parse_span(const char *text, int64_t *seconds);
const char *when_span_text(Arena *arena, int64_t seconds);
