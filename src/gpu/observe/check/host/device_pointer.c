// device-pointer: the host follows a pointer to device memory. And use-after-free: it follows one
// to pinned or managed memory that is gone. And free or delete of any of the three, and the host's
// use of a __device__ variable by its name.
#include <dlfcn.h>
#include <inttypes.h>
#include <string.h>

#include "gpu/observe/check/host/host_access.h"

// free and delete look at the words just before the pointer.
enum { HEAP_HEADER_BYTES = 16 };

static bool is_in_header(const HostAccess *access, const Region *region) {
  return region && region->address - access->address - 1 < HEAP_HEADER_BYTES;
}

static bool is_in_free(const HostAccess *access) {
  Dl_info info;
  return access->interrupted_at && dladdr(access->interrupted_at, &info) && info.dli_sname &&
         (strstr(info.dli_sname, "free") || strstr(info.dli_sname, "realloc"));
}

static void report_wrong_free(const HostAccess *access, const Region *region) {
  Arena arena = {0};
  Finding finding = {
      .kind = region_is_host_visible(region) ? FINDING_API_ERROR : FINDING_DEVICE_POINTER,
      .message = arena_format(&arena, "`free` or `delete` is given memory from `%s`", region->name),
      .help = region->freed ? "it is freed already, so remove this"
                            : arena_format(&arena, "use `%s` instead", region_release_call(region)),
      .locations = {user_location(access->interrupted_at, access->host_return)},
      .location_count = 1};
  finding.locations[0].label = "the C library did not allocate it, and crashes";
  add_region_locations(&arena, &finding, region);
  channel_finding(&finding);
  arena_free(&arena);
}

static const char *advise(const HostAccess *access, const Region *region) {
  if (is_in_header(access, region))
    return "if this line calls free or delete, use `cudaFree` instead";
  if (region && region->kind != REGION_DEVICE)
    return "copy it with `cudaMemcpyToSymbol` or `cudaMemcpyFromSymbol`";
  return access->is_write ? "fill a buffer on the host and copy it over with `cudaMemcpy`, or "
                            "allocate with `cudaMallocManaged`"
                          : "copy it to the host first with `cudaMemcpy`, or allocate with "
                            "`cudaMallocManaged`";
}

bool device_pointer_check(HostChecks *checks, const HostAccess *access) {
  const Region *region = memory_nearest(checks->memory, access->address);
  if (is_in_header(access, region) && region->allocated_by && is_in_free(access)) {
    report_wrong_free(access, region);
    return true;
  }
  bool is_inside = region && access->address - region->address < region->size;
  bool is_device = memory_is_device_address(access->address);
  bool is_stale = is_inside && region->freed && region->kind != REGION_REGISTERED;
  if (!is_device && !is_stale) return false;

  Arena arena = {0};
  const char *verb = access->is_write ? "writes" : "reads";
  Finding finding = {.locations = {user_location(access->interrupted_at, access->host_return)},
                     .location_count = 1};
  if (is_device) {
    finding.kind = FINDING_DEVICE_POINTER;
    finding.message = arena_format(&arena, "the host %s through a pointer to device memory", verb);
    finding.help = advise(access, region);
    finding.notes[finding.note_count++] = "only kernels and the runtime's calls can reach it";
  } else {
    finding.kind = FINDING_USE_AFTER_FREE;
    finding.message = arena_format(&arena, "the host %s memory that was already freed", verb);
    finding.help = "free it after its last use";
  }
  finding.locations[0].label =
      is_inside ? arena_format(&arena, "%s byte %" PRIu64 " of %s", verb,
                               access->address - region->address, region_phrase(&arena, region))
                : "this runs on the host";
  if (region) add_region_locations(&arena, &finding, region);
  channel_finding(&finding);
  arena_free(&arena);
  return true;
}

// nvcc only warns of it too, and a program may use the stand-in as an array of its own.
void hook_stand_in(const char *name, bool writes, const void *caller) {
  if (!host_checks_of_process()) return;
  Arena arena = {0};
  Finding finding = {
      .kind = FINDING_DEVICE_POINTER,
      .only_warns = true,
      .message = arena_format(&arena, "the host %s `%s`, a variable that lives on the GPU",
                              writes ? "writes" : "reads", name),
      .help = arena_format(&arena, "copy %s it with `%s`, or declare it `__managed__`",
                           writes ? "to" : "from",
                           writes ? "cudaMemcpyToSymbol" : "cudaMemcpyFromSymbol")};
  add_host_location(&finding, caller,
                    writes ? "this changes only a stand-in on the host, which no kernel sees"
                           : "this gives only a stand-in on the host, which no kernel changes");
  channel_finding(&finding);
  arena_free(&arena);
}
