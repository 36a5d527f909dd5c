#include "gpu/observe/check/host/pending.h"

// Past either limit a region's oldest touches are forgotten, which can only hide a race.
enum { KEPT_TOUCHES = 1024, SPARE_HEAP_BYTES = 1 << 20 };
// Neighbours in time tend to be neighbours in memory, so a walk can skip whole groups.
enum { GROUP_TOUCHES = 32, MOST_TOUCHES = 2 * KEPT_TOUCHES };

typedef struct RegionTouches {
  const Region *region;
  Touches touches;       // oldest first; one that was dropped has no bytes
  VEC(ByteRange) groups; // the hull of each
  size_t dropped, heap_bytes;
  bool is_listed;
} RegionTouches;

void pending_lock(Pending *pending) { pthread_mutex_lock(&pending->lock); }
void pending_unlock(Pending *pending) { pthread_mutex_unlock(&pending->lock); }

static RegionTouches *entry_of(Pending *pending, const Region *region) {
  return map_get(&pending->by_region, &region, sizeof(Region *));
}

static bool overlap(ByteRange a, ByteRange b) { return !range_is_empty(range_intersection(a, b)); }

PendingWalk pending_walk(Pending *pending, const Region *region, ByteRange bytes) {
  const RegionTouches *entry = entry_of(pending, region);
  return (PendingWalk){entry, bytes, entry ? entry->touches.count : 0};
}

Touch *pending_next(PendingWalk *walk) {
  while (walk->left) {
    size_t last = --walk->left;
    Touch *touch = &walk->entry->touches.items[last];
    if (!overlap(walk->entry->groups.items[last / GROUP_TOUCHES], walk->bytes))
      walk->left -= last % GROUP_TOUCHES;
    else if (overlap(touch->bytes.hull, walk->bytes))
      return touch;
  }
  return NULL;
}

static bool is_dropped(const Touch *touch) { return !touch->region; }

static void drop(RegionTouches *entry, Touch *touch) {
  entry->heap_bytes -= byte_set_heap_bytes(&touch->bytes);
  entry->dropped++;
  touch_free(touch);
  touch->region = NULL;
}

static void append(RegionTouches *entry, const Touch *touch) {
  if (VEC_PUSH(&entry->touches, *touch) % GROUP_TOUCHES == 0)
    VEC_PUSH(&entry->groups, (ByteRange){0});
  VEC_LAST(&entry->groups) = range_hull(VEC_LAST(&entry->groups), touch->bytes.hull);
}

// Closes the gaps, once they are a good part of the list.
static void tidy(RegionTouches *entry) {
  size_t count = entry->touches.count;
  if (4 * entry->dropped < count) return;
  entry->touches.count = entry->groups.count = entry->dropped = 0;
  for (size_t i = 0; i < count; i++) {
    Touch touch = entry->touches.items[i];
    if (!is_dropped(&touch)) append(entry, &touch);
  }
}

// Whatever would race with the older touch races with the newer one too.
static bool supersedes(const Touch *newer, const Touch *older) {
  return newer->issue.epoch.stream == older->issue.epoch.stream && newer->mode == older->mode &&
         byte_set_covers(&newer->bytes, &older->bytes);
}

static void make_room(RegionTouches *entry, const Touch *newer) {
  PendingWalk walk = {entry, newer->bytes.hull, entry->touches.count};
  for (Touch *touch; (touch = pending_next(&walk));)
    if (supersedes(newer, touch)) drop(entry, touch);
  size_t most_heap_bytes = newer->region->size + SPARE_HEAP_BYTES;
  bool is_full = entry->touches.count >= MOST_TOUCHES;
  VEC_FOR_EACH (touch, &entry->touches) {
    is_full &= entry->touches.count - entry->dropped > KEPT_TOUCHES;
    if (!is_full && entry->heap_bytes <= most_heap_bytes) break;
    if (!is_dropped(touch) && (is_full || byte_set_heap_bytes(&touch->bytes))) drop(entry, touch);
  }
  tidy(entry);
}

void pending_add(Pending *pending, Touch touch) {
  RegionTouches **slot =
      (RegionTouches **)map_slot(&pending->by_region, &touch.region, sizeof(Region *));
  RegionTouches *entry = *slot = *slot ? *slot : alloc_zeroed(1, sizeof *entry);
  entry->region = touch.region;
  if (!entry->is_listed) VEC_PUSH(&pending->listed, entry);
  entry->is_listed = true;
  entry->heap_bytes += byte_set_heap_bytes(&touch.bytes);
  make_room(entry, &touch);
  append(entry, &touch);
}

static ByteRange retire(WorkOrder *order, RegionTouches *entry) {
  ByteRange hull = {0};
  VEC_FOR_EACH (touch, &entry->touches) {
    if (is_dropped(touch) || !order_precedes_host(order, touch->issue.epoch)) continue;
    hull = range_hull(hull, touch->bytes.hull);
    drop(entry, touch);
  }
  tidy(entry);
  return hull;
}

void pending_retire(Pending *pending, WorkOrder *order, RangeVisitor *dropped, void *context) {
  size_t kept = 0;
  VEC_FOR_EACH (each, &pending->listed) {
    RegionTouches *entry = *each;
    ByteRange hull = retire(order, entry);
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
  VEC_FREE(&entry->groups);
  entry->dropped = entry->heap_bytes = 0;
}

void pending_for_each_region(Pending *pending, RangeVisitor *visit, void *context) {
  VEC_FOR_EACH (each, &pending->listed)
    if ((*each)->touches.count)
      visit(context, (*each)->region, (ByteRange){0, (*each)->region->size});
}
