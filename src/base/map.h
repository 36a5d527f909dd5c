// A hash map from byte strings to pointers. It copies its keys. A zeroed Map is empty.
#pragma once
#include <stdint.h>
#include <string.h>

#include "base/arena.h"

typedef struct {
  struct MapEntry *entries;
  size_t count, capacity;
  Arena keys;
} Map;

// NULL if the key is absent.
void *map_get(const Map *map, const void *key, size_t key_bytes);
// Where the key's value is kept, added as NULL if it was absent. Valid until the next map_slot.
void **map_slot(Map *map, const void *key, size_t key_bytes);
void map_free(Map *map);

uint64_t hash_bytes(uint64_t seed, const void *data, size_t bytes);

static inline void *map_get_name(const Map *map, const char *name) {
  return map_get(map, name, strlen(name));
}
static inline void map_put_name(Map *map, const char *name, void *value) {
  *map_slot(map, name, strlen(name)) = value;
}
