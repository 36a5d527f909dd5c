// A running 128-bit hash that names things in the build cache. It resists accidents, not attacks.
#pragma once
#include <stdio.h>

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

// In blocks, since it may be a precompiled header. A file that cannot be read counts as empty.
static inline void digest_content(Digest *digest, const char *path) {
  char block[1 << 15];
  FILE *file = fopen(path, "re");
  for (size_t length; file && (length = fread(block, 1, sizeof block, file));)
    digest_bytes(digest, block, length);
  if (file) fclose(file);
  digest_string(digest, NULL);
}

static inline char *digest_name(Arena *arena, Digest digest) {
  return arena_format(arena, "%016llx%016llx", (unsigned long long)digest.high,
                      (unsigned long long)digest.low);
}
