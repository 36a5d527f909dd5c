#include "tool/grade/pick.h"

#include <strings.h>

#include "base/file.h"
#include "tool/grade/picking.h"

enum {
  LISTED_NAMES = 6,
  MOST_JUDGED = 3,
  COPYING_SECONDS = 60, // files whose times are this near may just have been copied in turn
};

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

static Pick explain_absence(const Picking *picking) {
  Arena *arena = picking->arena;
  const Lab *lab = picking->lab;
  const char *wanted = picking->chosen ? picking->chosen
                       : lab->is_folder
                           ? arena_format(arena, "a folder like %s's starter", lab->name)
                           : lab->starter;
  Strings refusals = pick_refusals(arena, picking->handin), names = {0};
  VEC_FOR_EACH (file, &picking->handin->files) strings_add(arena, &names, file->name);
  Pick pick = {.mistake = refusals.count ? "unreadable-file" : "missing-file"};
  if (refusals.count)
    pick.reason = arena_format(arena, "no readable %s: %s", wanted, list_names(arena, &refusals));
  else
    pick.reason = arena_format(arena, "%s is missing; the submission %s%s", wanted,
                               names.count ? "holds " : "is empty", list_names(arena, &names));
  // The instructor's slip must not become the student's 0.
  if (picking->chosen)
    return (Pick){.reason = arena_format(arena, "the chosen file: %s", pick.reason)};
  if (picking->passed_over)
    pick.doubt = arena_format(
        arena, "%s is missing; %s may be meant, but is named after another lab, and was not judged",
        wanted, picking->passed_over);
  return pick;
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

// Whether Canvas got `later` after `earlier`, under the same name but for a resubmission's suffix.
static bool was_uploaded_again(const HandinFile *later, const HandinFile *earlier) {
  if (later->upload <= earlier->upload) return false;
  Arena arena = {0};
  uint64_t sum = 0, earlier_sum = 0;
  bool is_alike = !strcasecmp(name_without_versions(&arena, later->name, &sum),
                              name_without_versions(&arena, earlier->name, &earlier_sum));
  arena_free(&arena);
  return is_alike && (sum != earlier_sum || !strcmp(later->name, earlier->name));
}

static bool is_reuploaded(const Version *one, const Version *other) {
  return was_uploaded_again(&other->place, &one->place);
}

static bool is_untouched(const Version *one, const Version *other) {
  return one->pick.is_starter && !other->pick.is_starter;
}

static bool is_copy(const Version *one, const Version *other) {
  const Pick *a = &one->pick, *b = &other->pick;
  bool is_same = other < one && !a->mistake && a->files.count == b->files.count;
  for (size_t i = 0; is_same && i < a->files.count; i++)
    is_same = pick_same_content(a->files.items[i].path, b->files.items[i].path);
  return is_same;
}

static bool is_included(const Version *one, const Version *other) {
  for (size_t i = 1; one->stands_for && i < other->pick.files.count; i++)
    if (other->pick.files.items[i].path == one->place.path) return true;
  return false;
}

// A newer "saxpy_test.cu" does not outdate "saxpy.cu".
static bool is_older(const Version *one, const Version *other) {
  return other->fit >= one->fit && !other->pick.mistake && one->place.modified &&
         other->place.modified > one->place.modified + COPYING_SECONDS;
}

// Drops each version that another one, which is still there, rules out.
static void drop(Versions *versions, bool (*is_ruled_out)(const Version *, const Version *)) {
  for (size_t i = versions->count; i-- > 0;) {
    Version *one = &versions->items[i];
    VEC_FOR_EACH (other, versions) {
      if (other == one || !is_ruled_out(one, other)) continue;
      memmove(one, one + 1, (--versions->count - i) * sizeof *one);
      break;
    }
  }
}

// The copy that is kept is as new as the newest.
static void share_times(Versions *versions) {
  VEC_FOR_EACH (one, versions) {
    VEC_FOR_EACH (other, versions) {
      if (one->place.modified > other->place.modified && is_copy(one, other))
        other->place.modified = one->place.modified;
    }
  }
}

static int by_likelihood(const void *left, const void *right) {
  const Version *a = left, *b = right;
  if (a->fit != b->fit) return a->fit > b->fit ? -1 : 1;
  if (!a->pick.mistake != !b->pick.mistake) return a->pick.mistake ? 1 : -1;
  if (a->place.upload != b->place.upload) return a->place.upload > b->place.upload ? -1 : 1;
  if (a->suffix != b->suffix) return a->suffix > b->suffix ? -1 : 1;
  return strcmp(a->pick.own_name, b->pick.own_name);
}

static Strings names_of(Arena *arena, const Versions *versions) {
  Strings names = {0};
  VEC_FOR_EACH (version, versions) strings_add(arena, &names, version->pick.own_name);
  return names;
}

// `differing` names the versions before the older ones were dropped.
static const char *describe_doubt(const Picking *picking, const Strings *differing) {
  Arena *arena = picking->arena;
  const Version *first = picking->versions.items;
  Strings judged = names_of(arena, &picking->versions);
  if (judged.count > 1)
    return arena_format(
        arena, "the versions differ (%s), and nothing proves which is meant: the best of %s counts",
        list_names(arena, differing),
        judged.count < differing->count ? list_names(arena, &judged) : "them");
  if (differing->count > 1)
    return arena_format(arena,
                        "the versions differ (%s): judged %s, the newest by the files' times",
                        list_names(arena, differing), first->pick.own_name);
  if (!first->stands_for || picking->chosen) return NULL;
  return arena_format(arena, "judged %s in place of %s", first->pick.own_name, first->stands_for);
}

// Among many, the plain name keeps a place beside the highest suffixes.
static void keep_likeliest(Versions *versions) {
  if (versions->count <= MOST_JUDGED) return;
  Version *last = &versions->items[MOST_JUDGED - 1], *plain = last;
  while (plain->suffix && plain < &VEC_LAST(versions)) plain++;
  if (!plain->suffix && plain->fit == last->fit) *last = *plain;
  versions->count = MOST_JUDGED;
}

static Pick choose(Picking *picking) {
  Arena *arena = picking->arena;
  Versions *versions = &picking->versions;
  qsort(versions->items, versions->count, sizeof(Version), by_likelihood);
  drop(versions, is_included);
  Strings all = names_of(arena, versions);
  drop(versions, is_reuploaded);
  drop(versions, is_untouched);
  share_times(versions);
  drop(versions, is_copy);
  Strings differing = names_of(arena, versions);
  drop(versions, is_older);
  keep_likeliest(versions);
  const Pick *rival = NULL;
  for (size_t i = versions->count; i-- > 0;) {
    Pick *pick = &versions->items[i].pick;
    if (all.count > 1 || versions->items[i].stands_for)
      strings_add(arena, &pick->notes,
                  arena_format(arena, "graded %s%s%s", pick->own_name,
                               all.count > 1 ? ", out of " : "",
                               all.count > 1 ? list_names(arena, &all) : ""));
    pick->rival = rival;
    rival = arena_copy(arena, pick, sizeof *pick);
  }
  Pick pick = versions->items->pick;
  pick.doubt = describe_doubt(picking, &differing);
  return pick;
}

Pick pick_chosen(Arena *arena, const Handin *handin, const Lab *lab, const char *name) {
  if (handin->refusal) return (Pick){.mistake = "unreadable-file", .reason = handin->refusal};
  Picking picking = {.arena = arena, .handin = handin, .lab = lab, .chosen = name};
  (lab->is_folder ? pick_folder_versions : pick_file_versions)(&picking);
  bool has_exact = false;
  VEC_FOR_EACH (version, &picking.versions)
    has_exact |= name && !strcmp(version->pick.own_name, name);
  size_t kept = 0;
  VEC_FOR_EACH (version, &picking.versions) {
    PickedFile *grown = version->pick.files.items;
    if (grown)
      version->pick.files.items =
          arena_copy(arena, grown, version->pick.files.count * sizeof *grown);
    free(grown);
    if (!has_exact || !strcmp(version->pick.own_name, name))
      picking.versions.items[kept++] = *version;
  }
  picking.versions.count = kept;
  Pick pick = kept ? choose(&picking) : explain_absence(&picking);
  VEC_FREE(&picking.versions);
  return pick;
}

Pick pick_files(Arena *arena, const Handin *handin, const Lab *lab) {
  return pick_chosen(arena, handin, lab, NULL);
}
