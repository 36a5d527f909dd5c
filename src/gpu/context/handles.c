#include "gpu/context/handles.h"

// So many destroyed objects wait before one is used again.
enum { QUARANTINED_HANDLES = 64 };

void *handle_create(HandleTable *table, size_t object_bytes) {
  Handle *handle = table->oldest_destroyed;
  if (table->destroyed_count > QUARANTINED_HANDLES) {
    table->oldest_destroyed = handle->next_destroyed;
    table->destroyed_count--;
  } else {
    handle = alloc_zeroed(1, object_bytes);
    handle->id = (uint32_t)VEC_PUSH(&table->objects, handle);
    *map_slot(&table->by_address, &handle, sizeof(Handle *)) = handle;
  }
  handle->is_live = true;
  return handle;
}

void handle_destroy(HandleTable *table, Handle *handle) {
  handle->is_live = false;
  if (table->destroyed_count++)
    table->newest_destroyed->next_destroyed = handle;
  else
    table->oldest_destroyed = handle;
  table->newest_destroyed = handle;
}

const Handle *handle_find(const HandleTable *table, const void *pointer) {
  return map_get(&table->by_address, &pointer, sizeof pointer);
}

void *handle_next(const HandleTable *table, const void *previous) {
  size_t id = previous ? ((const Handle *)previous)->id + 1 : 0;
  while (id < table->objects.count && !table->objects.items[id]->is_live) id++;
  return id < table->objects.count ? table->objects.items[id] : NULL;
}
