// The stand-in for nvidia-smi: a plain call, -L or --query-gpu comes in, and facts about the
// virtual device go out.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/pattern.h"
#include "base/status.h"
#include "tool/standin/standin.h"

#define CUDA_VERSION STANDIN_CUDA_MAJOR "." STANDIN_CUDA_MINOR

typedef struct {
  const char *names, *value, *unit;
} Field;

// Its value is NULL if there is no such field.
static Field find_field(Arena *arena, const char *name) {
  const Device *device = standin_device();
  const Field fields[] = {
      {"name gpu_name", arena_format(arena, "%s (warplab virtual GPU)", device->product), NULL},
      {"compute_cap", arena_format(arena, "%d.%d", device->major, device->minor), NULL},
      {"memory.total memory.free", arena_format(arena, "%" PRIu64, device->memory_bytes >> 20),
       "MiB"},
      {"memory.used", "0", "MiB"},
      {"utilization.gpu utilization.memory", "0", "%"},
      {"clocks.max.sm", arena_format(arena, "%u", device->clock_khz / 1000), "MHz"},
      {"index", "0", NULL},
      {"count", "1", NULL},
      {"driver_version uuid gpu_uuid", "virtual", NULL}};
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    if (pattern_matches(fields[i].names, name)) return fields[i];
  return (Field){0};
}

static int answer_query(Arena *arena, const char *query, const char *format) {
  Strings names = {0};
  strings_split_words(arena, &names, query, ",");
  const char *header = "", *row = "";
  for (size_t i = 0; i < names.count; i++) {
    Field field = find_field(arena, names.items[i]);
    if (!field.value)
      return standin_fail("nvidia-smi", "the virtual GPU has no field '%s'", names.items[i]);
    const char *comma = i ? ", " : "";
    bool shows_unit = field.unit && !strstr(format, "nounits");
    header = arena_format(arena, "%s%s%s%s", header, comma, names.items[i],
                          field.unit ? arena_format(arena, " [%s]", field.unit) : "");
    row = arena_format(arena, "%s%s%s%s%s", row, comma, field.value, shows_unit ? " " : "",
                       shows_unit ? field.unit : "");
  }
  if (!strstr(format, "noheader")) puts(header);
  puts(row);
  return STATUS_OK;
}

int standin_nvidia_smi(Arena *arena, const char *const *arguments) {
  const char *query = NULL, *format = "", *name = find_field(arena, "name").value;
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
    else if (pattern_matches("-L --list-gpus", argument))
      lists = true;
    else if (!pattern_matches("-i --id* -q --query -a -h --help --version", argument))
      return standin_fail("nvidia-smi", "the virtual GPU answers -L and --query-gpu, but not '%s'",
                          argument);
  }
  if (query) return answer_query(arena, query, format);
  if (!lists)
    puts("This is warplab's virtual GPU: there is no card and no driver.\n"
         "CUDA Version: " CUDA_VERSION "\n");
  printf("GPU 0: %s\n", name);
  if (!lists)
    printf("  Compute capability: %s\n  Memory: %s MiB\n", find_field(arena, "compute_cap").value,
           find_field(arena, "memory.total").value);
  return STATUS_OK;
}
