#include "gpu/observe/check/host/checks.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <string.h>

#include "gpu/engine/roots.h"
#include "gpu/observe/check/host_check.h"
#include "gpu/observe/imports.h"

static const WorkObserver *const all_checks[] = {
#define CHECK(name) &name##_check,
#include "gpu/observe/check/host/checks.def"
#undef CHECK
};

void host_checks_attach(WorkObservers *observers, AddressSpace *memory) {
  HostChecks *checks = alloc_zeroed(1, sizeof *checks);
  *checks = (HostChecks){.memory = memory,
                         .pending.lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP,
                         .protection = {.memory = memory, .pending = &checks->pending}};
  for (size_t i = 0; i < COUNT_OF(all_checks); i++) {
    VEC_PUSH(observers, *all_checks[i]);
    VEC_LAST(observers).self = checks;
  }
}

// The start of the file that holds `address`, or NULL if that is warplab or a system library.
static const void *user_module(const void *address) {
  Dl_info info, own;
  if (!dladdr(address, &info) || !dladdr(all_checks, &own)) return NULL;
  bool is_users = !is_system_library(info.dli_fname) && info.dli_fbase != own.dli_fbase;
  return is_users ? info.dli_fbase : NULL;
}

Location user_location(const void *interrupted_at, const void *host_return) {
  enum { MAX_FRAMES = 64 };
  void *frames[MAX_FRAMES];
  int count = backtrace(frames, MAX_FRAMES), next = 0;
  while (interrupted_at && next < count && frames[next++] != interrupted_at) continue;

  const void *module = host_return ? user_module(host_return) : NULL;
  Location location = {.host_return = module ? host_return : NULL};
  for (size_t callers = 0; next < count && callers < LOCATION_MAX_CALLERS; next++) {
    const void *its_module = user_module(frames[next]);
    if (its_module && !module) {
      module = its_module;
      location.host_return = frames[next];
    } else if (its_module && its_module == module) {
      location.host_callers[callers++] = frames[next];
    }
  }
  return location;
}

void for_each_output(const Launch *launch, OutputVisitor *visit, void *context) {
  size_t words = kernel_info(launch->kernel)->parameter_bytes / sizeof(uint64_t);
  for (size_t i = 0; i < words; i++) {
    uint64_t address = 0;
    memcpy(&address, (const uint64_t *)launch->parameters + i, sizeof address);
    Region *region = memory_find(launch->memory, address);
    if (region && region->marks && launch_may_write(launch, region))
      visit(region, address - region->address, context);
  }
}
