#include "tool/grade/directory.h"

#include "base/file.h"
#include "tool/grade/unicode.h"

// The surest first.
typedef enum { AS_WRITTEN, ANY_CASE, ANY_ACCENTS, ALIAS, ID, HAS_ID } NameLikeness;

typedef struct DirectoryItem {
  void *item;
  struct DirectoryItem *next;
} DirectoryItem;

// NULL if nothing is left of the text. A spreadsheet makes 00815 into 815, and a script into 815.0.
static const char *key_of(Arena *arena, NameLikeness spelling, const char *text) {
  if (spelling == ID) {
    while (text[0] == '0' && text[1] && text[1] != '.') text++;
    if (!strcmp(path_extension(text), ".0")) text = arena_string(arena, text, strlen(text) - 2);
  }
  if (spelling != AS_WRITTEN) text = unicode_fold(arena, text, spelling == ANY_CASE);
  return *text ? arena_format(arena, "%d%s", spelling, text) : NULL;
}

static const char *pair_key(Arena *arena, const char *key, const void *item) {
  return arena_format(arena, "%d%p %s", HAS_ID, item, key);
}

static void add(Directory *directory, const char *key, void *item) {
  if (!key) return;
  DirectoryItem **first = (DirectoryItem **)map_slot(&directory->lists, key, strlen(key));
  if (*first && (*first)->item == item) return;
  *first = arena_copy(&directory->arena, &(DirectoryItem){item, *first}, sizeof(DirectoryItem));
}

void directory_add_name(Directory *directory, void *item, const char *name) {
  for (NameLikeness spelling = AS_WRITTEN; spelling < ALIAS; spelling++)
    add(directory, key_of(&directory->arena, spelling, name), item);
}

void directory_add_alias(Directory *directory, void *item, const char *alias) {
  add(directory, key_of(&directory->arena, ALIAS, alias), item);
}

void directory_add_id(Directory *directory, void *item, const char *id) {
  const char *key = key_of(&directory->arena, ID, id);
  if (!key) return;
  add(directory, key, item);
  add(directory, pair_key(&directory->arena, key, item), item);
  add(directory, pair_key(&directory->arena, "", item), item);
}

void directory_free(Directory *directory) {
  map_free(&directory->lists);
  arena_free(&directory->arena);
}

static const DirectoryItem *look_up(const Directory *directory, const char *key) {
  return key ? map_get_name(&directory->lists, key) : NULL;
}

// Counts those that have the id; or, for NULL, all; or, for "", those that have none.
static size_t count(Arena *arena, const Directory *directory, const DirectoryItem *listing,
                    const char *id, void **found) {
  size_t matches = 0;
  for (; listing; listing = listing->next) {
    if (id && !look_up(directory, pair_key(arena, id, listing->item)) != !*id) continue;
    *found = listing->item;
    matches++;
  }
  return matches;
}

static size_t count_named(Arena *arena, const Directory *directory, const char *name,
                          const char *id, void **found) {
  size_t matches = 0;
  for (NameLikeness spelling = AS_WRITTEN; !matches && spelling <= ALIAS; spelling++)
    matches = count(arena, directory, look_up(directory, key_of(arena, spelling, name)), id, found);
  return matches;
}

void *directory_find(const Directory *directory, const char *name, const char *id,
                     bool *is_ambiguous) {
  Arena arena = {0};
  void *found = NULL;
  const char *id_key = key_of(&arena, ID, id);
  size_t matches = count_named(&arena, directory, name, id_key, &found);
  if (!matches && id_key) matches = count_named(&arena, directory, name, "", &found);
  // A login or an id may stand in place of the name.
  if (!matches)
    matches = count(&arena, directory,
                    look_up(directory, *name ? key_of(&arena, ID, name) : id_key), id_key, &found);
  arena_free(&arena);
  if (is_ambiguous) *is_ambiguous = matches > 1;
  return matches == 1 ? found : NULL;
}
