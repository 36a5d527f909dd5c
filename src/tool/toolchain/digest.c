#include "tool/toolchain/digest.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdio.h>

static struct sha256_ctx resume(const Digest *digest) {
  struct sha256_ctx hash;
  sha256_init(&hash);
  sha256_update(&hash, sizeof digest->bytes, digest->bytes);
  return hash;
}

void digest_bytes(Digest *digest, const void *data, size_t bytes) {
  struct sha256_ctx hash = resume(digest);
  if (bytes) sha256_update(&hash, bytes, data);
  sha256_digest(&hash, sizeof digest->bytes, digest->bytes);
}

void digest_string(Digest *digest, const char *text) {
  digest_bytes(digest, text, text ? strlen(text) : 0);
}

void digest_strings(Digest *digest, const char *const *list) {
  while (list && *list) digest_string(digest, *list++);
  digest_string(digest, NULL);
}

// In blocks, since it may be a precompiled header.
void digest_content(Digest *digest, const char *path) {
  struct sha256_ctx hash = resume(digest);
  uint8_t block[1 << 15];
  FILE *file = fopen(path, "re");
  for (size_t length; file && (length = fread(block, 1, sizeof block, file));)
    sha256_update(&hash, length, block);
  if (file) fclose(file);
  sha256_digest(&hash, sizeof digest->bytes, digest->bytes);
}

char *digest_name(Arena *arena, Digest digest) {
  char name[BASE16_ENCODE_LENGTH(sizeof digest.bytes)];
  base16_encode_update(name, sizeof digest.bytes, digest.bytes);
  return arena_string(arena, name, sizeof name);
}
