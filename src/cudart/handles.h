// Objects that the program names by a pointer: streams, events and pools. They are never freed, so
// any pointer can be tested, and a stale one explained.
#pragma once
#include "base/map.h"
#include "cudart/runtime.h"

// The first member of each object.
typedef struct Handle {
  uint32_t id; // stays the same when the object is used again
  bool is_live;
  struct Handle *next_destroyed;
} Handle;

typedef struct {
  const char *noun; // "stream"
  size_t object_bytes;
  cudaError_t error; // for a bad handle
  uint32_t count;
  Handle **objects;
  Map by_address;
  Handle *oldest_destroyed, *newest_destroyed;
  size_t destroyed_count;
} HandleTable;

// A live object. Past its Handle it is zeroed if new, and otherwise as it was when destroyed.
void *handle_create(HandleTable *table);
void handle_destroy(HandleTable *table, Handle *handle);
cudaError_t handle_check(const HandleTable *table, const void *pointer);
