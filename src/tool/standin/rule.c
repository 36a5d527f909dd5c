#include "tool/standin/rule.h"

#include <string.h>

#include "base/file.h"
#include "base/pattern.h"
#include "tool/toolchain/install.h"

static void write_word(Text *out, const char *word) {
  for (; *word; word++)
    text_format(out, "%s%c", *word == '$' ? "$" : strchr(" #", *word) ? "\\" : "", *word);
}

static bool is_systems(Arena *arena, const char *path) {
  const char *real = path_resolve(arena, path);
  const char *own = path_resolve(arena, install_path(arena, "share/warplab/include"));
  return real && (pattern_matches("/usr/include/* /usr/lib/* /usr/local/include/*", real) ||
                  (own && path_is_inside(real, own)) ||
                  path_is_inside(path, install_path(arena, INSTALL_CCCL_FOLDER)));
}

void rule_write(Text *out, const CompilerCall *call, const char *target, const char *source,
                const Strings *files) {
  Arena arena = {0};
  Strings headers = {0};
  for (const char **file = files->items; file && *file; file++)
    if (strcmp(*file, source) != 0 && !(call->rule_omits_system && is_systems(&arena, *file)))
      strings_add(&arena, &headers, *file);
  if (call->rule_target)
    text_format(out, "%s", call->rule_target);
  else
    write_word(out, target);
  text_format(out, ": ");
  write_word(out, source);
  for (size_t i = 0; i < headers.count; i++) {
    text_format(out, " \\\n  ");
    write_word(out, headers.items[i]);
  }
  text_format(out, "\n");
  for (size_t i = 0; i < headers.count && call->rule_has_phony_targets; i++) {
    write_word(out, headers.items[i]);
    text_format(out, ":\n");
  }
  arena_free(&arena);
}
