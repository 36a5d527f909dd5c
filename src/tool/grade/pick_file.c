// A student's files and a lab of one file come in, and each file that may be the answer goes out.
#include <ctype.h>

#include "base/file.h"
#include "base/pattern.h"
#include "tool/grade/picking.h"

enum { FIT_CONTENT, FIT_PART_OF_NAME, FIT_NAME };

static const char *wanted_name(Arena *arena, const Lab *lab, Dialect dialect) {
  return arena_format(arena, "%s.%s", lab->name, dialect == DIALECT_HIP ? "hip" : "cu");
}

static bool is_starter(const Lab *lab, Dialect dialect, const char *path) {
  Arena arena = {0};
  Diag diag;
  const char *starter = translate_file(&arena, lab, dialect, lab->starter, &diag),
             *own = pack_read_text(&arena, path, &diag);
  bool is_same = starter && own && !strcmp(own, starter);
  arena_free(&arena);
  return is_same;
}

static void add_version(Picking *picking, Version version, Dialect dialect) {
  Arena *arena = picking->arena;
  const HandinFile *file = &version.place;
  Pick *pick = &version.pick;
  pick->own_name = file->name;
  if (file->refusal) {
    pick->mistake = "unreadable-file";
    pick->reason = arena_format(arena, "%s %s", file->name, file->refusal);
  } else {
    pick->is_starter = is_starter(picking->lab, dialect, file->path);
    const char *name = arena_format(arena, "%.*s%s", (int)(path_name(file->name) - file->name),
                                    file->name, wanted_name(arena, picking->lab, dialect));
    VEC_PUSH(&pick->files, (PickedFile){name, file->path});
    pick_includes(arena, picking->handin, picking->lab, pick);
  }
  VEC_PUSH(&picking->versions, version);
}

static bool add_if_named(Picking *picking, const HandinFile *file) {
  Version version = {.place = *file, .fit = FIT_NAME};
  for (Dialect dialect = DIALECT_CUDA; dialect <= DIALECT_HIP; dialect++) {
    const char *wanted = wanted_name(picking->arena, picking->lab, dialect);
    if (!name_matches(path_name(file->name), wanted, &version.suffix)) continue;
    add_version(picking, version, dialect);
    return true;
  }
  return false;
}

static void add_misnamed(Picking *picking, const HandinFile *file, size_t fit) {
  bool is_hip = pack_has_extension(pick_without_txt(picking->arena, file->name), ".hip") ||
                (file->path && dialect_of_file(picking->arena, file->path) == DIALECT_HIP);
  Dialect dialect = is_hip ? DIALECT_HIP : DIALECT_CUDA;
  const char *wanted = wanted_name(picking->arena, picking->lab, dialect);
  add_version(picking, (Version){.place = *file, .fit = fit, .stands_for = wanted}, dialect);
}

static const char *letters_of(Arena *arena, const char *name) {
  char *letters = arena_alloc(arena, strlen(name) + 1), *to = letters;
  for (; *name; name++)
    if (isalnum((unsigned char)*name)) *to++ = (char)tolower((unsigned char)*name);
  return letters;
}

// The lab with the longest name that is part of the file's, as in "Ann_VectorAdd_final.cu".
static const Lab *lab_in_name(Arena *arena, const Pack *pack, const char *name) {
  const char *letters = letters_of(arena, name);
  const Lab *found = NULL;
  for (const Lab *lab = pack->labs; lab < pack->labs + pack->lab_count; lab++)
    if (strstr(letters, letters_of(arena, lab->name)) &&
        (!found || strlen(lab->name) > strlen(found->name)))
      found = lab;
  return found;
}

static bool may_be_answer(Arena *arena, const Lab *lab, const HandinFile *file) {
  const char *name = pick_without_txt(arena, path_name(file->name));
  uint64_t suffix = 0;
  bool is_source = pattern_matches_any_case("*.cu *.hip *.cuda *.cpp *.cc *.cxx *.c", name) ||
                   name_matches(name, lab->name, &suffix);
  if (!file->path || !is_source || pick_is_in_folder(file->name, "harness")) return false;
  for (const char **given = lab->given.items; given && *given; given++)
    if (!strcmp(name, path_name(*given)) ||
        !strcmp(name, translate_text(arena, NULL, DIALECT_HIP, path_name(*given))))
      return false;
  return !pick_is_for_other_use(lab, file->name);
}

static bool resembles_starter(Arena *arena, const Lab *lab, const HandinFile *file) {
  return pick_resembles(file->path, pack_path(arena, lab->folder, lab->starter));
}

// With nothing else to judge, the only source file is taken unless it looks like another lab's.
static void add_lone(Picking *picking, const HandinFile *file) {
  const Pack *pack = picking->lab->pack;
  for (const Lab *lab = pack->labs; lab < pack->labs + pack->lab_count; lab++)
    if (resembles_starter(picking->arena, lab, file)) return;
  add_misnamed(picking, file, FIT_CONTENT);
}

void pick_file_versions(Picking *picking) {
  const Lab *lab = picking->lab;
  const HandinFile *stray = NULL;
  size_t strays = 0;
  VEC_FOR_EACH (file, &picking->handin->files) {
    if (picking->versions.count == MOST_VERSIONS) break;
    if (name_escapes(file->name) || (picking->chosen && !pick_is_chosen(picking, file->name)) ||
        add_if_named(picking, file))
      continue;
    Arena scratch = {0};
    if (picking->chosen) {
      add_misnamed(picking, file, FIT_NAME);
    } else if (may_be_answer(&scratch, lab, file)) {
      const Lab *named = lab_in_name(&scratch, lab->pack, path_name(file->name));
      bool is_free = !named || !strcmp(named->name, lab->name);
      // A whole program need keep none of the starter's functions.
      bool fits =
          (is_free && named && lab->kind == LAB_PROGRAM) || resembles_starter(&scratch, lab, file);
      if (fits && is_free) add_misnamed(picking, file, named ? FIT_PART_OF_NAME : FIT_CONTENT);
      if (fits && !is_free && !resembles_starter(&scratch, named, file))
        picking->passed_over = file->name;
      if (!fits && is_free && !strays++) stray = file;
    }
    arena_free(&scratch);
  }
  bool has_work = false;
  VEC_FOR_EACH (version, &picking->versions)
    has_work |= !version->pick.is_starter || lab->kind == LAB_FUNCTION;
  if (!has_work && strays == 1) add_lone(picking, stray);
}
