// Bytes, strings and files come in, and a SHA-256 that names them goes out. A zeroed Digest is
// empty. Each addition hashes the digest so far with the new bytes, so where one ends counts too.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/arena.h"

typedef struct {
  uint8_t bytes[32];
} Digest;

void digest_bytes(Digest *digest, const void *data, size_t bytes);
// NULL counts as an empty string.
void digest_string(Digest *digest, const char *text);
void digest_strings(Digest *digest, const char *const *list);
// A file that cannot be read counts as empty.
void digest_content(Digest *digest, const char *path);

static inline bool digest_equals(Digest a, Digest b) { return memcmp(&a, &b, sizeof a) == 0; }
// In hexadecimal.
char *digest_name(Arena *arena, Digest digest);
