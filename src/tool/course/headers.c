#include "tool/course/headers.h"

#include "base/file.h"

static void add_headers(Arena *arena, Files *files, const char *folder, const Files *more) {
  for (size_t i = 0; i < more->names.count; i++)
    if (pack_is_header(more->names.items[i]) || pack_is_source(more->names.items[i]))
      files_add_text(arena, files, path_join(arena, folder, more->names.items[i]),
                     more->texts.items[i]);
}

// A compiler looks beside the file first, where a workspace has copies that no grader will see.
// Only clang can be told to read another file in the place of one.
static void pass_over_changed_copies(Arena *arena, const Attempt *attempt, const Files *headers,
                                     const char *root, Strings *flags) {
  const char *beside = path_folder(arena, attempt->file);
  for (size_t i = 0; i < headers->names.count; i++) {
    const char *name = headers->names.items[i];
    const char *copy = text_starts_with(name, "harness/")
                           ? arena_format(arena, "%s/../../%s", beside, name)
                           : path_join(arena, beside, path_name(name));
    copy = path_resolve(arena, copy);
    if (copy && pack_is_header(name) && !strchr(copy, ';') &&
        !files_match_at(arena, headers, i, copy))
      STRINGS_ADD(arena, flags, "-Xclang", "-remap-file", "-Xclang",
                  arena_format(arena, "%s;%s/%s", copy, root, name));
  }
}

const char *headers_stage(Arena *arena, const Attempt *attempt, const Files *given,
                          const Files *harness, Strings *flags, Diag *diag) {
  Files headers = {0};
  const char *place = path_join(arena, attempt->lab->chapter_folder, attempt->lab->name);
  add_headers(arena, &headers, place, given);
  add_headers(arena, &headers, "harness", harness);
  // "../../harness" leads only through folders that exist.
  files_add_text(arena, &headers, path_join(arena, place, ".keep"), "");
  const char *root = files_stage(arena, &headers, diag);
  if (!root) return NULL;
  STRINGS_ADD(arena, flags, arena_format(arena, "-I%s/%s", root, place),
              arena_format(arena, "-I%s/harness", root));
  if (attempt->build.gpu != GPU_REAL && !attempt->build.sandbox)
    pass_over_changed_copies(arena, attempt, &headers, root, flags);
  return root;
}
