// Conversions that a card's printf does not know, to a warning for each call.
#include <stdio.h>
#include <string.h>

#include "gpu/observe/check/kernel/words.h"

typedef struct {
  uint32_t site;
  uint64_t count;
  char conversion[16];
} PrintSighting;

static VEC(PrintSighting) prints;

static void on_bad_conversion(void *inspection, const Actor *actor, const char *conversion) {
  (void)inspection;
  VEC_FOR_EACH (known, &prints) {
    if (known->site != actor->site) continue;
    known->count++;
    return;
  }
  VEC_PUSH(&prints, (PrintSighting){.site = actor->site, .count = 1});
  char *kept = VEC_LAST(&prints).conversion;
  snprintf(kept, sizeof prints.items->conversion, "%s", conversion);
}

static void end_launch(void *inspection, const Launch *launch) {
  (void)launch;
  VEC_FOR_EACH (sighting, &prints) {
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

static void begin_launch(void *inspection, const Launch *launch, unsigned workers) {
  (void)inspection, (void)launch, (void)workers;
  prints.count = 0;
}

const Observer print_check = {.self = &current_inspection,
                              .begin_launch = begin_launch,
                              .bad_conversion = on_bad_conversion,
                              .end_launch = end_launch};
