// The entry points of channel/host_hooks.h. They take no lock of the runtime's.
#include "gpu/observe/check/host_hooks.h"
#include "gpu/api/cudart/state.h"

#define CALLER __builtin_return_address(0)

// NOLINTBEGIN(bugprone-reserved-identifier)
EXPORTED const _Atomic uint8_t *const __cudaWarplabWatchedPages = watched_pages;

EXPORTED void __cudaWarplabRead(const void *address, uint64_t bytes) {
  hook_access((uintptr_t)address, bytes, false, CALLER);
}

EXPORTED void __cudaWarplabWrite(const void *address, uint64_t bytes) {
  hook_access((uintptr_t)address, bytes, true, CALLER);
}

EXPORTED void __cudaWarplabMove(const void *to, const void *from, uint64_t bytes) {
  if (from) hook_range((uintptr_t)from, bytes, false, CALLER);
  if (to) hook_range((uintptr_t)to, bytes, true, CALLER);
}

EXPORTED void __cudaWarplabPass(const void *pointer) { hook_pass((uintptr_t)pointer); }

EXPORTED void __cudaWarplabMain(const void *const *functions, uint64_t count) {
  hook_main(functions, count);
}

EXPORTED void __cudaWarplabLocal(uint32_t *number, const void *address, uint64_t bytes,
                                 const char *name) {
  hook_local(number, (uintptr_t)address, bytes, name, CALLER);
}

EXPORTED void __cudaWarplabDescribe(uint64_t facts, const void *begin, const void *end) {
  hook_describe((CallFacts)facts, (ByteRange){(uintptr_t)begin, (uintptr_t)end});
}

EXPORTED void __cudaWarplabStandIn(_Atomic bool *is_told, const char *name, uint64_t writes) {
  if (!*is_told && !atomic_exchange(is_told, true)) hook_stand_in(name, writes, CALLER);
}
// NOLINTEND(bugprone-reserved-identifier)
