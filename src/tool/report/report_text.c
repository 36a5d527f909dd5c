// A report comes in, and goes out as text.
#include "channel/finding_text.h"
#include "channel/terminal.h"
#include "tool/report/profile.h"

static void render_list(Text *out, const Findings *findings, const bool *was_shown, bool colour) {
  VEC_FOR_EACH (finding, findings) {
    if (was_shown && was_shown[finding - findings->items]) continue;
    finding_render(out, finding, colour);
    text_append(out, "\n", 1);
  }
}

static void add_count(Text *summary, size_t count, const char *noun) {
  if (!count) return;
  text_format(summary, "%s%zu %s%s", summary->length ? ", " : "", count, noun,
              count > 1 ? "s" : "");
}

static void render_summary(Text *out, const Report *report, bool colour) {
  size_t errors = report_count(report, SEVERITY_ERROR),
         warnings = report_count(report, SEVERITY_WARNING);
  Text summary = {0};
  add_count(&summary, errors, "error");
  add_count(&summary, warnings, "warning");
  if (errors + warnings > report->findings.count)
    text_format(&summary, " (%zu not shown)", errors + warnings - report->findings.count);
  add_count(&summary, report->unsupported.count, "unsupported feature");
  if (report->withdrawn_count)
    text_format(&summary, " (%zu more, shown earlier, only followed from another)",
                report->withdrawn_count);
  if (!summary.length) return;
  if (colour) text_format(out, "\033[%sm", errors || report_refused(report) ? SGR_RED : SGR_YELLOW);
  text_format(out, "warplab: %s%s\n", summary.bytes, colour ? "\033[0m" : "");
  text_free(&summary);
}

void report_render(Text *out, const Report *report, bool colour) {
  if (report->profile.device) profile_render(out, report, colour);
  if (report->estimated_device) estimates_render_note(out, report->estimated_device);
  render_list(out, &report->findings, report->was_shown, colour);
  render_list(out, &report->unsupported, NULL, colour);
  render_list(out, &report->interrupted, NULL, colour);
  render_summary(out, report, colour);
}

void report_print(FILE *stream, const Report *report) {
  Text text = {0};
  report_render(&text, report, terminal_wants_colour(stream));
  fputs(text_string(&text), stream);
  text_free(&text);
}
