#include "tool/grade/markup.h"

#include "tool/page/html.h"

const char *tone_of(const json_t *result) {
  if (result_passed(result)) return "passed";
  if (!json_is_number(json_object_get(result, "points"))) return "ungraded";
  return json_number_at(result, "points") > 0 ? "partly" : "failed";
}

void prose_wrap(Text *out, const char *before, const char *text, const char *after) {
  if (!text || !*text) return;
  text_format(out, "%s", before);
  for (const char *open, *close; (open = strchr(text, '`')) && (close = strchr(open + 1, '`'));
       text = close + 1) {
    html_escape(out, text, (size_t)(open - text));
    text_format(out, "<code>");
    html_escape(out, open + 1, (size_t)(close - open - 1));
    text_format(out, "</code>");
  }
  html_wrap(out, "", text, after);
}
