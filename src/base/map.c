#include "base/map.h"

#include <stdlib.h>

#include "base/alloc.h"

typedef struct MapEntry {
  const void *key;
  size_t key_bytes;
  uint64_t hash;
  void *value;
} MapEntry;

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
  return hash ^ hash >> 29;
}

uint64_t hash_bytes(uint64_t seed, const void *data, size_t bytes) {
  const char *next = data;
  uint64_t hash = mix(seed, bytes), word = 0;
  for (; bytes >= sizeof word; bytes -= sizeof word, next += sizeof word) {
    memcpy(&word, next, sizeof word);
    hash = mix(hash, word);
  }
  word = 0;
  if (bytes) memcpy(&word, next, bytes);
  return mix(mix(hash, word), 0);
}

// The entry that holds the key, or the free one where it belongs.
static MapEntry *probe(const Map *map, const void *key, size_t key_bytes, uint64_t hash) {
  for (size_t i = hash;; i++) {
    MapEntry *entry = &map->entries[i & (map->capacity - 1)];
    if (!entry->key || (entry->hash == hash && entry->key_bytes == key_bytes &&
                        memcmp(entry->key, key, key_bytes) == 0))
      return entry;
  }
}

static void grow(Map *map) {
  Map old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : 16;
  map->entries = alloc_zeroed(map->capacity, sizeof(MapEntry));
  for (size_t i = 0; i < old.capacity; i++) {
    const MapEntry *entry = &old.entries[i];
    if (entry->key) *probe(map, entry->key, entry->key_bytes, entry->hash) = *entry;
  }
  free(old.entries);
}

void *map_get(const Map *map, const void *key, size_t key_bytes) {
  return map->count ? probe(map, key, key_bytes, hash_bytes(0, key, key_bytes))->value : NULL;
}

void **map_slot(Map *map, const void *key, size_t key_bytes) {
  if (2 * map->count >= map->capacity) grow(map);
  uint64_t hash = hash_bytes(0, key, key_bytes);
  MapEntry *entry = probe(map, key, key_bytes, hash);
  if (!entry->key) {
    *entry = (MapEntry){arena_copy(&map->keys, key, key_bytes), key_bytes, hash, NULL};
    map->count++;
  }
  return &entry->value;
}

void map_free(Map *map) {
  free(map->entries);
  arena_free(&map->keys);
  *map = (Map){0};
}
