// Conversions that a card's printf does not know, to a warning for each call.
#include <stdio.h>
#include <string.h>

#include "gpu/observe/check/kernel/words.h"

typedef struct PrintSighting {
  uint32_t site;
  uint64_t count;
  char conversion[16];
} PrintSighting;

static void on_bad_conversion(void *self, const Actor *actor, const char *conversion) {
  Inspection *inspection = self;
  VEC_FOR_EACH (known, &inspection->seen.prints) {
    if (known->site != actor->site) continue;
    known->count++;
    return;
  }
  VEC_PUSH(&inspection->seen.prints, (PrintSighting){.site = actor->site, .count = 1});
  char *kept = VEC_LAST(&inspection->seen.prints).conversion;
  snprintf(kept, sizeof inspection->seen.prints.items->conversion, "%s", conversion);
}

static void end_launch(void *self, const Launch *launch) {
  Inspection *inspection = self;
  (void)launch;
  VEC_FOR_EACH (sighting, &inspection->seen.prints) {
    Finding finding = start_finding(inspection, FINDING_PRINTF_FORMAT, sighting->count);
    finding.message = SAY(inspection, "a card's `printf` does not know `%s`", sighting->conversion);
    add_location(&finding, site_at(inspection, sighting->site)->where, NULL);
    add_note(&finding, "a card prints wrong values for it, or for the arguments after it");
    finding.help = strstr(sighting->conversion, ".*")
                       ? "write the precision in the format, as in `%.3f`"
                       : "use `%d`, `%u`, `%lld` or `%llu`, and cast the argument to match";
    channel_finding(&finding);
  }
}

const Observer print_check = {.bad_conversion = on_bad_conversion, .end_launch = end_launch};
