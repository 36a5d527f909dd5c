#include "channel/finding_json.h"

#include "channel/dialect/dialect.h"
#include "channel/host_lines.h"

const char *const finding_lists[] = {"findings", "unsupported", "interrupted"};

static json_t *prose(const char *text, bool in_hip) {
  if (!text || !in_hip) return json_text(text ? text : "");
  Text translated = {0};
  dialect_to_hip(&translated, text);
  json_t *result = json_text(text_string(&translated));
  text_free(&translated);
  return result;
}

static json_t *location_to_json(const Location *location, bool in_hip) {
  json_t *result = json_object();
  if (location->source.file) {
    json_object_set_new(result, "file", json_text(location->source.file));
    json_object_set_new(result, "line", json_integer(location->source.line));
    json_object_set_new(result, "column", json_integer(location->source.column));
  } else if (location->host_return) {
    host_lines_describe(result, location);
  }
  json_object_set_new(result, "label", prose(location->label, in_hip));
  return result;
}

json_t *finding_to_json(const Finding *finding, bool in_hip) {
  json_t *locations = json_array(), *notes = json_array();
  for (size_t i = 0; i < finding->location_count; i++)
    json_array_append_new(locations, location_to_json(&finding->locations[i], in_hip));
  for (size_t i = 0; i < finding->note_count; i++)
    json_array_append_new(notes, prose(finding->notes[i], in_hip));
  return json_pack(
      "{so ss so so so sI so so}", "kind", json_text(finding_kinds[finding->kind].name), "severity",
      severity_name(finding_severity(finding)), "message", prose(finding->message, in_hip), "help",
      prose(finding->help, in_hip), "kernel", json_text(finding->kernel), "count",
      (json_int_t)finding_count(finding), "locations", locations, "notes", notes);
}
