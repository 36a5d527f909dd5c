#include "channel/host_lines.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/pattern.h"
#include "base/process.h"
#include "base/vec.h"
#include "channel/paths.h"

typedef VEC(Location *) Locations;

static uint64_t offset_of_call(const void *return_address, const struct link_map *module) {
  return (uintptr_t)return_address - 1 - module->l_addr;
}

// Another run of the same sources may have just replaced the executable in the cache by its twin.
static const char *executable_path(Arena *arena) {
  char path[PATH_MAX] = "";
  if (readlink("/proc/self/exe", path, sizeof path - 1) < 0) return NULL;
  char *suffix = strstr(path, " (deleted)");
  if (suffix && !file_exists(path)) *suffix = '\0';
  return arena_format(arena, "%s", path);
}

void host_lines_describe(Arena *arena, Location *location) {
  Location from = *location;
  *location = (Location){.source = from.source, .label = from.label};
  if (from.source.file || !from.host_return) return;
  Dl_info info;
  struct link_map *module = NULL;
  if (!dladdr1((const char *)from.host_return - 1, &info, (void **)&module, RTLD_DL_LINKMAP) ||
      !module)
    return;
  HostCalls *calls = ARENA_NEW(arena, HostCalls, 1);
  calls->module = *module->l_name ? path_resolve(arena, module->l_name) : executable_path(arena);
  calls->offsets[calls->count++] = offset_of_call(from.host_return, module);
  for (size_t i = 0; i < LOCATION_MAX_CALLERS && from.host_callers[i]; i++)
    calls->offsets[calls->count++] = offset_of_call(from.host_callers[i], module);
  if (calls->module) location->host_calls = calls;
}

// warplab's headers are wherever it is installed, but always at or below cuda_runtime.h.
static bool is_library_header(Arena *arena, const char *file) {
  const char *real = path_resolve(arena, file);
  if (!real) return false;
  if (pattern_matches("/usr/include/* /usr/lib/* */include/c++/* */sysroot/usr/include/* */cccl/*",
                      real))
    return true;
  if (strcmp(path_extension(real), ".h") != 0) return false;
  const char *folder = path_folder(arena, real);
  return file_exists(path_join(arena, folder, "cuda_runtime.h")) ||
         file_exists(path_join(arena, folder, "../cuda_runtime.h"));
}

// Frames come innermost first. Each replaces the last until one is the user's own; returns whether
// this one is. Clang gives a kernel's launch stub the line of the kernel, not that of the launch.
static bool take_frame(Arena *arena, Location *location, const char *function, char *place) {
  char *colon = strrchr(place, ':');
  long line = colon ? strtol(colon + 1, NULL, 10) : 0;
  if (line <= 0 || strncmp(place, "??", 2) == 0) return false;
  *colon = '\0';
  location->source = (SourceLoc){arena_string(arena, place, strlen(place)), (uint32_t)line, 0};
  return !strstr(function, "__device_stub__") && !is_library_header(arena, place);
}

// For each address addr2line prints that address, then a function and a place for each frame.
static void read_frames(Arena *arena, char *output, const Locations *locations) {
  size_t seen = 0;
  bool settled = true;
  for (const char *line; (line = strsep(&output, "\n")) && output;) {
    if (strncmp(line, "0x", 2) == 0) {
      bool continues =
          seen && seen < locations->count && locations->items[seen] == locations->items[seen - 1];
      settled = ++seen > locations->count || (settled && continues);
      continue;
    }
    char *place = strsep(&output, "\n");
    if (!settled) settled = take_frame(arena, locations->items[seen - 1], line, place);
  }
}

static void look_up(Arena *lasting, const char *module, const Locations *locations,
                    const Enclosure *enclosure) {
  Arena arena = {0};
  Strings command = {0};
  const char *path = paths_on_disk(&arena, module);
  STRINGS_ADD(&arena, &command, "addr2line", "-a", "-f", "-i", "-e", path);
  Locations by_address = {0};
  VEC_FOR_EACH (location, locations) {
    const HostCalls *calls = (*location)->host_calls;
    (*location)->host_calls = NULL;
    for (size_t i = 0; i < calls->count; i++) {
      strings_add(&arena, &command, arena_format(&arena, "%" PRIx64, calls->offsets[i]));
      VEC_PUSH(&by_address, *location);
    }
  }
  Text output = {0}, errors = {0};
  ProcessSpec spec = {.arguments = command.items,
                      .input_path = "/dev/null",
                      .output = &output,
                      .errors = &errors,
                      .output_limit_bytes = 16 << 20,
                      .timeout_seconds = 30};
  ProcessResult result;
  Diag diag;
  bool started = enclosure ? enclosure->run(enclosure->sandbox, &spec, &result, &diag)
                           : process_run(&spec, &result, &diag);
  if (started) read_frames(lasting, output.bytes, &by_address);
  VEC_FREE(&by_address);
  text_free(&output);
  text_free(&errors);
  arena_free(&arena);
}

// One run of addr2line for each module.
static void look_up_all(Arena *arena, const Locations *all, const Enclosure *enclosure) {
  enum { MOST_ENCLOSED_MODULES = 8 };
  size_t modules = 0;
  VEC_FOR_EACH (first, all) {
    if (!(*first)->host_calls) continue;
    if (enclosure && ++modules > MOST_ENCLOSED_MODULES) return;
    const char *module = (*first)->host_calls->module;
    Locations batch = {0};
    for (Location **other = first; other < all->items + all->count; other++)
      if ((*other)->host_calls && !strcmp((*other)->host_calls->module, module))
        VEC_PUSH(&batch, *other);
    look_up(arena, module, &batch, enclosure);
    VEC_FREE(&batch);
  }
}

static void drop_unknown_locations(Arena *arena, Finding *finding) {
  size_t kept = 0;
  for (size_t i = 0; i < finding->location_count; i++) {
    Location location = finding->locations[i];
    if (location.source.file)
      finding->locations[kept++] = location;
    else if (location.label && *location.label && finding->note_count < FINDING_MAX_NOTES)
      finding->notes[finding->note_count++] =
          arena_format(arena, "at an unknown line: %s", location.label);
  }
  finding->location_count = kept;
}

void host_lines_resolve(Arena *arena, Finding *findings, size_t count, const Enclosure *enclosure) {
  Locations all = {0};
  for (size_t i = 0; i < count; i++)
    for (size_t k = 0; k < findings[i].location_count; k++)
      VEC_PUSH(&all, &findings[i].locations[k]);
  look_up_all(arena, &all, enclosure);
  VEC_FREE(&all);
  for (size_t i = 0; i < count; i++) drop_unknown_locations(arena, &findings[i]);
}
