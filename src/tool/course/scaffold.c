#include "tool/course/scaffold.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "tool/course/files.h"

static const char TEMPLATE_NAME[] = "example";

static const char *template_path(Arena *arena, const char *name) {
  return arena_format(arena, "%s/templates/%s", pack_builtin_folder(arena), name);
}

static bool is_empty(Arena *arena, const char *folder) {
  const char **name = folder_list(arena, folder, NULL);
  while (name && *name && **name == '.') name++;
  return name ? !*name : !file_exists(folder);
}

// After the last lab of the pack.
static const char *next_place(Arena *arena, const char *folder, const char *name, Diag *diag) {
  const Pack *pack = pack_load(arena, folder, diag);
  if (!pack) return NULL;
  for (size_t i = 0; i < pack->lab_count; i++)
    if (!strcmp(pack->labs[i].name, name))
      return diag_error(diag, "%s has a lab named %s already; name a new one with --lab", folder,
                        name),
             NULL;
  const Lab *last = &pack->labs[pack->lab_count - 1];
  return arena_format(arena, "%s/%02lu_%s", last->chapter_folder,
                      strtoul(path_name(last->folder), NULL, 10) + 1, name);
}

const char *scaffold_lab(Arena *arena, const char *folder, const char *name, const char *kind,
                         Diag *diag) {
  if (!pack_is_lab_name(name))
    return diag_error(diag, "a lab's name has only a-z, 0-9 and _, which '%s' does not", name),
           NULL;
  const char *settings = pack_path(arena, folder, "pack.ini");
  bool is_new = !file_exists(settings);
  if (is_new && !is_empty(arena, folder))
    return diag_error(diag, "%s is neither empty nor a pack, and was left as it is", folder), NULL;
  const char *place =
      is_new ? arena_format(arena, "1_labs/01_%s", name) : next_place(arena, folder, name, diag);
  Files files = {0};
  if (!place || !files_add_copy(arena, &files, template_path(arena, kind), ".", diag)) return NULL;
  for (size_t i = 0; i < files.names.count; i++) {
    files.names.items[i] = text_replace(arena, files.names.items[i], TEMPLATE_NAME, name);
    files.texts.items[i] = text_replace(arena, files.texts.items[i], TEMPLATE_NAME, name);
    files.lengths[i] = strlen(files.texts.items[i]);
  }
  place = path_join(arena, folder, place);
  bool is_made = files_place_beside(arena, &files, place, diag) &&
                 (!is_new || file_copy(template_path(arena, "pack.ini"), settings, diag));
  return is_made ? place : NULL;
}
