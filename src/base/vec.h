// Growable arrays on the heap. A zeroed one is empty.
#pragma once
#include <stdlib.h>

#include "base/alloc.h"

#define VEC(Type)                                                                                  \
  struct {                                                                                         \
    Type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

static inline void *vec_grow(void *items, size_t wanted, size_t *capacity, size_t item_bytes) {
  if (items && wanted <= *capacity) return items;
  *capacity = wanted < 4 ? 8 : 2 * wanted;
  return alloc_resize(items, *capacity, item_bytes);
}

#define VEC_RESERVE(vec, wanted)                                                                   \
  ((vec)->items = vec_grow((vec)->items, wanted, &(vec)->capacity, sizeof *(vec)->items))
// The pushed value must not read the vector's own count.
#define VEC_PUSH(vec, ...)                                                                         \
  (VEC_RESERVE(vec, (vec)->count + 1), (vec)->items[(vec)->count] = (__VA_ARGS__), (vec)->count++)
#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])
#define VEC_FREE(vec) (free((vec)->items), (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)
// Declares `item` as a pointer to each element in turn.
#define VEC_FOR_EACH(item, vec)                                                                    \
  for (__typeof__(&*(vec)->items) item = (vec)->items; item && item < (vec)->items + (vec)->count; \
       item++)
