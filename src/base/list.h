// Growable arrays in an arena. A zeroed one is empty, and VEC_FOR_EACH walks it.
#pragma once
#include "base/arena.h"
#include "base/vec.h"

#define LIST(Type) VEC(Type)

void *list_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_bytes);

// The pushed value must not read the list's own count.
#define LIST_PUSH(arena, list, ...)                                                                \
  ((list)->items =                                                                                 \
       list_grow(arena, (list)->items, (list)->count, &(list)->capacity, sizeof *(list)->items),   \
   (list)->items[(list)->count] = (__VA_ARGS__), (list)->count++)

// Makes `list` a copy of what it points to, so that the original stays as it is.
#define LIST_UNSHARE(arena, list)                                                                  \
  ((list)->capacity = 0, (list)->items = list_grow(arena, (list)->items, (list)->count,            \
                                                   &(list)->capacity, sizeof *(list)->items))

typedef double Rank(const void *item);
void list_rank(void *items, size_t count, size_t item_bytes, Rank *rank);

// Puts the highest ranked first, equals in their order, and keeps at most `most`.
#define LIST_RANK(list, rank, most)                                                                \
  (list_rank((list)->items, (list)->count, sizeof *(list)->items, rank),                           \
   (list)->count = (list)->count < (most) ? (list)->count : (most))
