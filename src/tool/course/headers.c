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
                                     Headers *staged) {
  const char *beside = path_folder(arena, attempt->file);
  for (size_t i = 0; i < headers->names.count; i++) {
    const char *name = headers->names.items[i];
    const char *copy = text_starts_with(name, "harness/")
                           ? arena_format(arena, "%s/../../%s", beside, name)
                           : path_join(arena, beside, path_name(name));
    copy = path_resolve(arena, copy);
    if (!copy || !pack_is_header(name) || strchr(copy, ';') ||
        files_match_at(arena, headers, i, copy))
      continue;
    STRINGS_ADD(arena, &staged->flags, "-Xclang", "-remap-file", "-Xclang",
                arena_format(arena, "%s;%s/%s", copy, staged->folder, name));
    if (!path_is_inside(copy, attempt->lab->pack->folder))
      staged->note = arena_format(
          arena, "note: your %s differs from the lab's own, which is used in its place\n",
          path_name(name));
  }
}

bool headers_stage(Arena *arena, const Attempt *attempt, const Files *given, const Files *harness,
                   Headers *staged, Diag *diag) {
  Files headers = {0};
  const char *place = path_join(arena, attempt->lab->chapter_folder, attempt->lab->name);
  add_headers(arena, &headers, place, given);
  add_headers(arena, &headers, "harness", harness);
  // "../../harness" leads only through folders that exist.
  files_add_text(arena, &headers, path_join(arena, place, ".keep"), "");
  const char *root = staged->folder = files_stage(arena, &headers, diag);
  if (!root) return false;
  STRINGS_ADD(arena, &staged->flags, arena_format(arena, "-I%s/%s", root, place),
              arena_format(arena, "-I%s/harness", root));
  if (attempt->build.gpu != GPU_REAL && !attempt->build.sandbox)
    pass_over_changed_copies(arena, attempt, &headers, staged);
  return true;
}
