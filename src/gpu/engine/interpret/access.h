// Every access to memory takes the same four steps:
//
//   1. locate    each lane's address to a region and an offset, or to a fault
//   2. check     whether all the bytes that it reads have a value
//   3. announce  it to the observers that want it, and mark what it writes as written
//   4. move      the bytes
//
// The middle two are called admitting it, and exist once. The outer two come in several speeds: the
// handlers in simd/ take the cases in which all lanes reach the region that the instruction reached
// last. One that fails in step 1 or 2 has had no effect, and leaves the access to access_slowly.
#pragma once
#include "gpu/engine/schedule/warp.h"
#include "gpu/memory/marks.h"

enum { STACK_ALIGNMENT = 16 };

static inline uint64_t access_address(const AccessDetail *detail, uint64_t base, uint64_t index) {
  return detail->window + ((base + index * detail->scale + detail->offset) & detail->wrap);
}

static inline uint64_t access_index(const Warp *w, const Insn *in, unsigned lane) {
  uint64_t index = lane_get(w, in->in[ACCESS_INDEX], lane);
  return in->detail.access.signed_index ? (uint64_t)(int32_t)index : index;
}

static inline uint32_t access_bytes(const Insn *in) {
  return (uint32_t)in->detail.access.element_bytes * in->detail.access.elements;
}

// Copies with the element's own size, so that another core never sees half of it.
static inline void access_copy_element(void *to, const void *from, unsigned bytes) {
  switch (bytes) {
  case 1: memcpy(to, from, 1); break;
  case 2: memcpy(to, from, 2); break;
  case 4: memcpy(to, from, 4); break;
  default: memcpy(to, from, 8); break;
  }
}

// Where a thread's stack starts in its block's local region.
static inline uint64_t stack_start(const Warp *w, unsigned lane) {
  return (uint64_t)(w->index * WARP_SIZE + lane) * w->block->stack_bytes;
}

// Executes any load, store or atomic. Returns the next instruction, without running it.
const Insn *access_slowly(Warp *w, const Insn *in);

// Has the region's written prefix extended when the launch ends.
static inline void worker_may_fill(Worker *worker, Region *region) {
  if (marks_prefix(region) < region->size && !atomic_exchange(&region->prefix_is_stale, true))
    VEC_PUSH(&worker->touched, region);
}

// False if admitting an access to the region would do nothing.
static inline bool access_needs_admitting(const Region *region, unsigned watchers) {
  return watchers || marks_prefix(region) < region->size;
}
// These admit the active lanes' access. False if it may read a byte without a value.
bool access_admit_regular(const Warp *w, const Insn *in, const Place *at);
bool access_admit_scattered(const Warp *w, const Insn *in, const Target *target,
                            const uint64_t *offsets);
// Admits a load that its caller has located, whatever it reads. Returns whether all that has a
// value.
bool access_admit(Warp *w, const Insn *in, Access *access);

// An atomic's first and last operands, by lane: in 64 bits if it has 8 bytes, and else in 32.
typedef struct {
  const AccessDetail *how;
  const void *first, *last;
  bool is_global;
} AtomicLanes;

// Gives each lane's old value, unless `seen` is NULL. Returns 0 if it has changed nothing.
uint32_t atomic_perform_lanes(const AtomicLanes *all, uint8_t *bytes, const uint64_t *offsets,
                              LaneMask lanes, uint64_t *seen);
// Executes an atomic for the lanes of a valid access.
void atomic_perform(Warp *w, const Insn *in, Region *region, const uint64_t *offsets,
                    LaneMask lanes);

// resolve.c
// The region that holds all `bytes` at `address`, with the offset in it. Otherwise NULL, after
// reporting the fault.
Region *access_resolve(Warp *w, const Insn *in, unsigned lane, uint64_t address, uint32_t bytes,
                       uint64_t *offset);
// Announces the fault, and ends the launch if it says so.
void access_report(const Warp *w, const Insn *in, unsigned lane, Fault fault);
// For built-in functions, which use what they read. False after a fault.
bool access_read(Warp *w, const Insn *in, unsigned lane, uint64_t address, void *out,
                 uint32_t bytes);
// Appends at most `limit` characters of the string at `address`.
bool access_read_string(Warp *w, const Insn *in, unsigned lane, uint64_t address, size_t limit,
                        Text *out);
