#include "gpu/context/allocation.h"

#include <inttypes.h>

#include "gpu/memory/room.h"

// Roughly what a card's driver keeps for itself.
enum { DRIVER_BYTES = 512 << 20 };

uint64_t allocation_free_bytes(const Context *context) {
  return context->device->memory_bytes - DRIVER_BYTES -
         context->platform->cards[context->card].allocated_bytes;
}

Allocation *allocation_of(const Platform *platform, const Region *region) {
  return map_get(&platform->allocations, &region, sizeof(Region *));
}

const Region *allocation_freed_at(const Platform *platform, uint64_t address) {
  const Region *region = memory_nearest(platform->memory, address);
  return region && region->freed && address - region->address < region->size ? region : NULL;
}

void allocation_place(const Platform *platform, Region *region, unsigned card) {
  const Allocation *allocation = allocation_of(platform, region);
  CardSet peers =
      allocation && allocation->pool ? allocation->pool->peers : platform->cards[card].peers;
  region->card = (uint8_t)card;
  region->barred_cards = (CardSet) ~(peers | card_bit(card));
}

void allocation_update_peers(Platform *platform) {
  for (Region *region = memory_next(platform->memory, 0); region;
       region = memory_next(platform->memory, region->address + 1))
    if (allocation_of(platform, region) ? region->kind == REGION_DEVICE : region->barred_cards)
      allocation_place(platform, region, region->card);
  if (platform->repeats) launches_forget(&platform->repeats->launches);
}

static Allocation *add(Allocation allocation) {
  Platform *platform = allocation.context->platform;
  Allocation *kept = alloc_zeroed(1, sizeof *kept);
  *kept = allocation;
  *map_slot(&platform->allocations, &kept->region, sizeof(Region *)) = kept;
  if (kept->region->kind == REGION_DEVICE)
    allocation_place(platform, kept->region, kept->context->card);
  kept->region->allocated_by = platform->call.caller;
  NOTIFY(platform, allocated, kept->region, platform->call);
  return kept;
}

static Allocation *fail_on_host(const Platform *platform, size_t bytes, Failure *failure) {
  Headroom room = room_left(platform->memory);
  failure_set(failure, FAILURE_COMPUTER_FULL,
              platform->settings->check
                  ? "the virtual GPU keeps its data in this computer, and the "
                    "checks double it; try a smaller size, or `--no-check`"
                  : "the virtual GPU keeps its data in this computer; try a "
                    "smaller size",
              "%zu bytes do not fit in this computer's memory, where %s leaves %" PRIu64 " MB",
              bytes, room.limit, room.bytes >> 20);
  return NULL;
}

Allocation *allocation_on_device(Context *context, DeviceRequest request, Failure *failure) {
  Platform *platform = context->platform;
  size_t bytes = request.bytes;
  if (bytes > allocation_free_bytes(context)) {
    failure_set(failure, FAILURE_CARD_FULL,
                bytes > INT64_MAX ? "a size this large is usually a negative number" : NULL,
                "%zu bytes were asked for; the card has %" PRIu64 " free", bytes,
                allocation_free_bytes(context));
    return NULL;
  }
  Region *region = memory_allocate_at(platform->memory, REGION_DEVICE, request.address, bytes,
                                      platform->call.name);
  if (!region) return fail_on_host(platform, bytes, failure);
  platform->cards[context->card].allocated_bytes += bytes;
  if (request.pool) pool_take(request.pool, bytes);
  region->pitch = request.pitch;
  return add((Allocation){context, region, .pool = request.pool});
}

Allocation *allocation_on_host(Context *context, RegionKind kind, size_t bytes, Failure *failure) {
  Platform *platform = context->platform;
  Mapping mapping;
  if (!mapping_create(&platform->mapper, &mapping, bytes))
    return fail_on_host(platform, bytes, failure);
  Region *region = memory_adopt(platform->memory, kind, (uintptr_t)mapping.address, mapping.view,
                                bytes, platform->call.name);
  return add((Allocation){context, region, .mapping = mapping});
}

Allocation *allocation_register(Context *context, void *pointer, size_t bytes) {
  Platform *platform = context->platform;
  return add((Allocation){context, .region = memory_adopt(platform->memory, REGION_REGISTERED,
                                                          (uintptr_t)pointer, pointer, bytes,
                                                          platform->call.name)});
}

void allocation_release(Allocation *allocation) {
  Platform *platform = allocation->context->platform;
  Region *region = allocation->region;
  NOTIFY(platform, freeing, region, platform->call);
  if (region->kind == REGION_DEVICE) platform->cards[region->card].allocated_bytes -= region->size;
  if (allocation->pool) pool_return(allocation->pool, region->size);
  region->freed_by = platform->call.caller;
  *map_slot(&platform->allocations, &region, sizeof(Region *)) = NULL;
  memory_release(platform->memory, region);
  if (allocation->mapping.address) mapping_destroy(&platform->mapper, allocation->mapping);
  free(allocation);
}
