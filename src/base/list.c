#include "base/list.h"

#include <string.h>

void *list_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_bytes) {
  if (count < *capacity) return items;
  *capacity = 2 * count + 1;
  void *larger = arena_alloc(arena, *capacity * item_bytes);
  return count ? memcpy(larger, items, count * item_bytes) : larger;
}

typedef struct {
  double rank;
  size_t index;
} Ranked;

static int compare_ranks(const void *left, const void *right) {
  const Ranked *a = left, *b = right;
  if (a->rank > b->rank) return -1;
  return a->rank < b->rank || a->index > b->index ? 1 : -1;
}

void list_rank(void *items, size_t count, size_t item_bytes, Rank *rank) {
  if (count < 2) return;
  Arena arena = {0};
  const char *before = arena_copy(&arena, items, count * item_bytes);
  Ranked *order = ARENA_NEW(&arena, Ranked, count);
  for (size_t i = 0; i < count; i++) order[i] = (Ranked){rank(before + i * item_bytes), i};
  qsort(order, count, sizeof *order, compare_ranks);
  for (size_t i = 0; i < count; i++)
    memcpy((char *)items + i * item_bytes, before + order[i].index * item_bytes, item_bytes);
  arena_free(&arena);
}
