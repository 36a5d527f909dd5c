#include "gpu/observe/check/kernel/groups.h"

Groups groups_begin(Inspection *inspection, size_t count) {
  Groups groups = {.leaders = ARENA_NEW(&inspection->arena, size_t, count)};
  for (size_t i = 0; i < count; i++) groups.leaders[i] = i;
  return groups;
}

static size_t first_of(size_t *leaders, size_t item) {
  for (; leaders[item] != item; item = leaders[item]) leaders[item] = leaders[leaders[item]];
  return item;
}

void groups_add_key(Groups *groups, size_t item, const void *key, size_t key_bytes) {
  void **holder = map_slot(&groups->holders, key, key_bytes);
  if (!*holder) *holder = (void *)(item + 1);
  size_t a = first_of(groups->leaders, item), b = first_of(groups->leaders, (uintptr_t)*holder - 1);
  groups->leaders[a > b ? a : b] = a > b ? b : a;
}

void groups_add_line(Groups *groups, size_t item, SourceLoc where) {
  uint64_t key[] = {where.file ? hash_bytes(0, where.file, strlen(where.file)) : 0, where.line};
  groups_add_key(groups, item, key, sizeof key);
}

const size_t *groups_end(Groups *groups, size_t count) {
  for (size_t i = 0; i < count; i++) groups->leaders[i] = groups->leaders[groups->leaders[i]];
  map_free(&groups->holders);
  return groups->leaders;
}
