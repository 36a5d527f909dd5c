// The stand-in for nvidia-smi: a plain call, -L or --query-gpu comes in, and facts about the
// virtual cards go out.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/pattern.h"
#include "base/status.h"
#include "channel/settings.h"
#include "device/cards.h"
#include "tool/standin/standin.h"

#define CUDA_VERSION STANDIN_CUDA_MAJOR "." STANDIN_CUDA_MINOR

typedef struct {
  const char *names, *value, *unit;
} Field;

// Its value is NULL if there is no such field.
static Field find_field(Arena *arena, unsigned card, const char *name) {
  const Device *device = standin_device(device_default());
  CardIdentity identity = card_identity(card);
  const Field fields[] = {
      {"name gpu_name", arena_format(arena, "%s (warplab virtual GPU)", device->product), NULL},
      {"compute_cap", arena_format(arena, "%d.%d", device->major, device->minor), NULL},
      {"memory.total memory.free", arena_format(arena, "%" PRIu64, device->memory_bytes >> 20),
       "MiB"},
      {"memory.used", "0", "MiB"},
      {"utilization.gpu utilization.memory", "0", "%"},
      {"clocks.max.sm", arena_format(arena, "%u", device->clock_khz / 1000), "MHz"},
      {"index", arena_format(arena, "%u", card), NULL},
      {"count", arena_format(arena, "%u", settings_card_count(settings_current())), NULL},
      {"uuid gpu_uuid", arena_format(arena, "%s", identity.uuid_text), NULL},
      {"pci.bus_id gpu_bus_id", arena_format(arena, "%s", identity.bus_text), NULL},
      {"driver_version", "virtual", NULL}};
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    if (pattern_matches(fields[i].names, name)) return fields[i];
  return (Field){0};
}

static int answer_query(Arena *arena, unsigned card, const char *query, const char *format,
                        bool is_first) {
  Strings names = {0};
  strings_split_words(arena, &names, query, ",");
  const char *header = "", *row = "";
  for (size_t i = 0; i < names.count; i++) {
    Field field = find_field(arena, card, names.items[i]);
    if (!field.value)
      return standin_fail("nvidia-smi", "the virtual GPU has no field '%s'", names.items[i]);
    const char *comma = i ? ", " : "";
    bool shows_unit = field.unit && !strstr(format, "nounits");
    header = arena_format(arena, "%s%s%s%s", header, comma, names.items[i],
                          field.unit ? arena_format(arena, " [%s]", field.unit) : "");
    row = arena_format(arena, "%s%s%s%s%s", row, comma, field.value, shows_unit ? " " : "",
                       shows_unit ? field.unit : "");
  }
  if (is_first && !strstr(format, "noheader")) puts(header);
  puts(row);
  return STATUS_OK;
}

static void describe(Arena *arena, unsigned card, bool is_brief) {
  printf("GPU %u: %s\n", card, find_field(arena, card, "name").value);
  if (!is_brief)
    printf("  Compute capability: %s\n  Memory: %s MiB\n",
           find_field(arena, card, "compute_cap").value,
           find_field(arena, card, "memory.total").value);
}

int standin_nvidia_smi(Arena *arena, const char *const *arguments) {
  const Device *device = standin_device(device_default());
  if (device->sm->is_amd)
    return standin_fail("nvidia-smi",
                        "the virtual %s is one of AMD's cards; `rocminfo` describes it",
                        device->name);
  const char *query = NULL, *format = "", *chosen = "0,1,2,3,4,5,6,7";
  bool lists = false;
  for (; *arguments; arguments++) {
    const char *argument = *arguments, *value = strchr(argument, '=');
    if (value)
      value++;
    else if (pattern_matches("--query-gpu --format -i --id", argument) && arguments[1])
      value = *++arguments;
    if (value && pattern_matches("--query-gpu*", argument))
      query = value;
    else if (value && pattern_matches("--format*", argument))
      format = value;
    else if (value && pattern_matches("-i -i=* --id*", argument))
      chosen = value;
    else if (pattern_matches("-L --list-gpus", argument))
      lists = true;
    else if (!pattern_matches("-q --query -a -h --help --version", argument))
      return standin_fail("nvidia-smi", "the virtual GPU answers -L and --query-gpu, but not '%s'",
                          argument);
  }
  unsigned cards[MOST_CARDS];
  unsigned count = cards_listed(chosen, settings_card_count(settings_current()), cards);
  if (!count) return standin_fail("nvidia-smi", "there is no GPU '%s'", chosen);
  if (!lists && !query)
    puts("This is warplab's virtual GPU: there is no card and no driver.\n"
         "CUDA Version: " CUDA_VERSION "\n");
  int status = STATUS_OK;
  for (unsigned i = 0; i < count && !status; i++)
    if (query)
      status = answer_query(arena, cards[i], query, format, i == 0);
    else
      describe(arena, cards[i], lists);
  return status;
}
