#include "gpu/observe/check/host/pending.h"

// Past either limit a region's oldest touches are forgotten, which can only hide a race.
enum { MAX_TOUCHES = 1024, SPARE_HEAP_BYTES = 1 << 20 };

typedef struct RegionTouches {
  const Region *region;
  Touches touches;
  bool is_listed;
} RegionTouches;

void pending_lock(Pending *pending) { pthread_mutex_lock(&pending->lock); }
void pending_unlock(Pending *pending) { pthread_mutex_unlock(&pending->lock); }

static RegionTouches *entry_of(Pending *pending, const Region *region) {
  return map_get(&pending->by_region, &region, sizeof(Region *));
}

const Touches *pending_in(Pending *pending, const Region *region) {
  const RegionTouches *entry = entry_of(pending, region);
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

void pending_add(Pending *pending, Touch touch) {
  RegionTouches **slot =
      (RegionTouches **)map_slot(&pending->by_region, &touch.region, sizeof(Region *));
  RegionTouches *entry = *slot = *slot ? *slot : alloc_zeroed(1, sizeof *entry);
  entry->region = touch.region;
  if (!entry->is_listed) VEC_PUSH(&pending->listed, entry);
  entry->is_listed = true;
  make_room(&entry->touches, &touch);
  VEC_PUSH(&entry->touches, touch);
}

static ByteRange retire(WorkOrder *order, Touches *touches) {
  ByteRange hull = {0};
  size_t kept = 0;
  VEC_FOR_EACH (touch, touches) {
    if (order_precedes_host(order, touch->issue.epoch)) {
      hull = range_hull(hull, touch->bytes.hull);
      touch_free(touch);
    } else {
      touches->items[kept++] = *touch;
    }
  }
  touches->count = kept;
  return hull;
}

void pending_retire(Pending *pending, WorkOrder *order, RangeVisitor *dropped, void *context) {
  size_t kept = 0;
  VEC_FOR_EACH (each, &pending->listed) {
    RegionTouches *entry = *each;
    ByteRange hull = retire(order, &entry->touches);
    if (!range_is_empty(hull)) dropped(context, entry->region, hull);
    entry->is_listed = entry->touches.count > 0;
    if (entry->is_listed) pending->listed.items[kept++] = entry;
  }
  pending->listed.count = kept;
}

void pending_forget(Pending *pending, const Region *region) {
  RegionTouches *entry = entry_of(pending, region);
  if (!entry) return;
  VEC_FOR_EACH (touch, &entry->touches) touch_free(touch);
  VEC_FREE(&entry->touches);
}

void pending_for_each_region(Pending *pending, RangeVisitor *visit, void *context) {
  VEC_FOR_EACH (each, &pending->listed)
    if ((*each)->touches.count)
      visit(context, (*each)->region, (ByteRange){0, (*each)->region->size});
}
