// The host's loads and stores on watched pages come in, with their exact bytes. They go on to the
// check for races and to that for unset memory.
#include "gpu/memory/marks.h"
#include "gpu/observe/check/host/host_access.h"

enum { PAGE_BYTES = 1 << WATCHED_PAGE_BITS, LEEWAY_BITS = 5 };

// Bytes of one page that may be read, or written, without a race. A loop over them takes no lock.
typedef struct {
  uint64_t era;
  ByteRange bytes;
  bool is_write;
  Region *region; // or NULL
} Leeway;

static _Thread_local Leeway leeways[1 << LEEWAY_BITS];

static Leeway find_leeway(HostChecks *checks, const HostAccess *access) {
  uint64_t page = access->address & -(uint64_t)PAGE_BYTES, end = access->address + access->bytes;
  Leeway leeway = {checks->protection.watch.era, {page, page + PAGE_BYTES}, access->is_write, NULL};
  Region *region = memory_find(checks->memory, page);
  if (!region) region = memory_next(checks->memory, page);
  for (; region && region->address < leeway.bytes.end;
       region = memory_next(checks->memory, region->address + 1)) {
    ByteRange own = {region->address, region->address + region->size};
    if (own.end <= access->address) {
      leeway.bytes.begin = own.end;
    } else if (own.begin >= end) {
      leeway.bytes.end = own.begin;
    } else {
      HostAccess part = *access;
      ByteRange common = range_intersection(own, (ByteRange){access->address, end});
      part.address = common.begin, part.bytes = common.end - common.begin;
      leeway.region = region;
      leeway.bytes = host_race_leeway(checks, &part, region, range_intersection(leeway.bytes, own));
      if (common.end == end) break;
    }
  }
  return leeway;
}

// The access lies on one page.
static void check_on_page(HostChecks *checks, const HostAccess *access) {
  uint32_t key = watched_slot(access->address) * 2 + access->is_write;
  Leeway *leeway = &leeways[key * UINT32_C(0x9e3779b9) >> (32 - LEEWAY_BITS)];
  if (leeway->era != checks->protection.watch.era || leeway->is_write != access->is_write ||
      access->address < leeway->bytes.begin ||
      access->address + access->bytes > leeway->bytes.end) {
    pending_lock(&checks->pending);
    *leeway = find_leeway(checks, access);
    pending_unlock(&checks->pending);
  }
  Region *region = leeway->region;
  if (region && marks_prefix(region) < region->size) unset_memory_access(checks, region, access);
}

static void check_pages(uint64_t address, uint64_t bytes, bool is_write, const void *caller,
                        bool only_watched) {
  HostChecks *checks = host_checks_of_process();
  for (uint64_t end = address + bytes, next; checks && address < end; address = next) {
    next = (address | (PAGE_BYTES - 1)) + 1;
    if (next > end || !next) next = end;
    if (!only_watched || watched_pages[watched_slot(address)])
      check_on_page(checks, &(HostAccess){address, next - address, is_write, NULL, caller});
  }
}

void hook_access(uint64_t address, uint64_t bytes, bool is_write, const void *caller) {
  check_pages(address, bytes, is_write, caller, false);
}

// A size that is a negative number crashes long before its end.
void hook_range(uint64_t address, uint64_t bytes, bool is_write, const void *caller) {
  enum { MOST_SIZE_BITS = 40 };
  if (!(bytes >> MOST_SIZE_BITS)) check_pages(address, bytes, is_write, caller, true);
}
