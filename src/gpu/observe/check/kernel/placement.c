// Accesses to shared variables that are aligned here, and would not be where a card puts them, to
// findings. Every block has the same variables, so only the first is watched.
#include "gpu/engine/kernel.h"
#include "gpu/ir/windows.h"
#include "gpu/observe/check/kernel/words.h"

typedef struct PlacementSighting {
  Sighting seen;
  uint32_t variable, bytes;
} PlacementSighting;

static uint32_t variable_of(const Region *region) {
  return (uint32_t)region->address / SHARED_SPACING - 1;
}

static bool wants_block(void *self, uint64_t block) {
  (void)self;
  return block == 0;
}

static bool wants_access(void *self, uint32_t site, const Region *region) {
  const Inspection *inspection = self;
  (void)site;
  return region->kind == REGION_SHARED &&
         inspection->launch->kernel->resources.shared_places[variable_of(region)].granule;
}

static void on_access(void *self, const Access *access) {
  Inspection *inspection = self;
  if (!wants_access(self, access->actor.site, access->region)) return;
  uint32_t variable = variable_of(access->region), bytes = access->bytes;
  SharedPlace place = inspection->launch->kernel->resources.shared_places[variable];
  if (place.offset % bytes == 0 && bytes <= place.granule) return;
  PlacementSighting *found = NULL;
  VEC_FOR_EACH (known, &inspection->seen.placements)
    if (known->variable == variable) found = known;
  if (!found) {
    VEC_PUSH(&inspection->seen.placements, (PlacementSighting){.variable = variable});
    found = &VEC_LAST(&inspection->seen.placements);
  }
  if (sighting_add(&found->seen, &access->actor)) found->bytes = bytes;
}

static void report(Inspection *inspection, const PlacementSighting *sighting) {
  const Kernel *kernel = inspection->launch->kernel;
  const SharedVariable *variable = &kernel->graph.shared.items[sighting->variable];
  SharedPlace place = kernel->resources.shared_places[sighting->variable];
  const Site *site = site_at(inspection, sighting->seen.actor.site);
  Finding finding = start_finding(inspection, FINDING_MISALIGNED, sighting->seen.count);
  bool is_sure = place.granule >= sighting->bytes;
  finding.only_warns = !is_sure;
  finding.message =
      SAY(inspection, "`%s` is accessed %u bytes at a time, but is aligned to only %u",
          variable->name, sighting->bytes, variable->declared->alignment);
  add_location(&finding, site->where,
               SAY(inspection, "%s %s %u bytes at once",
                   say_thread(inspection, &sighting->seen.actor), say_verb(site), sighting->bytes));
  add_note(&finding,
           is_sure
               ? SAY(inspection,
                     "a card puts it after `%s`, at byte %u of the block's shared memory, and ends "
                     "the kernel here with \"misaligned address\"",
                     place.culprit, place.offset)
               : SAY(inspection,
                     "a card may put it after `%s`, and would then end the kernel here with "
                     "\"misaligned address\"",
                     place.culprit));
  finding.help = SAY(inspection, "declare it with `__shared__ __align__(%u)`", sighting->bytes);
  channel_finding(&finding);
}

static void end_launch(void *self, const Launch *launch) {
  Inspection *inspection = self;
  (void)launch;
  VEC_FOR_EACH (sighting, &inspection->seen.placements) report(inspection, sighting);
}

const Observer placement_check = {.wants_block = wants_block,
                                  .wants_access = wants_access,
                                  .access = on_access,
                                  .end_launch = end_launch};
