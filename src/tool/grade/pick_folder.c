// A student's files and a lab with a Makefile come in, and each folder that may stand for the lab's
// starter goes out.
#include "base/file.h"
#include "tool/course/tree.h"
#include "tool/grade/picking.h"

typedef struct {
  const char *name; // "", or ending in a slash
  uint64_t upload;
  size_t score;  // how many of the starter's files it has
  bool has_code; // among those, and not only a Makefile or a README
} Root;

typedef struct {
  Picking *picking;
  Arena *arena;
  const char *starter; // its folder
  Strings names;       // of its files
  VEC(Root *) roots;
} FolderSearch;

// The starter's file that `name` stands for within its root, or NULL. `suffix` is not 0 if that
// takes more than a change of case, as with "step (2).cu" or "step.cu.txt".
static const char *starter_name(const FolderSearch *search, const char *name, uint64_t *suffix) {
  *suffix = 0;
  if (strings_have(&search->names, name)) return name;
  const char *plain = pick_without_txt(search->arena, name);
  for (const char **wanted = search->names.items; wanted && *wanted; wanted++) {
    if (name_matches(name, *wanted, suffix)) return *wanted;
    if (plain != name && name_matches(plain, *wanted, suffix)) return ++*suffix, *wanted;
  }
  *suffix = 0;
  return NULL;
}

static void find_roots(FolderSearch *search) {
  Map by_name = {0};
  uint64_t suffix = 0;
  VEC_FOR_EACH (file, &search->picking->handin->files) {
    for (const char *rest = file->name; file->path && rest;) {
      const char *name = starter_name(search, rest, &suffix);
      size_t length = (size_t)(rest - file->name);
      rest = strchr(rest, '/');
      if (rest) rest++;
      if (!name) continue;
      Root **root = (Root **)map_slot(&by_name, file->name, length);
      if (!*root) {
        *root = ARENA_NEW(search->arena, Root, 1);
        **root = (Root){arena_string(search->arena, file->name, length), .upload = file->upload};
        VEC_PUSH(&search->roots, *root);
      }
      (*root)->score += !suffix || file->upload;
      (*root)->has_code |= name_is_source(name);
    }
  }
  map_free(&by_name);
}

static int by_name(const void *a, const void *b) {
  return strcmp(((const PickedFile *)a)->name, ((const PickedFile *)b)->name);
}

typedef struct {
  const HandinFile *file;
  uint64_t suffix;
  bool is_starters, is_renamed; // by the student
} Taken;

// Canvas adds its suffix to what was uploaded, and not to the files in an uploaded zip. Any other
// suffix is the student's, and is dropped only with `prefers_renamed`.
static void take_files(FolderSearch *search, const Root *root, bool prefers_renamed, Map *taken,
                       Pick *pick) {
  VEC_FOR_EACH (file, &search->picking->handin->files) {
    if (!file->path || !text_starts_with(file->name, root->name)) continue;
    bool is_upload = file->upload && !strchr(file->name, '/');
    Taken one = {.file = file};
    const char *own = file->name + strlen(root->name),
               *name = starter_name(search, own, &one.suffix);
    one.is_renamed = one.suffix && (!is_upload || pack_has_extension(own, ".txt"));
    one.is_starters = name && (!one.is_renamed || prefers_renamed);
    if (!one.is_starters)
      name = is_upload ? name_without_version(search->arena, own, &one.suffix) : own;
    const Taken *rival = map_get_name(taken, name);
    if (rival && (file->upload != rival->file->upload ? file->upload < rival->file->upload
                  : one.suffix != rival->suffix       ? one.suffix < rival->suffix
                                                      : strcmp(own, name) != 0))
      continue;
    map_put_name(taken, name, arena_copy(search->arena, &one, sizeof one));
    if (!rival) VEC_PUSH(&pick->files, (PickedFile){.name = name});
  }
  qsort(pick->files.items, pick->files.count, sizeof(PickedFile), by_name);
}

static void add_version(FolderSearch *search, const Root *root, bool prefers_renamed) {
  Picking *picking = search->picking;
  bool is_named = pick_is_in_folder(root->name, picking->lab->name);
  Version version = {.place = {.name = root->name, .upload = root->upload},
                     .fit = root->score + (is_named ? HANDIN_FILES : 0)};
  Pick *pick = &version.pick;
  pick->own_name = *root->name ? root->name : "./";
  Map taken = {0};
  take_files(search, root, prefers_renamed, &taken, pick);
  size_t starters = 0, changed = 0;
  VEC_FOR_EACH (file, &pick->files) {
    const Taken *one = map_get_name(&taken, file->name);
    file->path = one->file->path;
    starters += one->is_starters;
    changed +=
        !pick_same_content(file->path, path_join(search->arena, search->starter, file->name));
    if (one->is_starters && one->file->modified > version.place.modified)
      version.place.modified = one->file->modified;
    if (!one->is_starters || !one->is_renamed) continue;
    if (pack_has_extension(one->file->name, ".txt")) version.stands_for = file->name;
    version.suffix = one->suffix;
    pick->own_name = one->file->name;
  }
  map_free(&taken);
  pick->is_starter = !changed && starters == search->names.count;
  bool is_wanted = picking->chosen ? pick_is_chosen(picking, pick->own_name)
                                   : !pick_is_for_other_use(picking->lab, root->name);
  if (is_wanted && starters && prefers_renamed == (version.suffix > 0))
    VEC_PUSH(&picking->versions, version);
  else
    VEC_FREE(&pick->files);
}

// A source file under a name of its own takes the place of the starter's file that it resembles.
static void add_misnamed(FolderSearch *search, const HandinFile *file) {
  Picking *picking = search->picking;
  const Lab *lab = picking->lab;
  if (!file->path || !name_is_source(pick_without_txt(search->arena, file->name)) ||
      (picking->chosen ? !pick_is_chosen(picking, file->name)
                       : pick_is_for_other_use(lab, file->name)))
    return;
  for (const char **name = search->names.items; name && *name; name++) {
    if (!pack_is_source(*name) || strings_have(&lab->fixed, *name) ||
        !pick_resembles(file->path, path_join(search->arena, search->starter, *name)))
      continue;
    Version version = {.pick.own_name = file->name, .place = *file, .stands_for = *name};
    VEC_PUSH(&version.pick.files, (PickedFile){*name, file->path});
    VEC_PUSH(&picking->versions, version);
    return;
  }
}

void pick_folder_versions(Picking *picking) {
  const Lab *lab = picking->lab;
  FolderSearch search = {.picking = picking,
                         .arena = picking->arena,
                         .starter = path_join(picking->arena, lab->folder, lab->starter)};
  Diag diag; // a pack that cannot be read fails in the verdict
  tree_list(search.arena, search.starter, &search.names, &diag);
  find_roots(&search);
  const Versions *versions = &picking->versions;
  for (int needs_code = 1; needs_code >= 0 && !versions->count; needs_code--) {
    VEC_FOR_EACH (root, &search.roots) {
      if ((*root)->has_code != needs_code || versions->count >= MOST_VERSIONS) continue;
      add_version(&search, *root, false);
      add_version(&search, *root, true);
    }
  }
  if (!versions->count)
    VEC_FOR_EACH (file, &picking->handin->files) {
      if (versions->count < MOST_VERSIONS) add_misnamed(&search, file);
    }
  VEC_FREE(&search.roots);
}
