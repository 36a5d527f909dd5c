#include "tool/grade/likeness.h"

#include <math.h>

#include "base/file.h"
#include "tool/grade/likeness_store.h"

enum {
  RUN_TOKENS = 12,
  LEAST_SHARED = 50, // runs, which is about four lines
  LEAST_PERCENT = 50,
  SHORT_ANSWER = 120, // runs that a solution adds, which leave little room for another
  // A run is common if more than a fifth of the class has it, within these bounds. The upper one
  // also keeps the work in proportion to the class.
  FEW = 4,
  MANY = 100,
  PAIRS_EACH = 2, // ten copies of one file are 45 pairs, of which fewer show as much
  INDEX_BITS = 22,
};

void likeness_add_author(Authors *authors, const json_t *record) {
  Arena *arena = &authors->arena;
  const char *key = json_string_at(record, "submission"), *page = json_string_at(record, "page"),
             *group = json_string_at(record, "team");
  if (!key || !page || map_get_name(&authors->keys, key)) return;
  map_put_name(&authors->keys, key, authors);
  const char *name = json_string_at(record, "student");
  VEC_PUSH(&authors->all,
           (Author){.name = arena_format(arena, "%s", name),
                    .page = arena_format(arena, "%s", page),
                    .key = arena_format(arena, "%s", key),
                    .group = group && *group ? arena_format(arena, "%s", group) : NULL});
}

void likeness_free_authors(Authors *authors) {
  VEC_FREE(&authors->all);
  map_free(&authors->keys);
  arena_free(&authors->arena);
}

static void take_all(Fingerprints *set, const Files *files) {
  for (size_t i = 0; i < files->texts.count; i++)
    fingerprints_take(set, files->texts.items[i], RUN_TOKENS);
  fingerprints_settle(set);
}

static bool is_short(const Files *starter, const Files *solution) {
  Fingerprints before = {0}, added = {0};
  take_all(&before, starter);
  take_all(&added, solution);
  fingerprints_subtract(&added, &before);
  size_t count = added.count;
  VEC_FREE(&before);
  VEC_FREE(&added);
  return count < SHORT_ANSWER;
}

// A pack that cannot be read has failed in the verdicts already.
static void set_lab_aside(Fingerprints *aside, const Lab *lab, Dialect dialect) {
  Arena arena = {0};
  Diag diag;
  Files files = {0};
  files_add_answer(&arena, &files, lab, dialect, lab->starter, &diag);
  for (size_t i = 0; i < lab->solutions.count; i++) {
    Files solution = {0};
    files_add_answer(&arena, &solution, lab, dialect, lab->solutions.items[i], &diag);
    if (is_short(&files, &solution)) take_all(aside, &solution);
  }
  files_add_given(&arena, &files, lab, dialect, &diag);
  files_add(&arena, &files, lab, dialect, "lesson.md", NULL, &diag);
  files_add(&arena, &files, lab, dialect, "hints.md", NULL, &diag);
  files_add_harness(&arena, &files, dialect, &diag);
  take_all(aside, &files);
  arena_free(&arena);
}

static const char *read_kept(Arena *arena, const Likeness *likeness, const Author *author) {
  const char *name = likeness_kept_name(arena, author->key, likeness->lab);
  return file_read(arena, path_join(arena, likeness->folder, name), NULL, NULL);
}

// A use of a run by an author is one number, to keep a large class small: the top bits of the
// fingerprint, and then the author's index.
typedef VEC(uint64_t) Uses;

static uint64_t run_of(uint64_t use) { return use >> INDEX_BITS; }
static size_t author_of(uint64_t use) { return use & ((1u << INDEX_BITS) - 1); }

static int by_value(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

// Teammates who each handed in the same code count once.
static bool is_teams_again(Map *seen, const Author *author, const char *text) {
  if (!author->group) return false;
  uint64_t key =
      hash_bytes(hash_bytes(0, author->group, strlen(author->group)), text, strlen(text));
  void **slot = map_slot(seen, &key, sizeof key), *earlier = *slot;
  *slot = seen;
  return earlier != NULL;
}

static Uses read_uses(Likeness *likeness, const Authors *authors) {
  Uses uses = {0};
  Map seen = {0};
  for (size_t i = 0; i < authors->all.count; i++) {
    Arena arena = {0};
    Fingerprints own = {0};
    const char *text = read_kept(&arena, likeness, &authors->all.items[i]);
    if (text && !is_teams_again(&seen, &authors->all.items[i], text)) {
      likeness->compared++;
      fingerprints_take(&own, text, RUN_TOKENS);
    }
    fingerprints_subtract(&own, &likeness->aside);
    fingerprints_settle(&own);
    VEC_FOR_EACH (print, &own) VEC_PUSH(&uses, run_of(print->hash) << INDEX_BITS | i);
    VEC_FREE(&own);
    arena_free(&arena);
  }
  map_free(&seen);
  if (uses.count) qsort(uses.items, uses.count, sizeof *uses.items, by_value);
  return uses;
}

// A use that later authors share, whose uses follow it.
typedef struct {
  uint32_t place;
  uint16_t later, users;
} Shared;

typedef struct {
  VEC(Shared) shared;
  double own;       // the weight of all their runs
  double in_common; // with the author whose pairs are being found
  size_t pairs;
} Account;

static double weight_of(size_t users, size_t class_size) {
  return fmin(1, fmax(FEW, (double)class_size / 100) / (double)users);
}

static void weigh(Likeness *likeness, const Uses *uses, Account *accounts) {
  double most = fmin(MANY, fmax(FEW, (double)likeness->compared / 5));
  for (size_t start = 0, end = 0; start < uses->count; start = end) {
    uint64_t run = run_of(uses->items[start]);
    while (end < uses->count && run_of(uses->items[end]) == run) end++;
    size_t users = end - start;
    if ((double)users > most) {
      VEC_PUSH(&likeness->common, (Fingerprint){.hash = run});
      continue;
    }
    for (size_t i = start; i < end; i++) {
      Account *account = &accounts[author_of(uses->items[i])];
      account->own += weight_of(users, likeness->compared);
      if (i + 1 < end)
        VEC_PUSH(&account->shared, (Shared){(uint32_t)i, (uint16_t)(end - i - 1), (uint16_t)users});
    }
  }
}

static void add_pairs_of(Likeness *likeness, const Author *authors, const Uses *uses,
                         Account *accounts, size_t first) {
  VEC(size_t) others = {0};
  VEC_FOR_EACH (shared, &accounts[first].shared) {
    double weight = weight_of(shared->users, likeness->compared);
    for (size_t i = 1; i <= shared->later; i++) {
      size_t other = author_of(uses->items[shared->place + i]);
      if (accounts[other].in_common == 0) VEC_PUSH(&others, other);
      accounts[other].in_common += weight;
    }
  }
  VEC_FOR_EACH (other, &others) {
    const Author *a = &authors[first], *b = &authors[*other];
    Pair pair = {{a, b}, .shared = accounts[*other].in_common};
    pair.part = pair.shared / fmin(accounts[first].own, accounts[*other].own);
    accounts[*other].in_common = 0;
    bool is_one_team = a->group && b->group && !strcmp(a->group, b->group);
    if (!is_one_team && pair.shared >= LEAST_SHARED && 100 * pair.part >= LEAST_PERCENT)
      VEC_PUSH(&likeness->pairs, pair);
  }
  VEC_FREE(&others);
}

// Much in common says more than all of very little.
static int by_likeness(const void *left, const void *right) {
  const Pair *a = left, *b = right;
  double first = a->part * a->shared, second = b->part * b->shared;
  if (first != second) return first > second ? -1 : 1;
  size_t side = a->authors[0] == b->authors[0];
  return a->authors[side] < b->authors[side] ? -1 : 1;
}

static void thin_out(Likeness *likeness, const Author *authors, Account *accounts) {
  size_t kept = 0;
  VEC_FOR_EACH (pair, &likeness->pairs) {
    Account *a = &accounts[pair->authors[0] - authors], *b = &accounts[pair->authors[1] - authors];
    if (a->pairs >= PAIRS_EACH && b->pairs >= PAIRS_EACH) continue;
    a->pairs++;
    b->pairs++;
    likeness->pairs.items[kept++] = *pair;
  }
  likeness->pairs.count = kept;
}

Likeness likeness_find(const Authors *authors, const Lab *lab, const char *folder) {
  Likeness likeness = {.lab = lab, .folder = folder};
  set_lab_aside(&likeness.aside, lab, DIALECT_CUDA);
  set_lab_aside(&likeness.aside, lab, DIALECT_HIP);
  Uses uses = read_uses(&likeness, authors);
  Account *accounts = alloc_zeroed(authors->all.count + 1, sizeof *accounts);
  weigh(&likeness, &uses, accounts);
  for (size_t i = 0; uses.count && i < authors->all.count; i++) {
    add_pairs_of(&likeness, authors->all.items, &uses, accounts, i);
    VEC_FREE(&accounts[i].shared);
  }
  if (likeness.pairs.count)
    qsort(likeness.pairs.items, likeness.pairs.count, sizeof(Pair), by_likeness);
  thin_out(&likeness, authors->all.items, accounts);
  free(accounts);
  VEC_FREE(&uses);
  return likeness;
}

void likeness_free(Likeness *likeness) {
  VEC_FREE(&likeness->pairs);
  VEC_FREE(&likeness->aside);
  VEC_FREE(&likeness->common);
}

void likeness_list(Arena *arena, const Likeness *likeness, const Pair *pair, Listing listings[2]) {
  Fingerprints runs[2] = {0}, sets[2] = {0};
  for (size_t side = 0; side < 2; side++) {
    const char *text = read_kept(arena, likeness, pair->authors[side]);
    if (!text) text = "";
    listings[side] = (Listing){0};
    strings_split(arena, &listings[side].lines, text, "\n");
    listings[side].is_shared = ARENA_NEW(arena, bool, listings[side].lines.count);
    fingerprints_take(&runs[side], text, RUN_TOKENS);
    fingerprints_subtract(&runs[side], &likeness->aside);
    VEC_FOR_EACH (run, &runs[side]) {
      if (!fingerprints_have(&likeness->common, run_of(run->hash))) VEC_PUSH(&sets[side], *run);
    }
    fingerprints_settle(&sets[side]);
  }
  for (size_t side = 0; side < 2; side++) {
    VEC_FOR_EACH (run, &runs[side]) {
      if (!fingerprints_have(&sets[!side], run->hash)) continue;
      for (uint32_t line = run->first_line; line <= run->last_line; line++)
        listings[side].is_shared[line - 1] = true;
    }
    VEC_FREE(&runs[side]);
    VEC_FREE(&sets[!side]);
  }
}
