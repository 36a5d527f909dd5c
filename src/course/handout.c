#include "course/handout.h"

#include <string.h>

#include "base/file.h"

static bool copy_lab(Arena *arena, const Lab *lab, const char *to_pack, Diag *diag) {
  const char *to = arena_format(arena, "%s%s", to_pack, lab->folder + strlen(lab->pack->folder));
  Strings names = {0};
  STRINGS_ADD(arena, &names, "lab.ini", "lesson.md", "hints.md",
              arena_format(arena, "%s.cu", lab->name));
  strings_add_all(arena, &names, lab->given.items);
  if (!folder_make(to, diag)) return false;
  for (size_t i = 0; i < names.count; i++) {
    const char *from = path_join(arena, lab->folder, names.items[i]);
    if (file_exists(from) && !file_copy(from, path_join(arena, to, names.items[i]), diag))
      return false;
  }
  return true;
}

bool handout_write(Arena *arena, const Pack *pack, const char *folder, Diag *diag) {
  if (file_exists(folder)) return diag_error(diag, "%s exists already; name a new folder", folder);
  for (size_t i = 0; i < pack->lab_count; i++)
    if (!copy_lab(arena, &pack->labs[i], folder, diag)) return false;
  return file_copy(path_join(arena, pack->folder, "pack.ini"), path_join(arena, folder, "pack.ini"),
                   diag);
}
