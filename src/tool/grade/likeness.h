// A class's kept code for one lab comes in, and the pairs of submissions that are alike go out.
//
// Only what a student added counts: the runs of tokens that are not in the lab's own files, and
// that few others have. docs/grading.md gives the rule.
#pragma once
#include "base/map.h"
#include "channel/json.h"
#include "tool/course/fingerprints.h"
#include "tool/course/pack.h"

// Of one submission, which a team may share.
typedef struct {
  const char *name, *page;
  const char *key;   // of their folder in results/
  const char *group; // or NULL
} Author;

// A zeroed one is empty.
typedef struct {
  Arena arena;
  VEC(Author) all;
  Map keys;
} Authors;

void likeness_add_author(Authors *authors, const json_t *record);
void likeness_free_authors(Authors *authors);

typedef struct {
  const Author *authors[2];
  double part;   // of the shorter one's own code that the other has too, up to 1
  double shared; // runs of tokens, each weighted by its rarity
} Pair;

typedef struct {
  const Lab *lab;
  const char *folder;  // the grading's
  VEC(Pair) pairs;     // the most alike first
  size_t compared;     // submissions whose code was kept
  Fingerprints aside;  // those of the lab's own files
  Fingerprints common; // in the class, by their top bits
} Likeness;

Likeness likeness_find(const Authors *authors, const Lab *lab, const char *folder);
void likeness_free(Likeness *likeness);

// One side of a pair.
typedef struct {
  Strings lines;
  bool *is_shared; // for each line
} Listing;

void likeness_list(Arena *arena, const Likeness *likeness, const Pair *pair, Listing listings[2]);
