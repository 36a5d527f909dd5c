#include "tool/runner/live.h"

#include <unistd.h>

#include "base/clock.h"
#include "channel/finding_text.h"
#include "channel/terminal.h"

static const double FIRST_LOOK_SECONDS = 2, LOOK_EVERY_SECONDS = 0.5;
enum { PAUSE_PER_LOOK = 20 }; // a large channel is read less often

LiveFindings live_begin(const char *channel, const char *const *sources) {
  return (LiveFindings){channel, sources, .due_seconds = clock_real_seconds() + FIRST_LOOK_SECONDS};
}

static void show_new(LiveFindings *live, const Report *report) {
  bool colour = terminal_wants_colour(stderr);
  Text text = {0};
  VEC_FOR_EACH (finding, &report->findings) {
    // A failed call is an error only if the program ends without having asked about it.
    if (finding->kind == FINDING_API_ERROR) continue;
    uint64_t key = finding_identity(finding);
    void **shown = map_slot(&live->shown, &key, sizeof key);
    if (*shown) continue;
    *shown = live;
    finding_render(&text, finding, colour);
    text_append(&text, "\n", 1);
  }
  if (text.length && isatty(STDERR_FILENO)) fputs("\r\033[K", stderr); // a launch's progress
  fputs(text_string(&text), stderr);
  text_free(&text);
}

void live_tick(void *context) {
  LiveFindings *live = context;
  double start = clock_real_seconds();
  if (start < live->due_seconds) return;
  Report report = report_merge(live->channel, live->sources, NULL);
  show_new(live, &report);
  report_free(&report);
  double end = clock_real_seconds();
  live->due_seconds = end + LOOK_EVERY_SECONDS + PAUSE_PER_LOOK * (end - start);
}

void live_end(LiveFindings *live, Report *report) {
  if (report && live->shown.count) {
    report->was_shown = ARENA_NEW(&report->arena, bool, report->findings.count);
    size_t kept = 0;
    for (size_t i = 0; i < report->findings.count; i++) {
      uint64_t key = finding_identity(&report->findings.items[i]);
      kept += report->was_shown[i] = map_get(&live->shown, &key, sizeof key) != NULL;
    }
    report->withdrawn_count = kept < live->shown.count ? live->shown.count - kept : 0;
  }
  map_free(&live->shown);
}
