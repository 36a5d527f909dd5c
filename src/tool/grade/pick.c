#include "tool/grade/pick.h"

#include <strings.h>

#include "base/file.h"
#include "tool/grade/picking.h"

enum { LISTED_NAMES = 6 };

typedef struct {
  const HandinFile *file;
  Dialect dialect; // by its extension
  uint64_t version;
  bool is_dropped;
} Candidate;

typedef VEC(Candidate) Candidates;

// "a, b, c and 4 more".
static const char *list_names(Arena *arena, const Strings *names) {
  Strings listed = *names;
  if (listed.count > LISTED_NAMES) listed.count = LISTED_NAMES;
  const char *list = strings_join(arena, &listed, ", ");
  if (names->count <= LISTED_NAMES) return list;
  return arena_format(arena, "%s and %zu more", list, names->count - LISTED_NAMES);
}

static const char *describe_refusal(Arena *arena, const HandinFile *file) {
  return arena_format(arena, "%s %s", *file->name ? file->name : "the submission", file->refusal);
}

Strings pick_refusals(Arena *arena, const Handin *handin) {
  Strings lines = {0};
  VEC_FOR_EACH (file, &handin->files) {
    if (file->refusal && lines.count < LISTED_NAMES)
      strings_add(arena, &lines, describe_refusal(arena, file));
  }
  return lines;
}

static void fail(Pick *pick, const char *mistake, const char *reason) {
  pick->mistake = mistake;
  pick->reason = reason;
}

void pick_explain_absence(Arena *arena, const Handin *handin, const char *wanted, Pick *pick) {
  Strings refusals = pick_refusals(arena, handin), names = {0};
  VEC_FOR_EACH (file, &handin->files) strings_add(arena, &names, file->name);
  if (refusals.count)
    fail(pick, "unreadable-file",
         arena_format(arena, "no readable %s: %s", wanted, list_names(arena, &refusals)));
  else
    fail(pick, "missing-file",
         arena_format(arena, "%s is missing; the submission %s%s", wanted,
                      names.count ? "holds " : "is empty", list_names(arena, &names)));
}

void pick_explain_ambiguity(Arena *arena, const char *noun, const Strings *names, Pick *pick) {
  fail(pick, "ambiguous-file",
       arena_format(arena, "ambiguous: %zu %s could be the one to grade: %s", names->count, noun,
                    list_names(arena, names)));
}

bool pick_same_content(const char *first, const char *second) {
  Arena arena = {0};
  size_t length = 0, other_length = 0;
  const char *a = first ? file_read(&arena, first, &length, NULL) : NULL;
  const char *b = second ? file_read(&arena, second, &other_length, NULL) : NULL;
  bool is_same = a && b && length == other_length && !memcmp(a, b, length);
  arena_free(&arena);
  return is_same;
}

static bool is_starter(const Lab *lab, const Candidate *candidate) {
  Arena arena = {0};
  Diag diag;
  const char *starter = translate_file(&arena, lab, candidate->dialect, lab->starter, &diag);
  bool is_same =
      starter && candidate->file->path && files_match(&arena, candidate->file->path, starter);
  arena_free(&arena);
  return is_same;
}

// Suffixes may be on the file or on the archive that held it: "hw-1/saxpy.cu".
static const char *name_without_versions(Arena *arena, const char *name, uint64_t *sum) {
  const char *plain = "";
  *sum = 0;
  for (size_t length; *name; name += length + (name[length] != '\0')) {
    length = strcspn(name, "/");
    uint64_t version = 0;
    plain = path_join(arena, plain,
                      name_without_version(arena, arena_string(arena, name, length), &version));
    *sum += version;
  }
  return plain;
}

bool pick_was_uploaded_again(const HandinFile *later, const HandinFile *earlier) {
  if (later->upload <= earlier->upload) return false;
  Arena arena = {0};
  uint64_t sum = 0, earlier_sum = 0;
  bool is_alike = !strcasecmp(name_without_versions(&arena, later->name, &sum),
                              name_without_versions(&arena, earlier->name, &earlier_sum));
  arena_free(&arena);
  return is_alike && (sum != earlier_sum || !strcmp(later->name, earlier->name));
}

static bool is_resubmission(const Candidate *later, const Candidate *earlier) {
  const HandinFile *a = later->file, *b = earlier->file;
  if (a->upload != b->upload) return pick_was_uploaded_again(a, b);
  size_t folder = (size_t)(path_name(a->name) - a->name);
  return later->version > earlier->version && later->dialect == earlier->dialect &&
         path_name(b->name) == b->name + folder && !strncmp(a->name, b->name, folder);
}

static void drop_resubmitted(Candidates *candidates) {
  VEC_FOR_EACH (earlier, candidates) {
    VEC_FOR_EACH (later, candidates) {
      if (!earlier->is_dropped) earlier->is_dropped = is_resubmission(later, earlier);
    }
  }
}

// The one that is left, if all the others are copies of it or of the starter. Else NULL.
static const Candidate *choose(const Lab *lab, const Candidates *candidates) {
  const Candidate *chosen = NULL, *starter = NULL;
  VEC_FOR_EACH (candidate, candidates) {
    if (candidate->is_dropped) continue;
    if (is_starter(lab, candidate))
      starter = starter ? starter : candidate;
    else if (!chosen)
      chosen = candidate;
    else if (!pick_same_content(chosen->file->path, candidate->file->path))
      return NULL;
  }
  return chosen ? chosen : starter;
}

static void pick_file(Arena *arena, const Handin *handin, const Lab *lab, Pick *pick) {
  enum { MOST_CANDIDATES = 100 };
  const char *const wanted[] = {[DIALECT_CUDA] = arena_format(arena, "%s.cu", lab->name),
                                [DIALECT_HIP] = arena_format(arena, "%s.hip", lab->name)};
  Candidates candidates = {0};
  Strings names = {0};
  VEC_FOR_EACH (file, &handin->files) {
    for (Dialect dialect = DIALECT_CUDA; dialect <= DIALECT_HIP; dialect++) {
      Candidate candidate = {.file = file, .dialect = dialect};
      if (name_escapes(file->name) ||
          !name_matches(path_name(file->name), wanted[dialect], &candidate.version))
        continue;
      VEC_PUSH(&candidates, candidate);
      strings_add(arena, &names, file->name);
    }
  }
  if (candidates.count <= MOST_CANDIDATES) drop_resubmitted(&candidates);
  const Candidate *chosen = choose(lab, &candidates);
  if (!candidates.count) {
    pick_explain_absence(arena, handin, lab->starter, pick);
  } else if (!chosen) {
    pick_explain_ambiguity(arena, "files", &names, pick);
  } else if (chosen->file->refusal) {
    fail(pick, "unreadable-file", describe_refusal(arena, chosen->file));
  } else {
    pick->own_name = chosen->file->name;
    pick->is_starter = is_starter(lab, chosen);
    const char *name =
        arena_format(arena, "%.*s%s", (int)(path_name(pick->own_name) - pick->own_name),
                     pick->own_name, wanted[chosen->dialect]);
    VEC_PUSH(&pick->files, (PickedFile){name, chosen->file->path});
    pick_includes(arena, handin, lab, pick);
    if (names.count > 1)
      strings_add(
          arena, &pick->notes,
          arena_format(arena, "graded %s, out of %s", pick->own_name, list_names(arena, &names)));
  }
  VEC_FREE(&candidates);
}

Pick pick_files(Arena *arena, const Handin *handin, const Lab *lab) {
  Pick pick = {0};
  if (handin->refusal)
    fail(&pick, "unreadable-file", handin->refusal);
  else if (lab->is_folder)
    pick_folder(arena, handin, lab, &pick);
  else
    pick_file(arena, handin, lab, &pick);
  PickedFile *grown = pick.files.items;
  if (grown) pick.files.items = arena_copy(arena, grown, pick.files.count * sizeof *grown);
  free(grown);
  return pick;
}
