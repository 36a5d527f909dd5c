// Invalid accesses to findings: out-of-bounds, use-after-free, misaligned and host-pointer.
#include <inttypes.h>
#include <sys/mman.h>

#include "base/map.h"
#include "gpu/observe/check/kernel/causes.h"
#include "gpu/observe/check/kernel/textures.h"

// An index added to a null pointer stays below this.
#define NULL_REACH (UINT64_C(1) << 35)

typedef struct FaultSighting {
  Sighting seen;
  Fault fault; // its `region` is not valid
  bool has_region;
  Region region;
  uint64_t lowest, highest; // addresses
} FaultSighting;

static void on_fault(void *self, const Fault *fault) {
  Inspection *inspection = self;
  if (fault->kind == FAULT_STACK_OVERFLOW) return;
  FaultSighting *found = NULL;
  VEC_FOR_EACH (known, &inspection->seen.faults) {
    if (known->fault.actor.site == fault->actor.site && known->fault.kind == fault->kind)
      found = known;
  }
  if (!found) {
    VEC_PUSH(&inspection->seen.faults, (FaultSighting){.lowest = UINT64_MAX});
    found = &VEC_LAST(&inspection->seen.faults);
  }
  if (fault->address < found->lowest) found->lowest = fault->address;
  if (fault->address > found->highest) found->highest = fault->address;
  bool ends_kernel = found->fault.ends_kernel || fault->ends_kernel;
  if (sighting_add(&found->seen, &fault->actor)) {
    found->fault = *fault;
    found->has_region = fault->region != NULL;
    if (fault->region) found->region = region_description(fault->region);
  }
  found->fault.ends_kernel = ends_kernel;
}

bool faults_overran_at(const Inspection *inspection, SourceLoc where) {
  VEC_FOR_EACH (fault, &inspection->seen.faults) {
    if (is_same_line(site_at(inspection, fault->fault.actor.site)->where, where) &&
        !(fault->has_region && fault->region.kind == REGION_LOCAL))
      return true;
  }
  return false;
}

void faults_forget_local_overruns(Inspection *inspection) {
  size_t kept = 0;
  VEC_FOR_EACH (fault, &inspection->seen.faults) {
    if (fault->fault.kind != FAULT_OUT_OF_BOUNDS || fault->region.kind != REGION_LOCAL)
      inspection->seen.faults.items[kept++] = *fault;
  }
  inspection->seen.faults.count = kept;
}

static void note_damage(Inspection *inspection, const Region *region) {
  uint64_t key[] = {region->address, region->size};
  *map_slot(&inspection->damaged, key, sizeof key) = (void *)inspection->kernel;
}

bool faults_dropped_store(const Inspection *inspection, const Region *region) {
  uint64_t key[] = {region->address, region->size};
  const void *kernel = map_get(&inspection->damaged, key, sizeof key);
  return kernel && (region->kind != REGION_SHARED || kernel == inspection->kernel);
}

static const Site *site_of(const Inspection *inspection, const FaultSighting *sighting) {
  return site_at(inspection, sighting->fault.actor.site);
}

static const char *noun_for(const Site *site) {
  return site->access == ACCESS_STORE    ? "write"
         : site->access == ACCESS_ATOMIC ? "atomic update"
                                         : "read";
}

static const char *overrun_help(Inspection *inspection, const FaultSighting *sighting,
                                bool before) {
  const Region *region = &sighting->region;
  if (region->is_dynamic && !region->size)
    return "an `extern __shared__` array gets its size from the third launch argument: "
           "`kernel<<<blocks, threads, bytes>>>`";
  if (before)
    return "an index is negative, or an unsigned one has wrapped; treat the first threads apart, "
           "as in `if (i > 0)`";
  if (region->is_dynamic)
    return "the third launch argument is in bytes, not elements: pass `count * sizeof(element)`, "
           "and check the index against the count";
  if (region->kind == REGION_SHARED)
    return SAY(inspection,
               "compare the array's length with the block's %" PRIu64
               " threads, and leave room for any neighbours that they read",
               dim3_volume(inspection->launch->block));
  if (region->kind >= REGION_LOCAL || !region->allocated_by)
    return "the last valid index is the length minus 1: check the loop's bounds, or make the "
           "array longer";
  if (region->pitch)
    return "the pitch is in bytes: a row starts at `(T *)((char *)base + row * pitch)`; also "
           "check the row against the height";
  uint64_t bytes = sighting->fault.bytes, reach = sighting->highest - region->address + bytes;
  // Where spare threads could explain much of the reach, a missing guard is the likelier cause.
  uint64_t meant = region->size * bytes, spare = region->size < 4096 ? meant / 4 : 1024 * bytes;
  if (bytes > 1 && reach > meant / 2 && reach <= meant + spare && reach >= 3 * region->size)
    return SAY(inspection,
               "the kernel reaches about %" PRIu64 " times as far as was allocated: sizes are in "
               "bytes, so allocate `count * sizeof(element)`",
               (reach + region->size / 2) / region->size);
  return "a grid usually has more threads than there are elements: guard the access with "
         "`if (i < n)`; if it has a guard, compare the index with the size that was allocated";
}

static void describe_overrun(Inspection *inspection, const FaultSighting *sighting,
                             Finding *finding) {
  const Region *region = &sighting->region;
  const Site *site = site_of(inspection, sighting);
  uint32_t bytes = indexed_bytes(inspection, site->where, sighting->fault.bytes, site->index_scale);
  int64_t offset = (int64_t)(sighting->fault.address - region->address);
  const char *thread = say_thread(inspection, &sighting->fault.actor);
  finding->message = SAY(inspection, "%s %s %s", noun_for(site),
                         offset < 0 ? "before the start of" : "past the end of",
                         say_region(inspection, region, site->where));
  const char *label;
  if (region->kind >= REGION_LOCAL)
    label = SAY(inspection, "%s %s byte offset %" PRId64 " of %" PRIu64 " bytes", thread,
                say_verb(site), offset, region->size);
  else if (offset < 0)
    label = SAY(inspection, "%s %s %s", thread, say_verb(site),
                say_element(inspection, region, offset, bytes));
  else if (region->pitch)
    label = SAY(inspection, "%s %s %s; there are %" PRIu64 " rows", thread, say_verb(site),
                say_element(inspection, region, offset, bytes), region->size / region->pitch);
  else
    label = SAY(inspection, "%s %s %s, but there is room for only %" PRIu64, thread, say_verb(site),
                say_element(inspection, region, offset, bytes),
                bytes ? region->size / bytes : region->size);
  add_location(finding, site->where, label);
  if (region->is_dynamic)
    add_launch(
        inspection, finding,
        SAY(inspection, "launched with %" PRIu64 " bytes of dynamic shared memory", region->size));
  bool has_wrapped =
      bytes && offset / bytes <= UINT32_MAX && offset / bytes > UINT32_MAX - (1 << 20);
  if (has_wrapped)
    add_note(finding,
             SAY(inspection,
                 "that is what %" PRId64
                 " becomes as an unsigned index, and `threadIdx` and `blockIdx` are unsigned",
                 offset / bytes - UINT32_MAX - 1));
  finding->help = overrun_help(inspection, sighting, offset < 0 || has_wrapped);
}

static bool is_mapped_on_host(uint64_t address) {
  uint64_t page = host_page_bytes();
  unsigned char resident;
  return mincore((void *)(uintptr_t)(address / page * page), 1, &resident) == 0;
}

static void describe_unmapped(Inspection *inspection, const FaultSighting *sighting,
                              Finding *finding) {
  const Site *site = site_of(inspection, sighting);
  uint64_t address = sighting->fault.address;
  add_location(finding, site->where,
               SAY(inspection, "%s %s address 0x%" PRIx64,
                   say_thread(inspection, &sighting->fault.actor), say_verb(site), address));
  uint64_t low = address < NULL_REACH ? 0 : address - NULL_REACH;
  size_t argument = argument_between(inspection->launch, low, address);
  const char *what;
  if (is_mapped_on_host(address)) {
    finding->kind = FINDING_HOST_POINTER;
    finding->message = SAY(inspection, "%s of host memory in a kernel", noun_for(site));
    finding->help = "a kernel cannot reach the host's ordinary memory: allocate with `cudaMalloc`, "
                    "copy the data there with `cudaMemcpy`, and pass that pointer";
    what = "a pointer to host memory";
    if (!argument)
      add_note(finding, "a pointer inside a struct or array that was copied to the device still "
                        "points to the host");
  } else if (address + NULL_REACH < 2 * NULL_REACH) {
    finding->message = SAY(inspection, "%s through a null pointer", noun_for(site));
    finding->help = "allocate the memory before the launch, and check that `cudaMalloc` succeeded; "
                    "a function that allocates for its caller needs the pointer's address";
    what = "null";
    argument = argument_between(inspection->launch, 0, 0);
  } else {
    finding->message =
        SAY(inspection, "%s of an address that no allocation is near", noun_for(site));
    finding->help = "check that the pointer was set by `cudaMalloc`, and how the index is computed";
    argument = 0;
    what = NULL;
  }
  if (finding->kind == FINDING_HOST_POINTER)
    explain_virtual_call(inspection, &sighting->fault, finding);
  if (address < NULL_REACH && explain_full_heap(inspection, &sighting->fault, finding))
    argument = 0;
  add_launch(inspection, finding,
             argument ? SAY(inspection, "argument %zu is %s", argument, what) : "launched here");
}

static void describe_access(Inspection *inspection, const FaultSighting *sighting,
                            Finding *finding) {
  const Site *site = site_of(inspection, sighting);
  const Region *region = &sighting->region;
  const char *name = say_region(inspection, region, site->where);
  int64_t offset = (int64_t)(sighting->fault.address - region->address);
  uint32_t bytes = sighting->fault.bytes;
  uint32_t element_bytes = sighting->fault.kind == FAULT_MISALIGNED
                               ? 0
                               : indexed_bytes(inspection, site->where, bytes, site->index_scale);
  add_location(finding, site->where,
               SAY(inspection, "%s %s %s", say_thread(inspection, &sighting->fault.actor),
                   say_verb(site), say_element(inspection, region, offset, element_bytes)));
  if (sighting->fault.kind == FAULT_FREED) {
    finding->kind = FINDING_USE_AFTER_FREE;
    finding->message = SAY(inspection, "%s is used after its memory was freed", name);
    finding->help = "free memory only after its last use, and update every copy of a pointer when "
                    "its memory is replaced";
  } else if (sighting->fault.kind == FAULT_OTHER_CARD) {
    unsigned card = inspection->launch->card;
    finding->kind = FINDING_WRONG_CARD;
    finding->message = SAY(inspection, "a kernel on device %u uses %s, which is on device %u", card,
                           name, region->card);
    finding->help = SAY(inspection,
                        "memory belongs to the device that was current when it was allocated: call "
                        "`cudaSetDevice(%u)` before the launch, copy the data to device %u, or "
                        "let it in with `cudaDeviceEnablePeerAccess` (`cudaMemPoolSetAccess` for "
                        "a pool's memory)",
                        region->card, card);
    add_launch(inspection, finding, SAY(inspection, "launched on device %u", card));
  } else if (sighting->fault.kind == FAULT_MISALIGNED) {
    finding->kind = FINDING_MISALIGNED;
    finding->message = SAY(inspection, "%s of %u bytes at an address that is not a multiple of %u",
                           noun_for(site), bytes, bytes);
    finding->help = SAY(inspection,
                        "a pointer cast to a %u-byte type must be a multiple of %u bytes from the "
                        "start of %s: pad the data, or use narrower accesses",
                        bytes, bytes, name);
  } else {
    finding->message = SAY(inspection, "write to %s, which kernels can only read", name);
    finding->help = "declare a variable that kernels change as `__device__`";
  }
}

static void describe_call(Inspection *inspection, const FaultSighting *sighting, Finding *finding) {
  const Fault *fault = &sighting->fault;
  const char *thread = say_thread(inspection, &fault->actor);
  const char *label = SAY(inspection, "%s has the pointer 0x%" PRIx64, thread, fault->address);
  if (fault->kind == FAULT_BAD_CALL) {
    if (is_mapped_on_host(fault->address)) finding->kind = FINDING_HOST_POINTER;
    finding->message = "call through a pointer that leads to no device function";
    finding->help = "take a function's address, or construct an object with virtual functions, in "
                    "device code; the host's addresses mean nothing there";
  } else {
    bool twice = sighting->has_region && sighting->region.freed;
    finding->kind = twice ? FINDING_USE_AFTER_FREE : FINDING_API_ERROR;
    finding->message =
        twice ? "memory is freed twice" : "`free` of a pointer that `malloc` did not return";
    finding->help =
        "let one thread free each pointer, once, exactly as a kernel's `malloc` gave it";
  }
  add_location(finding, site_of(inspection, sighting)->where, label);
}

static void describe(Inspection *inspection, const FaultSighting *sighting, Finding *finding) {
  switch (sighting->fault.kind) {
  case FAULT_OUT_OF_BOUNDS: describe_overrun(inspection, sighting, finding); break;
  case FAULT_UNMAPPED: describe_unmapped(inspection, sighting, finding); break;
  case FAULT_FREED:
  case FAULT_OTHER_CARD:
  case FAULT_MISALIGNED:
  case FAULT_READ_ONLY: describe_access(inspection, sighting, finding); break;
  default: describe_call(inspection, sighting, finding); break;
  }
}

// One mistake shows on one line, in one array, or first in one thread.
static bool has_same_cause(const Inspection *inspection, size_t first, size_t second) {
  const FaultSighting *a = &inspection->seen.faults.items[first],
                      *b = &inspection->seen.faults.items[second];
  const Actor *x = &a->fault.actor, *y = &b->fault.actor;
  // A surface that is gone has no size either.
  if (site_of(inspection, a)->texture && site_of(inspection, b)->texture &&
      is_same_line(site_of(inspection, a)->where, site_of(inspection, b)->where))
    return true;
  if (a->fault.kind != b->fault.kind) return false;
  if (is_same_line(site_of(inspection, a)->where, site_of(inspection, b)->where)) return true;
  if (!a->has_region || !b->has_region) return false;
  return a->region.address == b->region.address ||
         (a->fault.kind == FAULT_OUT_OF_BOUNDS && a->region.kind == b->region.kind &&
          x->block == y->block && x->warp == y->warp && x->lanes == y->lanes);
}

static void add_other_lines(Inspection *inspection, Finding *finding, const size_t *groups,
                            size_t group) {
  enum { MOST_LINES = 3 };
  size_t room = finding->location_count + MOST_LINES;
  for (size_t i = group + 1; i < inspection->seen.faults.count; i++) {
    const FaultSighting *other = &inspection->seen.faults.items[i];
    if (groups[i] != group) continue;
    finding->count += other->seen.count;
    const Site *site = site_of(inspection, other);
    if (finding->location_count < room && !has_line(finding, site->where))
      add_location(finding, site->where, SAY(inspection, "this %s is invalid too", noun_for(site)));
  }
}

static int by_place(const void *left, const void *right, void *inspection) {
  int order = compare_places(site_of(inspection, left)->where, site_of(inspection, right)->where);
  if (order) return order;
  const FaultSighting *x = left, *y = right;
  if (site_of(inspection, x)->texture && x->fault.kind != y->fault.kind)
    return x->fault.kind < y->fault.kind ? -1 : 1;
  return actor_is_earlier(&x->fault.actor, &y->fault.actor) ? -1 : 1;
}

static void end_launch(void *self, const Launch *launch) {
  Inspection *inspection = self;
  (void)launch;
  if (!inspection->seen.faults.count) return;
  qsort_r(inspection->seen.faults.items, inspection->seen.faults.count, sizeof(FaultSighting),
          by_place, inspection);
  const size_t *groups = group_related(inspection, inspection->seen.faults.count, has_same_cause);
  for (size_t i = 0; i < inspection->seen.faults.count; i++) {
    const FaultSighting *sighting = &inspection->seen.faults.items[i];
    if (sighting->has_region && site_of(inspection, sighting)->access > ACCESS_LOAD)
      note_damage(inspection, &sighting->region);
    if (groups[i] != i) continue;
    Finding finding = start_finding(inspection, FINDING_OUT_OF_BOUNDS, sighting->seen.count);
    const Region *region = sighting->has_region ? &sighting->region : NULL;
    bool is_of_texture = textures_describe_fault(inspection, &sighting->fault, region, &finding);
    if (!is_of_texture) describe(inspection, sighting, &finding);
    add_other_lines(inspection, &finding, groups, i);
    if (region && !is_of_texture) add_region(inspection, &finding, region);
    if (sighting->fault.ends_kernel)
      add_note(&finding, "this ended the kernel, and every later call fails, as on a card");
    channel_finding(&finding);
  }
}

const Observer fault_check = {
    .fault = on_fault, .heap_full = note_full_heap, .end_launch = end_launch};
