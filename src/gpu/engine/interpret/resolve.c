// One lane's address to a region and an offset, or to the reason why it has none.
#include "gpu/engine/interpret/access.h"
#include "gpu/engine/interpret/undefined.h"
#include "gpu/memory/address.h"
#include "gpu/memory/marks.h"

// A card lets an access pass that misses by less than its pages, or by less than the shared
// memory or stack that happens to lie there.
static uint64_t near_miss_bytes(const Region *region) {
  return region->kind >= REGION_SHARED ? 16 << 10 : 1 << 20;
}

void access_report(const Warp *w, const Insn *in, unsigned lane, Fault fault) {
  fault.actor = actor_of(w, in->site, lane_bit(lane));
  NOTIFY_MISHAP(w->block, fault, &fault);
  if (fault.ends_kernel)
    launch_fail(w, in->site, lane,
                fault.kind == FAULT_MISALIGNED       ? LAUNCH_MISALIGNED
                : fault.kind == FAULT_STACK_OVERFLOW ? LAUNCH_STACK_OVERFLOW
                                                     : LAUNCH_ILLEGAL_ADDRESS);
}

static Region *nearest_shared(const Block *block, uint64_t address) {
  int64_t place = ((int64_t)(address - SHARED_WINDOW) - SHARED_SPACING / 2) / SHARED_SPACING;
  int64_t last = (int64_t)block->kernel->graph.shared.count - 1;
  if (place > last) place = last;
  if (place <= DYNAMIC_SHARED && last > 0 && !block->kernel->graph.uses_dynamic_shared) place = 1;
  return &block->shared[place < 0 ? 0 : place];
}

static bool holds(const Region *region, uint64_t address) {
  return address - region->address < region->size;
}

// Where the instruction adds an index to a pointer or to a variable's address, that says which
// region was meant, however far off the index is.
static Region *intended_region(const Warp *w, const Insn *in, uint64_t address) {
  Block *block = w->block;
  bool is_access = op_is_access(in->op);
  const AccessDetail *detail = &in->detail.access;
  if (in_window(address, LOCAL_WINDOW)) return &block->local;
  if (in_window(address, PARAMETER_WINDOW)) return &block->grid->parameters;
  if (in_window(address, SHARED_WINDOW)) {
    Region *named = is_access ? nearest_shared(block, access_address(detail, 0, 0)) : NULL;
    Region *near = nearest_shared(block, address);
    bool is_named = named && holds(named, access_address(detail, 0, 0));
    return is_named && !holds(near, address) ? named : near;
  }
  Region *last = is_access ? block->targets[in->shortcuts.target].region : NULL;
  if (last && holds(last, address)) return last;
  Region *near = memory_nearest(block->grid->launch->memory, address);
  if ((near && holds(near, address)) || !is_access) return near;
  uint64_t base = reg(w, in->in[ACCESS_BASE])->u64[0];
  Region *based = memory_nearest(block->grid->launch->memory, base);
  return based && holds(based, base) ? based : near;
}

Region *access_resolve(Warp *w, const Insn *in, unsigned lane, uint64_t address, uint32_t bytes,
                       uint64_t *offset) {
  Region *region = intended_region(w, in, address);
  Fault fault = {.address = address, .bytes = bytes, .region = region, .ends_kernel = true};
  if (!region) {
    fault.kind = FAULT_UNMAPPED;
    access_report(w, in, lane, fault);
    return NULL;
  }
  bool is_local = region->kind == REGION_LOCAL;
  uint64_t size = is_local ? w->stack_top[lane] : region->size, at = address - region->address;
  Region own_stack = {.address = region->address, .size = size, .kind = REGION_LOCAL};
  if (is_local) fault.region = &own_stack;
  bool writes = in->op == OP_STORE || in->op == OP_ATOMIC;
  if (op_is_access(in->op) && address % bytes) {
    fault.kind = FAULT_MISALIGNED;
  } else if (region->freed || at >= size || size - at < bytes) {
    fault.kind = region->freed ? FAULT_FREED : FAULT_OUT_OF_BOUNDS;
    fault.ends_kernel = at + near_miss_bytes(region) >= size + 2 * near_miss_bytes(region);
  } else if (launch_is_barred_from(w->block->grid->launch, region)) {
    fault.kind = FAULT_OTHER_CARD;
  } else if (writes && (region->kind == REGION_CONSTANT || region->kind == REGION_PARAMETERS)) {
    fault.kind = FAULT_READ_ONLY;
  } else {
    *offset = at + (is_local ? stack_start(w, lane) : 0);
    return region;
  }
  access_report(w, in, lane, fault);
  return NULL;
}

bool access_read(Warp *w, const Insn *in, unsigned lane, uint64_t address, void *out,
                 uint32_t bytes) {
  uint64_t offset;
  Region *region = access_resolve(w, in, lane, address, bytes, &offset);
  if (!region) return false;
  if (region_is_host_visible(region))
    launch_announce_reach(w->block->grid->launch, in->site, region);
  memory_read(out, region, offset, bytes);
  if (!marks_all_written(region, offset, bytes))
    undefined_use_memory(w, in, lane, region, offset, bytes, USE_PRINTF);
  return true;
}

bool access_read_string(Warp *w, const Insn *in, unsigned lane, uint64_t address, size_t limit,
                        Text *out) {
  uint64_t offset;
  const Region *region = limit ? access_resolve(w, in, lane, address, 1, &offset) : NULL;
  if (!region) return !limit;
  // Constant strings, which are most, can be taken whole.
  if (!region->marks && region->kind != REGION_LOCAL) {
    size_t room = region->size - offset;
    size_t length = strnlen((const char *)region->bytes + offset, room < limit ? room : limit);
    text_append(out, (const char *)region->bytes + offset, length);
    if (length < room) return true;
    address += length;
    limit -= length;
  }
  for (char next; limit--; text_append(out, &next, 1)) {
    if (!access_read(w, in, lane, address++, &next, 1)) return false;
    if (!next) break;
  }
  return true;
}
