#include "grade/pick.h"

#include <strings.h>

#include "base/file.h"

enum { LISTED_NAMES = 6 };

typedef struct {
  const HandinFile *file;
  Dialect dialect; // by its extension
  uint64_t version;
  bool is_dropped;
} Candidate;

typedef VEC(Candidate) Candidates;

static const char *list_names(Arena *arena, const Strings *names) {
  const char *list = "";
  for (size_t i = 0; i < names->count && i < LISTED_NAMES; i++)
    list = arena_format(arena, "%s%s%s", list, i ? ", " : "", names->items[i]);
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

static void explain_absence(Arena *arena, const Handin *handin, const char *wanted, Pick *pick) {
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

// A file that cannot be read equals no other.
static bool same_content(const char *first, const char *second) {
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
  const char *starter = translate_file(&arena, lab, candidate->dialect,
                                       translate_starter_name(&arena, lab, DIALECT_CUDA), &diag);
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

static bool is_resubmission(const Candidate *later, const Candidate *earlier) {
  const HandinFile *a = later->file, *b = earlier->file;
  Arena arena = {0};
  uint64_t a_sum = 0, b_sum = 0;
  bool is_later = false;
  if (a->upload != b->upload) {
    is_later = a->upload > b->upload && !strcasecmp(name_without_versions(&arena, a->name, &a_sum),
                                                    name_without_versions(&arena, b->name, &b_sum));
    is_later &= a_sum != b_sum || !strcmp(a->name, b->name);
  } else {
    is_later = later->version > earlier->version && later->dialect == earlier->dialect &&
               !strcmp(path_folder(&arena, a->name), path_folder(&arena, b->name));
  }
  arena_free(&arena);
  return is_later;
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
    else if (!same_content(chosen->file->path, candidate->file->path))
      return NULL;
  }
  return chosen ? chosen : starter;
}

static bool is_given(Arena *arena, const Lab *lab, const char *name) {
  Files given = {0};
  Diag diag;
  files_add_given(arena, &given, lab, DIALECT_CUDA, &diag);
  files_add_harness(arena, &given, DIALECT_CUDA, &diag);
  for (size_t i = 0; i < given.names.count; i++)
    if (!strcmp(given.names.items[i], name)) return true;
  return false;
}

static bool is_picked(const Pick *pick, const char *name) {
  VEC_FOR_EACH (file, &pick->files) {
    if (!strcmp(file->name, name)) return true;
  }
  return false;
}

// The newest file that stands for `name`, which is relative to `folder`.
static const HandinFile *find_newest(const Handin *handin, const char *folder, const char *name) {
  Arena arena = {0};
  const char *wanted = strcmp(folder, ".") ? path_join(&arena, folder, name) : name;
  const HandinFile *newest = NULL;
  uint64_t newest_version = 0, version = 0;
  VEC_FOR_EACH (file, &handin->files) {
    if (!file->path || !name_matches(&arena, file->name, wanted, &version)) continue;
    if (newest && (file->upload != newest->upload ? file->upload < newest->upload
                                                  : version <= newest_version))
      continue;
    newest = file;
    newest_version = version;
  }
  arena_free(&arena);
  return newest;
}

// include = "#" "include" '"' name '"'. Returns the next one's name, or NULL.
static const char *next_include(Arena *arena, const char **text) {
  for (const char *at; (at = strchr(*text, '#'));) {
    *text = at + 1 + strspn(at + 1, " \t");
    if (strncmp(*text, "include", strlen("include")) != 0) continue;
    *text += strlen("include");
    *text += strspn(*text, " \t");
    if (**text != '"') continue;
    const char *name = *text + (strncmp(*text, "\"./", 3) ? 1 : 3);
    return arena_string(arena, name, strcspn(name, "\"\n"));
  }
  return NULL;
}

// The lab's own headers always come from the pack, whatever the student has made of their copies.
static void add_includes(Arena *arena, const Handin *handin, const Lab *lab, Pick *pick) {
  enum { MOST_INCLUDES = 200 };
  const char *folder = path_folder(arena, pick->own_name);
  size_t includes = 0;
  for (size_t i = 0; i < pick->files.count; i++) {
    Arena scratch = {0};
    const char *text = file_read(&scratch, pick->files.items[i].path, NULL, NULL);
    const char *inner = path_folder(&scratch, pick->files.items[i].name);
    for (const char *name;
         text && includes++ < MOST_INCLUDES && (name = next_include(&scratch, &text));) {
      if (strcmp(inner, ".") != 0) name = path_join(&scratch, inner, name);
      const HandinFile *file = name_escapes(name) ? NULL : find_newest(handin, folder, name);
      if (file && !is_picked(pick, name) && !is_given(&scratch, lab, name))
        VEC_PUSH(&pick->files, (PickedFile){arena_format(arena, "%s", name), file->path});
    }
    arena_free(&scratch);
  }
}

static void pick_file(Arena *arena, const Handin *handin, const Lab *lab, Pick *pick) {
  enum { MOST_CANDIDATES = 100 };
  Candidates candidates = {0};
  Strings names = {0};
  VEC_FOR_EACH (file, &handin->files) {
    for (Dialect dialect = DIALECT_CUDA; dialect <= DIALECT_HIP; dialect++) {
      Candidate candidate = {.file = file, .dialect = dialect};
      if (name_escapes(file->name) ||
          !name_matches(arena, path_name(file->name), translate_starter_name(arena, lab, dialect),
                        &candidate.version))
        continue;
      VEC_PUSH(&candidates, candidate);
      strings_add(arena, &names, file->name);
    }
  }
  if (candidates.count <= MOST_CANDIDATES) drop_resubmitted(&candidates);
  const Candidate *chosen = choose(lab, &candidates);
  if (!candidates.count) {
    explain_absence(arena, handin, translate_starter_name(arena, lab, DIALECT_CUDA), pick);
  } else if (!chosen) {
    fail(pick, "ambiguous-file",
         arena_format(arena, "ambiguous: %zu different files could be the one to grade: %s",
                      names.count, list_names(arena, &names)));
  } else if (chosen->file->refusal) {
    fail(pick, "unreadable-file", describe_refusal(arena, chosen->file));
  } else {
    pick->own_name = chosen->file->name;
    pick->is_starter = is_starter(lab, chosen);
    VEC_PUSH(&pick->files,
             (PickedFile){translate_starter_name(arena, lab, chosen->dialect), chosen->file->path});
    add_includes(arena, handin, lab, pick);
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
  else
    pick_file(arena, handin, lab, &pick);
  return pick;
}
