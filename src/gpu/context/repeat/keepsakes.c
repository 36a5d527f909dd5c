#include "gpu/context/repeat/keepsakes.h"

#include <string.h>

#include "gpu/memory/backing.h"
#include "gpu/memory/room.h"

// Moves the key's entry to the front. False if it is new, and has taken the place of the oldest.
static bool bring_forward(Keepsakes *kept, const void *key, size_t key_bytes) {
  KeptResult *found = kept->results, *last = kept->results + COUNT_OF(kept->results) - 1;
  bool is_known = false;
  while (!(is_known = found->key_bytes == key_bytes && !memcmp(found->key, key, key_bytes)) &&
         found < last)
    found++;
  KeptResult result = *found;
  if (!is_known) {
    backing_put(result.bytes, result.size);
    result = (KeptResult){.key = memcpy(alloc_resize(result.key, key_bytes, 1), key, key_bytes),
                          .key_bytes = key_bytes};
  }
  memmove(kept->results + 1, kept->results, (size_t)(found - kept->results) * sizeof result);
  kept->results[0] = result;
  return is_known;
}

// Nobody notes what kernels write to their own heap.
static bool inputs_are_untouched(Changes *changes, const LibraryWork *call, ChangeTime time) {
  bool are_untouched = true;
  VEC_FOR_EACH (array, &call->arrays) {
    if (!array->is_read || array->is_written) continue;
    if (!array->region || array->region->kind == REGION_HEAP) return false;
    uint64_t begin = (uintptr_t)array->pointer - array->region->address;
    changes_follow(changes, array->region);
    are_untouched &=
        range_is_empty(range_intersection((ByteRange){begin, begin + array_span_bytes(array)},
                                          changes_since(changes, array->region, time)));
  }
  return are_untouched;
}

Keepsake keepsakes_find(Keepsakes *kept, Changes *changes, AddressSpace *memory, const void *key,
                        size_t key_bytes, const LibraryWork *call, uint64_t size) {
  enum { SHARE_OF_ROOM = 8 };
  if (!bring_forward(kept, key, key_bytes)) return (Keepsake){0};
  KeptResult *result = kept->results;
  bool is_current = inputs_are_untouched(changes, call, result->stored) && result->bytes;
  if (!result->bytes && size < room_left(memory).bytes / SHARE_OF_ROOM)
    result->bytes = backing_get(result->size = size);
  result->stored = changes->now;
  return (Keepsake){result->bytes, is_current};
}
