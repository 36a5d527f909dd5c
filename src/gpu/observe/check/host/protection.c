#include "gpu/observe/check/host/protection.h"

#include <string.h>

enum { FREE_STEPS = 8192, STEPS_PER_CHANGE = 8 };

static uint64_t page_down(uint64_t address) { return address & -host_page_bytes(); }
static uint64_t page_up(uint64_t address) { return align_up(address, host_page_bytes()); }

static bool is_mapped_once(const Region *region) {
  return (uintptr_t)region->bytes == region->address;
}

// The addresses of the pages that hold these bytes. Registered memory shares its first and last
// page with the program's other data, so those are never protected, and only hooks see to them.
static ByteRange pages_of(const Region *region, ByteRange bytes) {
  if (!region_is_host_visible(region) || range_is_empty(bytes)) return (ByteRange){0};
  ByteRange pages = {page_down(region->address + bytes.begin),
                     page_up(region->address + bytes.end)};
  if (!is_mapped_once(region)) return pages;
  ByteRange inner = {page_up(region->address), page_down(region->address + region->size)};
  return range_intersection(pages, inner);
}

// Regions can share a page: __managed__ variables do.
static const Region *first_region_from(Protection *guard, uint64_t address) {
  const Region *region = memory_find(guard->memory, address);
  return region ? region : memory_next(guard->memory, address);
}

#define FOR_EACH_REGION_IN(guard, region, pages)                                                   \
  for (const Region *(region) = first_region_from(guard, (pages).begin);                           \
       (region) && (region)->address < (pages).end;                                                \
       (region) = memory_next((guard)->memory, (region)->address + 1))

static ByteRange bytes_on(const Region *region, ByteRange pages) {
  return (ByteRange){pages.begin > region->address ? pages.begin - region->address : 0,
                     pages.end - region->address};
}

static PendingWalk guarded_touches(Protection *guard, const Region *region, ByteRange pages) {
  if (guard->device_is_admitted && is_mapped_once(region)) return (PendingWalk){0};
  return pending_walk(guard->pending, region, bytes_on(region, pages));
}

static uint8_t allowed_by(const Touch *touch) {
  if (touch->mode == TOUCH_POLL) return OPEN;
  return mode_writes(touch->mode) ? PROT_NONE : PROT_READ;
}

static bool protect(ByteRange pages, int protection) {
  return range_is_empty(pages) ||
         mprotect((void *)(uintptr_t)pages.begin, pages.end - pages.begin, protection) == 0;
}

// A touch protects its whole hull, which keeps the mappings few. A fault then opens what it can.
static void restrict_pages(uint8_t *allowed, ByteRange pages, const Touch *touch) {
  ByteRange own = range_intersection(pages, pages_of(touch->region, touch->bytes.hull));
  uint64_t page_bytes = host_page_bytes();
  uint8_t its = allowed_by(touch);
  for (uint64_t page = own.begin; page < own.end; page += page_bytes)
    allowed[(page - pages.begin) / page_bytes] &= its;
}

static void apply_touches(Protection *guard, ByteRange pages) {
  if (range_is_empty(pages)) return;
  uint64_t page_bytes = host_page_bytes(), count = (pages.end - pages.begin) / page_bytes;
  memset(VEC_RESERVE(&guard->allowed, count), OPEN, count);
  FOR_EACH_REGION_IN(guard, region, pages) {
    PendingWalk walk = guarded_touches(guard, region, pages);
    for (const Touch *touch; (touch = pending_next(&walk));)
      restrict_pages(guard->allowed.items, pages, touch);
  }
  for (uint64_t first = 0, end = 1; first < count; end++) {
    if (end < count && guard->allowed.items[end] == guard->allowed.items[first]) continue;
    protect((ByteRange){pages.begin + first * page_bytes, pages.begin + end * page_bytes},
            guard->allowed.items[first]);
    first = end;
  }
}

// This comes with each piece of work, so many touches count by their hulls alone. False if it has
// none.
static bool apply_to_mapped_once(Protection *guard, const Region *region) {
  enum { FEW_TOUCHES = 64 };
  PendingHulls hulls;
  size_t count = pending_count(guard->pending, region, &hulls);
  ByteRange pages = pages_of(region, (ByteRange){0, region->size});
  if (count <= FEW_TOUCHES) {
    apply_touches(guard, pages);
  } else if (protect(pages, OPEN) && !guard->device_is_admitted) {
    protect(pages_of(region, hulls.read), PROT_READ);
    protect(pages_of(region, hulls.written), PROT_NONE);
  }
  return count;
}

void protection_update(Protection *guard, const Region *changed, ByteRange bytes) {
  if (!region_is_host_visible(changed) || range_is_empty(bytes)) return;
  watch_contest(&guard->watch, changed->address + bytes.begin);
  watch_contest(&guard->watch, changed->address + bytes.end - 1);
  guard->steps_since_change = 0;
  if (!is_mapped_once(changed)) return apply_touches(guard, pages_of(changed, bytes));
  bool is_listed = false;
  VEC_FOR_EACH (each, &guard->mapped_once) is_listed |= *each == changed;
  if (apply_to_mapped_once(guard, changed) && !is_listed) VEC_PUSH(&guard->mapped_once, changed);
}

static void update(void *guard, const Region *region, ByteRange bytes) {
  protection_update(guard, region, bytes);
}

void protection_retire(Protection *guard, WorkOrder *order) {
  pending_retire(guard->pending, order, update, guard);
  if (!guard->pending->count) watch_end_contests(&guard->watch);
}

void protection_lift(Protection *guard, const Region *region) {
  size_t kept = 0;
  VEC_FOR_EACH (each, &guard->mapped_once)
    if (*each != region) guard->mapped_once.items[kept++] = *each;
  if (kept < guard->mapped_once.count)
    protect(pages_of(region, (ByteRange){0, region->size}), OPEN);
  guard->mapped_once.count = kept;
  guard->watch.era++;
}

void protection_admit_device(Protection *guard, bool admit) {
  guard->device_is_admitted = admit;
  size_t kept = 0;
  VEC_FOR_EACH (each, &guard->mapped_once)
    if (apply_to_mapped_once(guard, *each)) guard->mapped_once.items[kept++] = *each;
  guard->mapped_once.count = kept;
}

bool protection_owns(Protection *guard, uint64_t page) {
  const Region *region = first_region_from(guard, page);
  if (!region) return false;
  ByteRange pages = pages_of(region, (ByteRange){0, region->size});
  return page >= pages.begin && page < pages.end;
}

int protection_needed(Protection *guard, uint64_t page) {
  ByteRange pages = {page, page + host_page_bytes()};
  int allowed = OPEN;
  FOR_EACH_REGION_IN(guard, region, pages) {
    ByteSet on_page = {bytes_on(region, pages), NULL};
    PendingWalk walk = guarded_touches(guard, region, pages);
    for (const Touch *touch; (touch = pending_next(&walk));)
      if (!range_is_empty(byte_set_first_common(&touch->bytes, &on_page)))
        allowed &= allowed_by(touch);
  }
  return allowed;
}

bool protection_set(Protection *guard, uint64_t page, int protection) {
  if (protect((ByteRange){page, page + host_page_bytes()}, protection)) return true;
  // The process has run out of mappings; opening the whole region joins its own again.
  const Region *region = first_region_from(guard, page);
  return region && protect(pages_of(region, (ByteRange){0, region->size}), OPEN);
}

bool protection_may_step(Protection *guard) {
  return guard->steps++ < FREE_STEPS || guard->steps_since_change++ < STEPS_PER_CHANGE;
}
