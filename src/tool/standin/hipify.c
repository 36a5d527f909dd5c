// The stand-in for hipify-perl: CUDA source comes in, and goes out with HIP's names.
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/pattern.h"
#include "base/status.h"
#include "channel/dialect/dialect.h"
#include "tool/standin/standin.h"

typedef struct {
  Strings sources;
  const char *output;
  bool is_in_place, writes_nothing;
} HipifyRequest;

static bool parse(Arena *arena, const char *const *arguments, HipifyRequest *request, Diag *diag) {
  for (; *arguments; arguments++) {
    const char *flag = *arguments + text_starts_with(*arguments, "--");
    if (*flag != '-')
      strings_add(arena, &request->sources, *arguments);
    else if (!strcmp(flag, "-o") && arguments[1])
      request->output = *++arguments;
    else if (pattern_matches("-o=?*", flag))
      request->output = flag + strlen("-o=");
    else if (!strcmp(flag, "-inplace"))
      request->is_in_place = true;
    else if (pattern_matches("-examine -no-output", flag))
      request->writes_nothing = true;
    else if (!pattern_matches("-print-stats -quiet-warnings -experimental -*-kernel-*", flag))
      return diag_error(diag, "warplab's stand-in does not know '%s'", *arguments);
  }
  if (request->output && request->sources.count > 1)
    return diag_error(diag, "-o names one output, but there are %zu sources",
                      request->sources.count);
  return request->sources.count || diag_error(diag, "no input file was named");
}

// nvcc includes the runtime's header unasked, and hipcc does not.
static const char *translate(Arena *arena, const char *source) {
  source += text_bom_length(source);
  Text text = {0};
  dialect_to_hip(&text, source);
  const char *hip = text_move(arena, &text);
  bool needs_header =
      !strstr(hip, "hip/hip_runtime") &&
      (strcmp(hip, source) != 0 || pattern_matches("*__global__* *__device__*", hip));
  return needs_header ? arena_format(arena, "#include <hip/hip_runtime.h>\n%s", hip) : hip;
}

static bool replace(Arena *arena, const char *path, const char *source, const char *hip,
                    Diag *diag) {
  if (!strcmp(source, hip)) return true;
  const char *backup = arena_format(arena, "%s.prehip", path);
  const char *saved = file_read(arena, backup, NULL, NULL);
  if (saved && strcmp(saved, source) != 0)
    return diag_error(diag, "%s holds an earlier version of %s; move it away", backup, path);
  return file_write(backup, source, strlen(source), diag) &&
         file_write(path, hip, strlen(hip), diag);
}

static bool convert(Arena *arena, const HipifyRequest *request, const char *path, Diag *diag) {
  size_t length;
  const char *source = file_read(arena, path, &length, diag);
  if (!source) return false;
  if (strlen(source) != length) return diag_error(diag, "%s is not text in UTF-8", path);
  const char *hip = translate(arena, source);
  if (request->writes_nothing) return true;
  if (request->is_in_place) return replace(arena, path, source, hip, diag);
  if (!request->output) {
    fputs(hip, stdout);
    return true;
  }
  const char *from = path_resolve(arena, path), *to = path_resolve(arena, request->output);
  if (from && to && !strcmp(from, to))
    return diag_error(diag, "-o would overwrite the input %s; -inplace keeps a copy", path);
  return file_write(request->output, hip, strlen(hip), diag);
}

int standin_hipify(Arena *arena, const char *const *arguments) {
  HipifyRequest request = {0};
  Diag diag;
  bool succeeded = parse(arena, arguments, &request, &diag);
  for (size_t i = 0; succeeded && i < request.sources.count; i++)
    succeeded = convert(arena, &request, request.sources.items[i], &diag);
  if (!succeeded) return standin_fail("hipify-perl", "%s", diag.message);
  fputs("warplab: note: the stand-in for hipify-perl renames only what the virtual GPU knows, "
        "and keeps no statistics\n",
        stderr);
  return STATUS_OK;
}
