#include "report/finding_json.h"

#include "report/host_lines.h"

static json_t *location_to_json(const Location *location) {
  json_t *result = json_object();
  if (location->source.file) {
    json_object_set_new(result, "file", json_text(location->source.file));
    json_object_set_new(result, "line", json_integer(location->source.line));
    json_object_set_new(result, "column", json_integer(location->source.column));
  } else if (location->host_return) {
    host_lines_describe(result, location->host_return);
  }
  json_object_set_new(result, "label", json_text(location->label ? location->label : ""));
  return result;
}

json_t *finding_to_json(const Finding *finding) {
  json_t *locations = json_array(), *notes = json_array();
  for (size_t i = 0; i < finding->location_count; i++)
    json_array_append_new(locations, location_to_json(&finding->locations[i]));
  for (size_t i = 0; i < finding->note_count; i++)
    json_array_append_new(notes, json_text(finding->notes[i]));
  return json_pack("{so ss so so so sI so so}", "kind", json_text(finding->kind), "severity",
                   severity_name(finding->severity), "message", json_text(finding->message), "help",
                   json_text(finding->help ? finding->help : ""), "kernel",
                   json_text(finding->kernel), "count", (json_int_t)finding_count(finding),
                   "locations", locations, "notes", notes);
}
