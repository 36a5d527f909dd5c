#include "observe/check/host/checks.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <inttypes.h>
#include <string.h>

#include "observe/check/host_check.h"

const WorkObserver **host_check_start(const WorkObserver **next) {
  *next++ = &api_error_check;
  *next++ = &host_buffer_check;
  *next++ = &host_fault_check;
  *next++ = &stream_order_check;
  *next++ = &unwritten_output_check;
  *next++ = &leak_check;
  return next;
}

const char *region_phrase(Arena *arena, const Region *region) {
  if (!region->allocated_by) return arena_format(arena, "`%s`", region->name);
  return arena_format(arena, "an allocation of %" PRIu64 " bytes", region->size);
}

const char *range_phrase(Arena *arena, ByteRange range, uint32_t element_bytes) {
  bool in_elements = element_bytes && (range.begin | range.end) % element_bytes == 0;
  const char *unit = in_elements ? "element" : "byte";
  uint64_t step = in_elements ? element_bytes : 1;
  uint64_t first = range.begin / step, last = range.end / step - 1;
  if (first == last) return arena_format(arena, "%s %" PRIu64, unit, first);
  return arena_format(arena, "%ss %" PRIu64 " to %" PRIu64, unit, first, last);
}

void add_host_location(Finding *finding, const void *host_return, const char *label) {
  if (host_return && finding->location_count < FINDING_MAX_LOCATIONS)
    finding->locations[finding->location_count++] =
        (Location){.host_return = host_return, .label = label};
}

void add_region_locations(Arena *arena, Finding *finding, const Region *region) {
  if (region->freed) add_host_location(finding, region->freed_by, "freed here");
  const char *verb = region->kind == REGION_REGISTERED ? "registered" : "allocated";
  add_host_location(finding, region->allocated_by,
                    arena_format(arena, "%" PRIu64 " bytes %s here", region->size, verb));
}

// The start of the file that holds `address`, or NULL if that is warplab or a system library.
static const void *user_module(const void *address) {
  Dl_info info, own;
  if (!dladdr(address, &info) || !dladdr(&api_error_check, &own)) return NULL;
  bool is_system = !strncmp(info.dli_fname, "/lib", 4) || !strncmp(info.dli_fname, "/usr/lib", 8);
  return is_system || info.dli_fbase == own.dli_fbase ? NULL : info.dli_fbase;
}

Location user_location(const void *interrupted_at, const void *host_return) {
  enum { MAX_FRAMES = 64 };
  void *frames[MAX_FRAMES];
  int count = backtrace(frames, MAX_FRAMES), next = 0;
  while (interrupted_at && next < count && frames[next++] != interrupted_at) continue;

  const void *module = host_return ? user_module(host_return) : NULL;
  Location location = {.host_return = module ? host_return : NULL};
  for (size_t callers = 0; next < count && callers < LOCATION_MAX_CALLERS; next++) {
    const void *its_module = user_module(frames[next]);
    if (its_module && !module) {
      module = its_module;
      location.host_return = frames[next];
    } else if (its_module && its_module == module) {
      location.host_callers[callers++] = frames[next];
    }
  }
  return location;
}

void for_each_output(const Launch *launch, void (*visit)(Region *region, const void *context),
                     const void *context) {
  size_t words = kernel_info(launch->kernel)->parameter_bytes / sizeof(uint64_t);
  for (size_t i = 0; i < words; i++) {
    uint64_t address = 0;
    memcpy(&address, (const uint64_t *)launch->parameters + i, sizeof address);
    Region *region = memory_find(address);
    if (region && region->marks && launch_may_write(launch, region)) visit(region, context);
  }
}
