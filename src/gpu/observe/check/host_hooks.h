// What the hooks in the program's host code (channel/host_hooks.h) tell the checks in host/. Any
// thread may call these, with or without checks. `caller` is the hook's return address.
#pragma once
#include "channel/host_hooks.h"
#include "gpu/memory/region.h"

extern _Atomic uint8_t watched_pages[WATCHED_SLOTS];

// An access whose first page is watched, and one of any length.
void hook_access(uint64_t address, uint64_t bytes, bool is_write, const void *caller);
void hook_range(uint64_t address, uint64_t bytes, bool is_write, const void *caller);
void hook_pass(uint64_t address);
void hook_main(const void *const *functions, size_t count);
void hook_local(uint32_t *number, uint64_t address, uint64_t bytes, const char *name,
                const void *caller);
void hook_describe(CallFacts facts, ByteRange vector);
void hook_stand_in(const char *name, bool writes, const void *caller);
