// A running 128-bit hash that names things in the build cache. It resists accidents, not attacks.
#pragma once
#include "base/file.h"
#include "base/map.h"

typedef struct {
  uint64_t low, high;
} Digest;

static inline void digest_bytes(Digest *digest, const void *data, size_t bytes) {
  digest->low = hash_bytes(digest->low, data, bytes);
  digest->high = hash_bytes(digest->high ^ 0x5bd1e995c3a5c85cU, data, bytes);
}

// NULL counts as an empty string.
static inline void digest_string(Digest *digest, const char *text) {
  digest_bytes(digest, text, text ? strlen(text) : 0);
}

static inline void digest_strings(Digest *digest, const char *const *list) {
  while (list && *list) digest_string(digest, *list++);
  digest_string(digest, NULL);
}

// A file that cannot be read adds nothing.
static inline void digest_content(Digest *digest, const char *path) {
  Arena arena = {0};
  size_t length = 0;
  const char *content = file_read(&arena, path, &length, NULL);
  if (content) digest_bytes(digest, content, length);
  arena_free(&arena);
}

static inline char *digest_name(Arena *arena, Digest digest) {
  return arena_format(arena, "%016llx%016llx", (unsigned long long)digest.high,
                      (unsigned long long)digest.low);
}
