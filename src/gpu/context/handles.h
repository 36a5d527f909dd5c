// Objects that the program names by a pointer: streams, events, pools and graphs. They are never
// freed, so any pointer can be tested, and a stale one explained.
#pragma once
#include <stdbool.h>

#include "base/map.h"
#include "base/vec.h"

// The first member of each object.
typedef struct Handle {
  uint32_t id; // stays the same when the object is used again
  bool is_live;
  struct Handle *next_destroyed;
} Handle;

typedef struct {
  const char *noun;      // "stream"
  VEC(Handle *) objects; // by id
  Map by_address;
  Handle *oldest_destroyed, *newest_destroyed;
  size_t destroyed_count;
} HandleTable;

// A live object. Past its Handle it is zeroed if new, and otherwise as it was when destroyed.
void *handle_create(HandleTable *table, size_t object_bytes);
void handle_destroy(HandleTable *table, Handle *handle);
// The object at `pointer`, live or not; NULL if there never was one.
const Handle *handle_find(const HandleTable *table, const void *pointer);

// The first live object after `previous`, or from the start if that is NULL. NULL at the end.
void *handle_next(const HandleTable *table, const void *previous);
// The body may destroy any object.
#define FOR_EACH_LIVE(Type, object, table)                                                         \
  for (Type * (object) = handle_next(table, NULL); (object); (object) = handle_next(table, object))
