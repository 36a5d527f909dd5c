#include "channel/host_lines.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/pattern.h"
#include "base/process.h"
#include "base/vec.h"
#include "channel/paths.h"

typedef VEC(json_t *) Locations;

static json_t *offset_of_call(const void *return_address, const struct link_map *module) {
  return json_integer((json_int_t)((uintptr_t)return_address - 1 - module->l_addr));
}

// Another run of the same sources may have just replaced the executable in the cache by its twin.
static const char *executable_path(Arena *arena) {
  char path[PATH_MAX] = "";
  if (readlink("/proc/self/exe", path, sizeof path - 1) < 0) return NULL;
  char *suffix = strstr(path, " (deleted)");
  if (suffix && !file_exists(path)) *suffix = '\0';
  return arena_format(arena, "%s", path);
}

void host_lines_describe(json_t *location, const Location *from) {
  const char *address = (const char *)from->host_return - 1;
  Dl_info info;
  struct link_map *module = NULL;
  if (!dladdr1(address, &info, (void **)&module, RTLD_DL_LINKMAP) || !module) return;
  Arena arena = {0};
  const char *path =
      *module->l_name ? path_resolve(&arena, module->l_name) : executable_path(&arena);
  json_object_set_new(location, "module", json_text(path));
  json_t *offsets = json_pack("[o]", offset_of_call(from->host_return, module));
  for (size_t i = 0; i < LOCATION_MAX_CALLERS && from->host_callers[i]; i++)
    json_array_append_new(offsets, offset_of_call(from->host_callers[i], module));
  json_object_set_new(location, "offsets", offsets);
  arena_free(&arena);
}

// warplab's headers are wherever it is installed, but always at or below cuda_runtime.h.
static bool is_library_header(Arena *arena, const char *file) {
  const char *real = path_resolve(arena, file);
  if (!real) return false;
  if (pattern_matches("/usr/include/* /usr/lib/* */include/c++/* */sysroot/usr/include/*", real))
    return true;
  if (strcmp(path_extension(real), ".h") != 0) return false;
  const char *folder = path_folder(arena, real);
  return file_exists(path_join(arena, folder, "cuda_runtime.h")) ||
         file_exists(path_join(arena, folder, "../cuda_runtime.h"));
}

// Frames come innermost first. Each replaces the last until one is the user's own; returns whether
// this one is. Clang gives a kernel's launch stub the line of the kernel, not that of the launch.
static bool take_frame(Arena *arena, json_t *location, const char *function, char *place) {
  char *colon = strrchr(place, ':');
  long line = colon ? strtol(colon + 1, NULL, 10) : 0;
  if (line <= 0 || strncmp(place, "??", 2) == 0) return false;
  *colon = '\0';
  json_object_set_new(location, "file", json_text(place));
  json_object_set_new(location, "line", json_integer(line));
  json_object_set_new(location, "column", json_integer(0));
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

static void look_up(const char *module, const Locations *locations, const Enclosure *enclosure) {
  Arena arena = {0};
  Strings command = {0};
  const char *path = paths_on_disk(&arena, module);
  STRINGS_ADD(&arena, &command, "addr2line", "-a", "-f", "-i", "-e", path);
  Locations by_address = {0};
  VEC_FOR_EACH (location, locations) {
    size_t index = 0;
    const json_t *offset = NULL;
    json_array_foreach(json_object_get(*location, "offsets"), index, offset) {
      strings_add(&arena, &command, arena_format(&arena, "%llx", json_integer_value(offset)));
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
  if (started) read_frames(&arena, output.bytes, &by_address);
  VEC_FREE(&by_address);
  text_free(&output);
  text_free(&errors);
  arena_free(&arena);
}

// One run of addr2line for each module.
static void look_up_all(const Locations *all, const Enclosure *enclosure) {
  enum { MOST_ENCLOSED_MODULES = 8 };
  size_t modules = 0;
  VEC_FOR_EACH (first, all) {
    json_t *module = json_incref(json_object_get(*first, "module"));
    Locations batch = {0};
    for (json_t **other = first; module && other < all->items + all->count; other++) {
      if (!json_equal(json_object_get(*other, "module"), module)) continue;
      json_object_del(*other, "module");
      VEC_PUSH(&batch, *other);
    }
    if (json_is_string(module) && (!enclosure || ++modules <= MOST_ENCLOSED_MODULES))
      look_up(json_string_value(module), &batch, enclosure);
    json_object_del(*first, "offsets");
    json_decref(module);
    VEC_FREE(&batch);
  }
}

static void drop_unknown_locations(json_t *finding) {
  json_t *locations = json_object_get(finding, "locations");
  for (size_t i = 0; i < json_array_size(locations);) {
    json_t *location = json_array_get(locations, i), *label = json_object_get(location, "label");
    if (json_string_at(location, "file")) {
      i++;
      continue;
    }
    if (json_string_length(label))
      json_array_append_new(json_object_get(finding, "notes"),
                            json_sprintf("at an unknown line: %s", json_string_value(label)));
    json_array_remove(locations, i);
  }
}

void host_lines_resolve(json_t *findings, const Enclosure *enclosure) {
  Locations all = {0};
  size_t i = 0, j = 0;
  json_t *finding = NULL, *location = NULL;
  json_array_foreach(findings, i, finding) {
    json_array_foreach(json_object_get(finding, "locations"), j, location) VEC_PUSH(&all, location);
  }
  look_up_all(&all, enclosure);
  VEC_FREE(&all);
  json_array_foreach(findings, i, finding) drop_unknown_locations(finding);
}
