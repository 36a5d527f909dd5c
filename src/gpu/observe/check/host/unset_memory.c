// Which bytes of pinned and managed memory the host has written: that goes into their marks before
// any work looks at them. And a warning when the host itself reads bytes that nothing wrote.
//
// A page that Linux has yet to provide is unset. Any other counts as written, unless it lies in its
// region's *window*, where hooks hear of each store. That takes a program whose code all has hooks.
#include <sys/mman.h>

#include "gpu/memory/marks.h"
#include "gpu/observe/check/host/host_access.h"
#include "gpu/observe/imports.h"

enum { WINDOW_BYTES = 256 << 10 };
// A region that stays partly unset is looked at so often, in pages, and then counts as written.
enum { LOOKS_PER_PAGE = 32, SPARE_LOOKS = 2048, LOOKS_PER_CALL = 8, LOOKS_PER_WINDOW_PAGE = 8 };

typedef struct {
  Region *region;
  ByteRange window; // of offsets
  bool is_hooked;   // no store can have gone unheard
  bool is_reported; // a read by the host
  int64_t looks_left;
  uint64_t seen_in_work;
} UnsetRegion;

static ByteRange window_addresses(const UnsetRegion *unset) {
  uint64_t base = unset->region->address;
  return (ByteRange){base + unset->window.begin, base + unset->window.end};
}

static void close_window(UnsetRegion *unset) {
  watch_release(window_addresses(unset));
  unset->window = (ByteRange){0};
}

static void open_window(HostChecks *checks, UnsetRegion *unset, uint64_t offset) {
  close_window(unset);
  if (!unset->is_hooked || offset >= unset->region->size) return;
  offset &= -host_page_bytes();
  unset->window = range_intersection((ByteRange){offset, offset + WINDOW_BYTES},
                                     (ByteRange){0, unset->region->size});
  watch_hold(&checks->protection.watch, window_addresses(unset));
}

static void give_up(UnsetRegion *unset) {
  close_window(unset);
  marks_set_written(unset->region, 0, unset->region->size);
  marks_extend_prefix(unset->region);
}

// It also goes when the computer's memory is short.
static void free_entry(void *entry) {
  give_up(entry);
  free(entry);
}

static UnsetRegion *entry_of(HostChecks *checks, const Region *region) {
  return region && region->marks ? side_table_get(&checks->unset.regions, region) : NULL;
}

// A byte that is not 0 shows that a store went unheard after all.
static bool is_blank_where_unwritten(const Region *region, ByteRange bytes) {
  for (uint64_t at = bytes.begin; (at = marks_skip_written(region, at, bytes.end)) < bytes.end;
       at++)
    if (region->bytes[at]) return false;
  return true;
}

static void look_at_page(UnsetRegion *unset, uint64_t offset) {
  Region *region = unset->region;
  ByteRange page = range_intersection((ByteRange){offset, offset + host_page_bytes()},
                                      (ByteRange){0, region->size});
  if (offset >= unset->window.begin && offset < unset->window.end) {
    unset->looks_left -= LOOKS_PER_WINDOW_PAGE;
    if (is_blank_where_unwritten(region, page)) return;
  }
  marks_set_written(region, page.begin, page.end - page.begin);
}

static void catch_up(UnsetRegion *unset, ByteRange bytes) {
  Region *region = unset->region;
  uint64_t page_bytes = host_page_bytes();
  unsigned char is_provided[1024];
  bytes.begin = marks_skip_written(region, bytes.begin, bytes.end);
  for (uint64_t at = bytes.begin & -page_bytes, pages; !range_is_empty(bytes) && at < bytes.end;
       at += pages * page_bytes) {
    pages = align_up(bytes.end - at, page_bytes) / page_bytes;
    if (pages > sizeof is_provided) pages = sizeof is_provided;
    unset->looks_left -= (int64_t)pages + LOOKS_PER_CALL;
    if (unset->looks_left < 0 || mincore(region->bytes + at, pages * page_bytes, is_provided) != 0)
      return give_up(unset);
    for (uint64_t i = 0; i < pages; i++)
      if (is_provided[i] & 1) look_at_page(unset, at + i * page_bytes);
  }
  marks_extend_prefix(region);
}

// ---- The host's side ----

static void check_read(HostChecks *checks, UnsetRegion *unset, ByteRange bytes,
                       const HostAccess *access) {
  ByteRange gap = memory_first_untouched(unset->region, range_intersection(bytes, unset->window));
  bool is_whole = gap.begin == bytes.begin && gap.end == bytes.end;
  if (range_is_empty(gap) || (access->bytes <= WIDEST_HOOKED_ACCESS && !is_whole)) return;
  unset->is_reported = true;
  if (is_blank_where_unwritten(unset->region, gap))
    unwritten_output_check_read(checks, unset->region, gap, access);
}

void unset_memory_access(HostChecks *checks, Region *region, const HostAccess *access) {
  UnsetRegion *unset = entry_of(checks, region);
  uint64_t offset = access->address - region->address;
  if (!unset || offset >= region->size) return;
  ByteRange bytes =
      range_intersection((ByteRange){offset, offset + access->bytes}, (ByteRange){0, region->size});
  if (access->is_write) marks_set_written(region, offset, bytes.end - offset);
  if (access->is_write
          ? bytes.end != unset->window.end
          : unset->is_reported || marks_all_written(region, offset, bytes.end - offset))
    return;
  pending_lock(&checks->pending);
  if (!access->is_write)
    check_read(checks, unset, bytes, access);
  else if (marks_skip_written(region, unset->window.begin, bytes.end) == bytes.end)
    close_window(unset);
  pending_unlock(&checks->pending);
}

void hook_pass(uint64_t address) {
  HostChecks *checks = host_checks_of_process();
  if (!checks || address < checks->unset.hull.begin || address >= checks->unset.hull.end) return;
  UnsetRegion *unset = entry_of(checks, memory_find(checks->memory, address));
  if (!unset || !unset->is_hooked) return;
  pending_lock(&checks->pending);
  unset->is_hooked = false;
  close_window(unset);
  pending_unlock(&checks->pending);
}

void hook_main(const void *const *functions, size_t count) {
  HostChecks *checks = host_checks_of_process();
  while (count && !is_programs_own(functions[count - 1])) count--;
  if (checks) checks->unset.all_code_has_hooks = !count;
}

// ---- The GPU's side ----

// Each worker comes here before its first access, and so waits for the one that looks.
static void reaches(void *self, uint32_t site, Region *region) {
  HostChecks *checks = self;
  UnsetMemory *all = &checks->unset;
  (void)site;
  if (!region_is_host_visible(region) || marks_prefix(region) == region->size) return;
  pending_lock(&checks->pending);
  UnsetRegion *unset = entry_of(checks, region);
  if (unset && unset->seen_in_work != all->work_count) {
    unset->seen_in_work = all->work_count;
    catch_up(unset, (ByteRange){0, region->size});
    VEC_PUSH(&all->reached, region->address);
  }
  pending_unlock(&checks->pending);
}

// Such a kernel may wait for the host, and then read what that has written meanwhile.
static void waiter_reaches(void *self, uint32_t site, Region *region) {
  HostChecks *checks = self;
  (void)site;
  if (!region_is_host_visible(region) || marks_prefix(region) == region->size) return;
  pending_lock(&checks->pending);
  UnsetRegion *unset = entry_of(checks, region);
  if (unset) give_up(unset);
  pending_unlock(&checks->pending);
}

// A loop that fills a large array too little most often misses its end.
static void allocated(void *self, Region *region, Call call) {
  HostChecks *checks = self;
  UnsetMemory *all = &checks->unset;
  (void)call;
  if (!region_is_host_visible(region) || region->kind == REGION_REGISTERED ||
      !region->allocated_by || !memory_give_marks(checks->memory, region))
    return;
  pending_lock(&checks->pending);
  if (!all->regions.free_entry) {
    all->regions.free_entry = free_entry;
    side_table_attach(&all->regions, checks->memory);
    all->of_launches = (Observer){.self = checks, .reaches = reaches};
    all->of_waiting_launches =
        (Observer){.self = checks, .can_wait = true, .reaches = waiter_reaches};
  }
  all->hull = range_hull(all->hull, (ByteRange){region->address, region->address + region->size});
  uint64_t page_bytes = host_page_bytes(), end = align_up(region->size, page_bytes);
  UnsetRegion *unset = alloc_zeroed(1, sizeof *unset);
  *unset = (UnsetRegion){.region = region,
                         .is_hooked = all->all_code_has_hooks,
                         .looks_left = (int64_t)(end / page_bytes) * LOOKS_PER_PAGE + SPARE_LOOKS};
  side_table_offer(&all->regions, region, unset);
  open_window(checks, unset, end > WINDOW_BYTES ? end - WINDOW_BYTES : 0);
  pending_unlock(&checks->pending);
}

static void freeing(void *self, Region *region, Call call) {
  HostChecks *checks = self;
  (void)call;
  pending_lock(&checks->pending);
  if (entry_of(checks, region)) {
    region->written_prefix = region->size; // which spares setting its bits
    side_table_remove(&checks->unset.regions, region);
  }
  pending_unlock(&checks->pending);
}

static void begin_work(void *self, const Work *work) {
  HostChecks *checks = self;
  UnsetMemory *all = &checks->unset;
  if (range_is_empty(all->hull) || work->kind == WORK_PREFETCH) return;
  pending_lock(&checks->pending);
  all->work_count++;
  if (work->launch)
    launch_add_observer(work->launch, kernel_info(work->launch->kernel)->may_wait
                                          ? &all->of_waiting_launches
                                          : &all->of_launches);
  VEC_FOR_EACH (range, &work->reads) {
    UnsetRegion *unset = entry_of(checks, range->region);
    if (unset) catch_up(unset, range_bytes(range));
  }
  pending_unlock(&checks->pending);
}

// The window moves to what the kernel has left out, where the host may be about to read.
static void end_work(void *self, const Work *work) {
  HostChecks *checks = self;
  (void)work;
  if (!checks->unset.reached.count) return;
  pending_lock(&checks->pending);
  VEC_FOR_EACH (address, &checks->unset.reached) {
    UnsetRegion *unset = entry_of(checks, memory_find(checks->memory, *address));
    if (unset) open_window(checks, unset, marks_prefix(unset->region));
  }
  checks->unset.reached.count = 0;
  pending_unlock(&checks->pending);
}

const WorkObserver unset_memory_check = {
    .allocated = allocated, .freeing = freeing, .begin_work = begin_work, .end_work = end_work};
