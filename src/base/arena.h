// Memory that is handed out piece by piece and freed in one sweep. A zeroed Arena is empty.
#pragma once
#include <stdarg.h>
#include <stddef.h>

typedef struct {
  struct ArenaChunk *newest;
} Arena;

// Zeroed, and aligned for any type.
void *arena_alloc(Arena *arena, size_t bytes);
#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (count)))
void *arena_copy(Arena *arena, const void *data, size_t bytes);
char *arena_string(Arena *arena, const char *text, size_t length);
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vformat(Arena *arena, const char *format, va_list arguments);
void arena_free(Arena *arena);
