// Conversions that a card's printf does not know, to a warning for each call.
#include <stdio.h>
#include <string.h>

#include "observe/check/kernel/words.h"

void prints_add(Inspection *inspection, const Actor *actor, const char *conversion) {
  VEC_FOR_EACH (known, &inspection->prints) {
    if (known->site != actor->site) continue;
    known->count++;
    return;
  }
  VEC_PUSH(&inspection->prints, (PrintSighting){.site = actor->site, .count = 1});
  char *kept = VEC_LAST(&inspection->prints).conversion;
  snprintf(kept, sizeof inspection->prints.items->conversion, "%s", conversion);
}

void prints_report(Inspection *inspection) {
  VEC_FOR_EACH (sighting, &inspection->prints) {
    Finding finding = start_finding(inspection, "printf-format", sighting->count);
    finding.severity = SEVERITY_WARNING;
    finding.message = SAY(inspection, "a card's `printf` does not know `%s`", sighting->conversion);
    add_location(&finding, site_at(inspection, sighting->site)->where, NULL);
    add_note(&finding, "a card prints wrong values for it, or for the arguments after it");
    finding.help = strstr(sighting->conversion, ".*")
                       ? "write the precision in the format, as in `%.3f`"
                       : "use `%d`, `%u`, `%lld` or `%llu`, and cast the argument to match";
    channel_finding(&finding);
  }
}
