#include "gpu/observe/check/host/pending.h"

#include <pthread.h>

#include "base/map.h"

// Past either limit a region's oldest touches are forgotten, which can only hide a race.
enum { MAX_TOUCHES = 1024, SPARE_HEAP_BYTES = 1 << 20 };

typedef struct {
  const Region *region;
  Touches touches;
  bool is_listed;
} Entry;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static Map by_region;
static VEC(Entry *) listed; // those that may have touches

void pending_lock(void) { pthread_mutex_lock(&lock); }
void pending_unlock(void) { pthread_mutex_unlock(&lock); }

static Entry *entry_of(const Region *region) {
  return map_get(&by_region, &region, sizeof(Region *));
}

const Touches *pending_in(const Region *region) {
  const Entry *entry = entry_of(region);
  return entry ? &entry->touches : NULL;
}

// Whatever would race with the older touch races with the newer one too.
static bool supersedes(const Touch *newer, const Touch *older) {
  return newer->issue.epoch.stream == older->issue.epoch.stream && newer->mode == older->mode &&
         byte_set_covers(&newer->bytes, &older->bytes);
}

static void make_room(Touches *touches, const Touch *newer) {
  size_t heap_bytes = byte_set_heap_bytes(&newer->bytes), kept = 0;
  VEC_FOR_EACH (touch, touches) heap_bytes += byte_set_heap_bytes(&touch->bytes);
  bool is_full = touches->count >= MAX_TOUCHES;
  VEC_FOR_EACH (touch, touches) {
    size_t its_bytes = byte_set_heap_bytes(&touch->bytes);
    bool is_costly = its_bytes && heap_bytes > newer->region->size + SPARE_HEAP_BYTES;
    if (is_full || is_costly || supersedes(newer, touch)) {
      heap_bytes -= its_bytes;
      is_full = false;
      touch_free(touch);
    } else {
      touches->items[kept++] = *touch;
    }
  }
  touches->count = kept;
}

void pending_add(Touch touch) {
  Entry **slot = (Entry **)map_slot(&by_region, &touch.region, sizeof(Region *));
  Entry *entry = *slot = *slot ? *slot : alloc_zeroed(1, sizeof *entry);
  entry->region = touch.region;
  if (!entry->is_listed) VEC_PUSH(&listed, entry);
  entry->is_listed = true;
  make_room(&entry->touches, &touch);
  VEC_PUSH(&entry->touches, touch);
}

static ByteRange retire(Touches *touches) {
  ByteRange hull = {0};
  size_t kept = 0;
  VEC_FOR_EACH (touch, touches) {
    if (order_precedes_host(touch->issue.epoch)) {
      hull = range_hull(hull, touch->bytes.hull);
      touch_free(touch);
    } else {
      touches->items[kept++] = *touch;
    }
  }
  touches->count = kept;
  return hull;
}

void pending_retire(void (*dropped)(const Region *region, ByteRange hull)) {
  size_t kept = 0;
  VEC_FOR_EACH (each, &listed) {
    Entry *entry = *each;
    ByteRange hull = retire(&entry->touches);
    if (!range_is_empty(hull)) dropped(entry->region, hull);
    entry->is_listed = entry->touches.count > 0;
    if (entry->is_listed) listed.items[kept++] = entry;
  }
  listed.count = kept;
}

void pending_forget(const Region *region) {
  Entry *entry = entry_of(region);
  if (!entry) return;
  VEC_FOR_EACH (touch, &entry->touches) touch_free(touch);
  VEC_FREE(&entry->touches);
}

void pending_for_each_region(void (*visit)(const Region *region)) {
  VEC_FOR_EACH (each, &listed)
    if ((*each)->touches.count) visit((*each)->region);
}
