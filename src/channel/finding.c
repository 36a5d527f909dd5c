#include "channel/finding.h"

#include "base/map.h"

const char *const severity_names[] = {"error", "warning"};

const FindingKindInfo finding_kinds[FINDING_KIND_COUNT] = {
#define FINDING(id, name, severity, title) {name, SEVERITY_##severity, title},
#include "channel/findings.def"
#undef FINDING
};

bool finding_kind_find(const char *name, FindingKind *kind) {
  for (FindingKind each = 0; name && each < FINDING_KIND_COUNT; each++) {
    if (strcmp(finding_kinds[each].name, name) != 0) continue;
    *kind = each;
    return true;
  }
  return false;
}

static uint64_t hash_text(uint64_t seed, const char *text) {
  return hash_bytes(seed, text, text ? strlen(text) : 0);
}

uint64_t finding_identity(const Finding *finding) {
  Location first = finding->location_count ? finding->locations[0] : (Location){0};
  uint64_t place[] = {finding->kind, finding_severity(finding), first.source.line,
                      first.source.column, (uintptr_t)first.host_return};
  uint64_t hash = hash_bytes(0, place, sizeof place);
  if (!finding_is_ordinary(finding) || (!first.source.file && !first.host_return))
    hash = hash_text(hash, finding->message);
  return hash_text(hash_text(hash, finding->kernel), first.source.file);
}

double finding_errors_first(const void *finding) {
  return finding_severity(finding) == SEVERITY_ERROR;
}

static void keep(Arena *arena, const char **text) {
  if (*text) *text = arena_string(arena, *text, strlen(*text));
}

Finding finding_copy(Arena *arena, const Finding *finding) {
  Finding copy = *finding;
  keep(arena, &copy.message);
  keep(arena, &copy.help);
  keep(arena, &copy.kernel);
  for (size_t i = 0; i < copy.note_count; i++) keep(arena, &copy.notes[i]);
  for (size_t i = 0; i < copy.location_count; i++) {
    keep(arena, &copy.locations[i].source.file);
    keep(arena, &copy.locations[i].label);
  }
  return copy;
}
