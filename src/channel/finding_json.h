// A finding as the channel and the report hold it.
#pragma once
#include <string.h>

#include "channel/finding.h"
#include "channel/json.h"

// Of each severity, a report lists so many distinct findings, and counts the rest.
enum { LISTED_FINDINGS = 100 };

// The members of a report that hold findings. The ordinary ones come first.
enum { FINDING_LISTS = 3 };
extern const char *const finding_lists[FINDING_LISTS];

// Locations in host code are still addresses: see host_lines.h.
json_t *finding_to_json(const Finding *finding, bool in_hip);

static inline uint64_t finding_count(const Finding *finding) {
  return finding->count ? finding->count : 1;
}
static inline const char *severity_name(Severity severity) {
  return severity == SEVERITY_WARNING ? "warning" : "error";
}
static inline Severity severity_of(const json_t *finding) {
  const char *name = json_string_at(finding, "severity");
  return name && strcmp(name, "warning") == 0 ? SEVERITY_WARNING : SEVERITY_ERROR;
}
