#include "channel/finding.h"

#include <string.h>

const FindingKindInfo finding_kinds[FINDING_KIND_COUNT] = {
#define FINDING(id, name, severity, title) {name, SEVERITY_##severity, title},
#include "channel/findings.def"
#undef FINDING
};

bool finding_kind_find(const char *name, FindingKind *kind) {
  for (*kind = 0; name && *kind < FINDING_KIND_COUNT; ++*kind)
    if (!strcmp(finding_kinds[*kind].name, name)) return true;
  return false;
}
