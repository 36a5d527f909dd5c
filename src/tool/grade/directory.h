// Things are listed under people's names and ids, and found by what an instructor typed.
#pragma once
#include <stdbool.h>

#include "base/map.h"

// A zeroed one is empty.
typedef struct {
  Map lists;
  Arena arena;
} Directory;

// Add all that is known of one item before the next. Empty texts are passed over.
void directory_add_name(Directory *directory, void *item, const char *name);
// Another way to write the name, which counts only if it is nobody's name.
void directory_add_alias(Directory *directory, void *item, const char *alias);
void directory_add_id(Directory *directory, void *item, const char *id);
void directory_free(Directory *directory);

// The one item of this name and id, either of which may be "". An id never outweighs a name that
// disagrees. Else NULL, and `is_ambiguous`, which may be NULL, says whether there are several.
void *directory_find(const Directory *directory, const char *name, const char *id,
                     bool *is_ambiguous);
