#include "tool/grade/likeness_store.h"

#include "base/file.h"
#include "base/utf8.h"

enum { KEPT_BYTES = LIKENESS_KEPT_KB << 10 };

const char *likeness_kept_name(Arena *arena, const char *key, const Lab *lab) {
  return arena_format(arena, "results/%s/%s.txt", key, lab->name);
}

static void add_code(Text *out, const Lab *lab, const Pick *pick, bool is_labelled) {
  VEC_FOR_EACH (file, &pick->files) {
    if (out->length > KEPT_BYTES || (lab->is_folder && !files_is_code(file->name))) continue;
    Arena arena = {0};
    Diag not_text;
    const char *text = pack_read_text(&arena, file->path, &not_text);
    // A large library in the starter must not crowd out the student's own code.
    const char *given =
        lab->is_folder
            ? pack_read_text(
                  &arena,
                  path_join(&arena, pack_path(&arena, lab->folder, lab->starter), file->name),
                  &not_text)
            : NULL;
    if (text && given && !strcmp(text, given)) text = NULL;
    if (text && is_labelled) {
      const char *name = lab->is_folder || file > pick->files.items ? file->name : pick->own_name;
      text_format(out, "%s// ==> %.*s <==\n", out->length ? "\n" : "", (int)strcspn(name, "\n"),
                  name);
    }
    if (text) text_format(out, "%s", text);
    arena_free(&arena);
  }
}

bool likeness_keep(const char *out, const char *key, const Lab *lab, const Pick *pick, Diag *diag) {
  Arena arena = {0};
  Text code = {0};
  for (const Pick *version = pick; version; version = version->rival)
    add_code(&code, lab, version, pick->rival || pick->files.count > 1);
  if (code.length > KEPT_BYTES) code.bytes[code.length = utf8_start(code.bytes, KEPT_BYTES)] = '\0';
  const char *path = path_join(&arena, out, likeness_kept_name(&arena, key, lab));
  bool is_kept = true;
  if (!code.length)
    folder_remove(path);
  else if (!files_match(&arena, path, code.bytes))
    is_kept = folder_make(path_folder(&arena, path), diag) &&
              file_write(path, code.bytes, code.length, diag);
  text_free(&code);
  arena_free(&arena);
  return is_kept;
}
