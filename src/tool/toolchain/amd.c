#include "tool/toolchain/amd.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/pattern.h"

// What the line includes, with its opening < or ", or NULL.
static const char *included_name(Arena *arena, const char *line) {
  line += strspn(line, " \t");
  if (*line++ != '#') return NULL;
  line += strspn(line, " \t");
  if (!text_starts_with(line, "include")) return NULL;
  line += strcspn(line, "<\"");
  return *line ? arena_string(arena, line, 1 + strcspn(line + 1, ">\"")) : NULL;
}

// The real path of a header of the user's, or NULL.
static const char *find_header(Arena *arena, const BuildPlan *plan, const char *includer,
                               const char *name) {
  const char *path = path_resolve(arena, path_join(arena, path_folder(arena, includer), name));
  for (const char **flag = plan->flags.items; !path && flag && *flag; flag++)
    if ((*flag)[1] == 'I') path = path_resolve(arena, path_join(arena, *flag + 2, name));
  return path;
}

bool amd_is_hip_source(Arena *arena, const BuildPlan *plan, const char *source) {
  if (pattern_matches_any_case("*.hip", source) || strings_have(&plan->flags, "-D__HIPCC__"))
    return true;
  Strings files = {0};
  strings_add(arena, &files, source);
  for (size_t i = 0; i < files.count; i++) {
    struct stat status;
    if (stat(files.items[i], &status) != 0 || !S_ISREG(status.st_mode)) continue;
    char *rest = file_read(arena, files.items[i], NULL, NULL);
    for (rest = rest ? rest + text_bom_length(rest) : NULL; rest;) {
      const char *name = included_name(arena, strsep(&rest, "\r\n"));
      if (name &&
          pattern_matches("?hip/* ?hipcub/* ?hipblas* ?hipfft* ?hiprand* ?hipsparse*", name))
        return true;
      // Outside its sandbox, nothing is read at a submission's word.
      if (!name || input_is_contained(plan->request, source)) continue;
      const char *header = find_header(arena, plan, files.items[i], name + 1);
      if (header && !strings_have(&files, header)) strings_add(arena, &files, header);
    }
  }
  return false;
}

void amd_add_macros(BuildStep *step, bool is_device_pass, Strings *command) {
  Arena *arena = &step->arena;
  const Device *device = step->plan->request->device;
  const SmLimits *sm = device->sm;
  STRINGS_ADD(arena, command, "-D__WARPLAB_AMD",
              arena_format(arena, "-D__WARPLAB_LANES=%u", sm->warp_size));
  if (!amd_is_hip_source(arena, step->plan, step->input)) {
    strings_add(arena, command, "-D__WARPLAB_CUDA_SOURCE");
    return;
  }
  STRINGS_ADD(arena, command, "-D__HIP_PLATFORM_AMD__", "-D__HIP__", "-D__HIPCC__", "-D__AMDGCN__",
              "-D__AMDGPU__", "-D__AMD__",
              arena_format(arena, "-D__AMDGCN_WAVEFRONT_SIZE=%u", sm->warp_size),
              arena_format(arena, "-D__AMDGCN_WAVEFRONT_SIZE__=%u", sm->warp_size));
  if (!is_device_pass) return;
  STRINGS_ADD(arena, command, "-D__HIP_DEVICE_COMPILE__", arena_format(arena, "-D__%s__", sm->name),
              arena_format(arena, "-D__GFX%d__", device->major),
              arena_format(arena, "-D__amdgcn_processor__=\"%s\"", sm->name));
}
