#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

#ifdef WARPLAB_SANITIZE
// Each piece is a chunk of its own, so that AddressSanitizer sees where it ends.
enum { FIRST_CHUNK_BYTES = 0, LARGEST_CHUNK_BYTES = 0, PIECE_ALIGNMENT = 1 };
#else
enum {
  FIRST_CHUNK_BYTES = 4 << 10,
  LARGEST_CHUNK_BYTES = 256 << 10,
  PIECE_ALIGNMENT = alignof(max_align_t)
};
#endif

typedef struct ArenaChunk {
  struct ArenaChunk *older;
  size_t used, capacity;
  alignas(max_align_t) char bytes[];
} ArenaChunk;

void *arena_alloc(Arena *arena, size_t bytes) {
  bytes = align_up(bytes, PIECE_ALIGNMENT);
  ArenaChunk *chunk = arena->newest;
  if (!chunk || chunk->capacity - chunk->used < bytes) {
    size_t capacity = chunk ? 2 * chunk->capacity : FIRST_CHUNK_BYTES;
    if (capacity > LARGEST_CHUNK_BYTES) capacity = LARGEST_CHUNK_BYTES;
    if (capacity < bytes) capacity = bytes;
    chunk = alloc_zeroed(1, sizeof *chunk + capacity);
    chunk->older = arena->newest;
    chunk->capacity = capacity;
    arena->newest = chunk;
  }
  chunk->used += bytes;
  return chunk->bytes + chunk->used - bytes;
}

void *arena_copy(Arena *arena, const void *data, size_t bytes) {
  void *copy = arena_alloc(arena, bytes);
  return bytes ? memcpy(copy, data, bytes) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
  return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
  va_list measured;
  va_copy(measured, arguments);
  int length = vsnprintf(NULL, 0, format, measured);
  va_end(measured);
  size_t bytes = length < 0 ? 1 : (size_t)length + 1;
  char *text = arena_alloc(arena, bytes);
  vsnprintf(text, bytes, format, arguments);
  return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = arena_vformat(arena, format, arguments);
  va_end(arguments);
  return text;
}

void arena_free(Arena *arena) {
  while (arena->newest) {
    ArenaChunk *chunk = arena->newest;
    arena->newest = chunk->older;
    free(chunk);
  }
}
