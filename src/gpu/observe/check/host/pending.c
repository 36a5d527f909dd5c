#include "gpu/observe/check/host/pending.h"

#include "gpu/observe/check/host/merged_touches.h"

// Neighbours in time tend to be neighbours in memory, so a walk can skip whole groups of them, and
// groups of groups.
enum { GROUP_BITS = 5, GROUP_TOUCHES = 1 << GROUP_BITS, GROUP_LEVELS = 3 };
// Touches are kept apart until walking them has cost too many steps, or they take too much memory.
enum { FEW_TOUCHES = 1024, MANY_TOUCHES = 1 << 16, FREE_STEPS = 256, MOST_STRAIN = 1 << 22 };
enum { HEAP_BYTES_PER_BYTE = 4, SPARE_HEAP_BYTES = 16 << 20 };

typedef struct RegionTouches {
  const Region *region;
  uint64_t region_id; // a piece of a kernel's heap is used again
  Touches touches;    // oldest first; one that was dropped has no bytes
  // The hulls of each level's groups, once there are two groups.
  VEC(ByteRange) * groups;
  PendingHulls hulls;
  size_t dropped, heap_bytes, merged_count;
  uint64_t strain;
  bool is_listed;
} RegionTouches;

void pending_lock(Pending *pending) { pthread_mutex_lock(&pending->lock); }
void pending_unlock(Pending *pending) { pthread_mutex_unlock(&pending->lock); }

static RegionTouches *entry_of(Pending *pending, const Region *region) {
  RegionTouches *entry = map_get(&pending->by_region, &region, sizeof(Region *));
  return entry && entry->region_id == region->id ? entry : NULL;
}

static bool overlap(ByteRange a, ByteRange b) { return !range_is_empty(range_intersection(a, b)); }

static bool is_over(WorkOrder *order, Epoch work) { return order_precedes_host(order, work); }

PendingWalk pending_walk(Pending *pending, const Region *region, ByteRange bytes) {
  const RegionTouches *entry = entry_of(pending, region);
  return (PendingWalk){entry, bytes, .left = entry ? entry->touches.count : 0,
                       .order = pending->unretired};
}

// The bits of the largest group around that touch which lies apart from the bytes, or 0.
static unsigned bits_apart(const PendingWalk *walk, size_t place) {
  unsigned level = 0;
  while (walk->entry->groups && level < GROUP_LEVELS &&
         !overlap(walk->entry->groups[level].items[place >> (level + 1) * GROUP_BITS], walk->bytes))
    level++;
  return level * GROUP_BITS;
}

Touch *pending_next(PendingWalk *walk) {
  while (walk->left) {
    unsigned bits = bits_apart(walk, walk->left - 1);
    walk->left = (walk->left - 1) >> bits << bits;
    walk->steps++;
    Touch *touch = &walk->entry->touches.items[walk->left];
    if (overlap(touch->bytes.hull, walk->bytes) &&
        !(walk->order && is_over(walk->order, touch->issue.epoch)))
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

static void add_to_groups(RegionTouches *entry, size_t place) {
  for (unsigned level = 0; level < GROUP_LEVELS; level++) {
    __typeof__(entry->groups) groups = &entry->groups[level];
    if (place >> (level + 1) * GROUP_BITS == groups->count) VEC_PUSH(groups, (ByteRange){0});
    VEC_LAST(groups) = range_hull(VEC_LAST(groups), entry->touches.items[place].bytes.hull);
  }
}

// A kernel's heap has very many regions with a touch or two each, so an entry starts small.
static void append(RegionTouches *entry, const Touch *touch) {
  Touches *touches = &entry->touches;
  if (touches->count == touches->capacity && touches->count < GROUP_TOUCHES / 4)
    touches->items = alloc_resize(touches->items, ++touches->capacity, sizeof *touch);
  size_t place = VEC_PUSH(touches, *touch);
  if (!entry->groups && place == GROUP_TOUCHES) {
    entry->groups = alloc_zeroed(GROUP_LEVELS, sizeof *entry->groups);
    for (size_t i = 0; i < place; i++) add_to_groups(entry, i);
  }
  if (entry->groups) add_to_groups(entry, place);
  entry->heap_bytes += byte_set_heap_bytes(&touch->bytes);
  ByteRange *hull = mode_writes(touch->mode) ? &entry->hulls.written : &entry->hulls.read;
  *hull = range_hull(*hull, touch->bytes.hull);
}

static void close_gaps(RegionTouches *entry) {
  size_t count = entry->touches.count;
  entry->touches.count = entry->dropped = entry->heap_bytes = 0;
  entry->hulls = (PendingHulls){0};
  for (unsigned level = 0; entry->groups && level < GROUP_LEVELS; level++)
    entry->groups[level].count = 0;
  for (size_t i = 0; i < count; i++) {
    Touch touch = entry->touches.items[i];
    if (!is_dropped(&touch)) append(entry, &touch);
  }
}

static void tidy(RegionTouches *entry) {
  if (4 * entry->dropped >= entry->touches.count) close_gaps(entry);
}

static void clear(RegionTouches *entry) {
  VEC_FOR_EACH (touch, &entry->touches) drop(entry, touch);
  close_gaps(entry);
  VEC_FREE(&entry->touches);
}

// Whatever would race with the older touch races with the newer one too.
static bool supersedes(const Touch *newer, const Touch *older) {
  return newer->issue.epoch.stream == older->issue.epoch.stream && newer->mode == older->mode &&
         byte_set_covers(&newer->bytes, &older->bytes);
}

// Merging is no help among thousands of streams, and then the oldest touches must go.
static void shrink(RegionTouches *entry, bool is_strained, size_t most_heap_bytes) {
  close_gaps(entry);
  size_t count = entry->touches.count;
  bool is_bulky = entry->heap_bytes > most_heap_bytes;
  touches_merge(&entry->touches, is_bulky || count < FEW_TOUCHES ? count : count - FEW_TOUCHES / 2);
  close_gaps(entry);
  VEC_FOR_EACH (touch, &entry->touches) {
    bool are_many = is_strained && entry->touches.count - entry->dropped > FEW_TOUCHES;
    if (!are_many && !(touch->bytes.bits && entry->heap_bytes > most_heap_bytes / 2)) continue;
    if (!entry->dropped) touch_report_forgotten(touch);
    drop(entry, touch);
  }
  close_gaps(entry);
  entry->merged_count = entry->touches.count;
}

static void make_room(RegionTouches *entry, const Touch *newer) {
  PendingWalk walk = {entry, newer->bytes.hull, .left = entry->touches.count};
  for (Touch *touch; (touch = pending_next(&walk));)
    if (supersedes(newer, touch)) drop(entry, touch);
  tidy(entry);
  entry->strain += walk.steps;
  entry->strain -= entry->strain < FREE_STEPS ? entry->strain : FREE_STEPS;
  size_t count = entry->touches.count;
  size_t most_heap_bytes = HEAP_BYTES_PER_BYTE * newer->region->size + SPARE_HEAP_BYTES;
  bool is_strained = entry->strain > MOST_STRAIN && count >= 2UL * FEW_TOUCHES;
  if (is_strained || entry->heap_bytes > most_heap_bytes ||
      count >= MANY_TOUCHES + 2 * entry->merged_count)
    shrink(entry, is_strained, most_heap_bytes);
}

void pending_add(Pending *pending, Touch touch) {
  RegionTouches **slot =
      (RegionTouches **)map_slot(&pending->by_region, &touch.region, sizeof(Region *));
  RegionTouches *entry = *slot = *slot ? *slot : alloc_zeroed(1, sizeof *entry);
  pending->count -= entry->touches.count;
  if (entry->region_id != touch.region->id) clear(entry);
  entry->region = touch.region;
  entry->region_id = touch.region->id;
  if (!entry->is_listed) VEC_PUSH(&pending->listed, entry);
  entry->is_listed = true;
  make_room(entry, &touch);
  append(entry, &touch);
  if (!pending->count) pending->oldest = entry->touches.items->issue.epoch;
  pending->newest = touch.issue.epoch;
  pending->count += entry->touches.count;
}

static ByteRange retire(WorkOrder *order, RegionTouches *entry) {
  ByteRange hull = {0};
  VEC_FOR_EACH (touch, &entry->touches) {
    if (is_dropped(touch) || !is_over(order, touch->issue.epoch)) continue;
    hull = range_hull(hull, touch->bytes.hull);
    drop(entry, touch);
  }
  close_gaps(entry);
  return hull;
}

// A program may wait for thousands of streams one by one, so each wait pays for only a few touches,
// unless it seems to be for all of them.
void pending_retire(Pending *pending, WorkOrder *order, RangeVisitor *dropped, void *context) {
  pending->credit += FEW_TOUCHES;
  pending->unretired = order;
  if (pending->credit < pending->count &&
      !(is_over(order, pending->oldest) && is_over(order, pending->newest)))
    return;
  size_t kept = 0;
  pending->credit = pending->count = 0;
  VEC_FOR_EACH (each, &pending->listed) {
    RegionTouches *entry = *each;
    ByteRange hull = retire(order, entry);
    if (!range_is_empty(hull)) dropped(context, entry->region, hull);
    entry->is_listed = entry->touches.count > 0;
    if (entry->is_listed) pending->listed.items[kept++] = entry;
    if (entry->is_listed) pending->oldest = entry->touches.items->issue.epoch;
    pending->count += entry->touches.count;
  }
  pending->listed.count = kept;
  pending->unretired = NULL;
}

void pending_forget(Pending *pending, const Region *region) {
  RegionTouches *entry = entry_of(pending, region);
  if (!entry) return;
  pending->count -= entry->touches.count;
  clear(entry);
}

size_t pending_count(Pending *pending, const Region *region, PendingHulls *hulls) {
  const RegionTouches *entry = entry_of(pending, region);
  *hulls = entry ? entry->hulls : (PendingHulls){0};
  return entry ? entry->touches.count : 0;
}
