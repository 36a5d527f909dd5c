// A student's files and a lab with a Makefile come in, and the files of the folder that stands for
// the lab's starter go out.
#include "base/file.h"
#include "tool/course/tree.h"
#include "tool/grade/picking.h"

typedef struct {
  HandinFile folder; // its name is "" or ends in a slash
  bool is_named;     // after the lab
  size_t score;      // how many of the starter's files it has
} Root;

typedef struct {
  Arena *arena;
  const Lab *lab;
  const char *starter; // its folder
  Strings names;       // of its files
  VEC(Root *) roots;
  Map roots_by_name;
} Search;

static bool has_component(Arena *arena, const char *path, const char *wanted) {
  uint64_t version = 0;
  for (size_t length; *path; path += length + 1) {
    length = strcspn(path, "/");
    const char *name = arena_string(arena, path, length), *plain = pack_after_number(name);
    if (name_matches(plain ? plain : name, wanted, &version)) return true;
  }
  return false;
}

// A workspace also holds the other labs, and backups of this one.
static bool is_for_other_use(Arena *arena, const Lab *lab, const char *folder, bool is_named) {
  const Pack *pack = lab->pack;
  for (const Lab *other = pack->labs; !is_named && other < pack->labs + pack->lab_count; other++)
    if (has_component(arena, folder, other->name)) return true;
  return has_component(arena, folder, "backups");
}

static Root *root_at(Search *search, const HandinFile *file, size_t length) {
  void **slot = map_slot(&search->roots_by_name, file->name, length);
  if (*slot) return *slot;
  Arena scratch = {0};
  Root *root = *slot = ARENA_NEW(search->arena, Root, 1);
  root->folder =
      (HandinFile){.name = arena_string(search->arena, file->name, length), .upload = file->upload};
  root->is_named = has_component(&scratch, root->folder.name, search->lab->name);
  if (!is_for_other_use(&scratch, search->lab, root->folder.name, root->is_named))
    VEC_PUSH(&search->roots, root);
  arena_free(&scratch);
  return root;
}

// The starter's spelling of a file's name within its root, or NULL.
static const char *starter_name(const Search *search, const char *name, bool may_be_renamed) {
  uint64_t version = 0;
  for (size_t i = 0; i < search->names.count; i++)
    if (!strcmp(name, search->names.items[i])) return search->names.items[i];
  for (size_t i = 0; i < search->names.count; i++)
    if (name_matches(name, search->names.items[i], &version) && (!version || may_be_renamed))
      return search->names.items[i];
  return NULL;
}

// Canvas adds its suffix to what was uploaded, and not to the files in an uploaded zip.
static bool may_be_renamed(const HandinFile *file) {
  return file->upload && !strchr(file->name, '/');
}

static void find_roots(Search *search, const Handin *handin) {
  VEC_FOR_EACH (file, &handin->files) {
    for (const char *rest = file->name; file->path && rest;) {
      if (starter_name(search, rest, may_be_renamed(file)))
        root_at(search, file, (size_t)(rest - file->name))->score++;
      rest = strchr(rest, '/');
      if (rest) rest++;
    }
  }
}

static bool is_better(const Root *a, const Root *b) {
  if (pick_was_uploaded_again(&a->folder, &b->folder)) return true;
  if (pick_was_uploaded_again(&b->folder, &a->folder)) return false;
  return a->is_named != b->is_named ? a->is_named : a->score > b->score;
}

static int by_name(const void *a, const void *b) {
  return strcmp(((const PickedFile *)a)->name, ((const PickedFile *)b)->name);
}

static void take_files(Search *search, const Handin *handin, const char *root, Pick *pick) {
  Map taken = {0};
  VEC_FOR_EACH (file, &handin->files) {
    if (!file->path || !text_starts_with(file->name, root)) continue;
    uint64_t version = 0;
    const char *own = file->name + strlen(root),
               *name = starter_name(search, own, may_be_renamed(file));
    if (!name)
      name = may_be_renamed(file) ? name_without_version(search->arena, own, &version) : own;
    const HandinFile *rival = map_get_name(&taken, name);
    if (rival &&
        (file->upload != rival->upload ? file->upload < rival->upload : strcmp(own, name) != 0))
      continue;
    map_put_name(&taken, name, file);
    if (!rival) VEC_PUSH(&pick->files, (PickedFile){.name = name});
  }
  pick->is_starter = pick->files.count == search->names.count;
  VEC_FOR_EACH (file, &pick->files) {
    file->path = ((const HandinFile *)map_get_name(&taken, file->name))->path;
    pick->is_starter =
        pick->is_starter &&
        pick_same_content(file->path, path_join(search->arena, search->starter, file->name));
  }
  qsort(pick->files.items, pick->files.count, sizeof(PickedFile), by_name);
  map_free(&taken);
}

void pick_folder(Arena *arena, const Handin *handin, const Lab *lab, Pick *pick) {
  Search search = {
      .arena = arena, .lab = lab, .starter = path_join(arena, lab->folder, lab->starter)};
  Diag diag; // a pack that cannot be read fails in the verdict
  tree_list(arena, search.starter, &search.names, &diag);
  find_roots(&search, handin);
  const Root *best = NULL;
  Strings rivals = {0};
  VEC_FOR_EACH (root, &search.roots) {
    if (!best || is_better(*root, best)) best = *root;
  }
  VEC_FOR_EACH (root, &search.roots) {
    if (!is_better(best, *root))
      strings_add(arena, &rivals, *(*root)->folder.name ? (*root)->folder.name : "./");
  }
  if (!best) {
    pick_explain_absence(arena, handin,
                         arena_format(arena, "a folder like %s's starter", lab->name), pick);
  } else if (rivals.count > 1) {
    pick_explain_ambiguity(arena, "folders", &rivals, pick);
  } else {
    pick->own_name = rivals.items[0];
    take_files(&search, handin, best->folder.name, pick);
  }
  VEC_FREE(&search.roots);
  map_free(&search.roots_by_name);
}
