// Addresses and memory that a program joins by itself. Kernels and copies need one region for all
// that they may take as one array, so neighbouring pieces with access share a region. When that set
// changes, their bytes move to a new one.
#include <inttypes.h>

#include "gpu/api/driver/entry.h"
#include "gpu/context/allocation.h"

enum { GRANULE_BYTES = 2 << 20 };

typedef struct Reservation {
  uint64_t address, size;
} Reservation;

typedef struct {
  Handle handle;
  uint64_t size;
  CUmemAllocationProp properties;
  bool is_mapped, is_released;
  Region *kept; // its bytes while they have no address; NULL if nothing was written
} PhysicalMemory;

typedef struct MappedPiece {
  uint64_t address;
  PhysicalMemory *memory;
  PoolAccount access; // its peers are all the cards that may reach it
} MappedPiece;

static uint64_t end_of(const MappedPiece *piece) { return piece->address + piece->memory->size; }

static cudaError_t check_granules(uint64_t address, size_t bytes) {
  if (bytes && (address | bytes) % GRANULE_BYTES == 0 && address + bytes > address)
    return cudaSuccess;
  return fail_with((FailedCall){.code = cudaErrorInvalidValue,
                                .help = "round up to what `cuMemGetAllocationGranularity` gives"},
                   "the address and the size must be multiples of %d", GRANULE_BYTES);
}

static cudaError_t check_properties(const CUmemAllocationProp *properties) {
  TRY(check_given(properties, "properties"));
  if (properties->type != CU_MEM_ALLOCATION_TYPE_PINNED ||
      properties->location.type == CU_MEM_LOCATION_TYPE_INVALID)
    return fail(cudaErrorInvalidValue, "the properties lack their type or their location");
  if (properties->location.type == CU_MEM_LOCATION_TYPE_DEVICE)
    return check_device(properties->location.id);
  return fail_feature("virtual memory on the host");
}

CUresult cuMemGetAllocationGranularity(size_t *granularity, const CUmemAllocationProp *properties,
                                       CUmemAllocationGranularity_flags option) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_given(granularity, "result"));
  DRIVER_TRY(check_flags(option, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED));
  DRIVER_TRY(check_properties(properties));
  *granularity = GRANULE_BYTES;
  return CUDA_SUCCESS;
}

// Addresses

// A card's driver, too, may ignore the hint.
CUresult cuMemAddressReserve(CUdeviceptr *address, size_t bytes, size_t alignment, CUdeviceptr hint,
                             unsigned long long flags) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_given(address, "result"));
  DRIVER_TRY(check_granules(hint, bytes));
  if (flags || alignment & (alignment - 1))
    return driver_result(
        fail(cudaErrorInvalidValue, "it takes no flags, and an alignment that is a power of two"));
  if (alignment < GRANULE_BYTES) alignment = GRANULE_BYTES;
  uint64_t start =
      (bytes | alignment) >> 46 ? 0 : memory_reserve(runtime.platform->memory, bytes + alignment);
  if (!start)
    return driver_result(fail(cudaErrorMemoryAllocation, "%zu addresses are not left", bytes));
  *address = align_up(start, alignment);
  VEC_PUSH(&runtime.driver.reservations, (Reservation){*address, bytes});
  return CUDA_SUCCESS;
}

// The index of the first piece that ends after `address`.
static size_t first_after(uint64_t address) {
  size_t i = 0;
  while (i < runtime.driver.pieces.count && end_of(runtime.driver.pieces.items[i]) <= address) i++;
  return i;
}

static bool is_partly_mapped(uint64_t address, uint64_t bytes) {
  size_t i = first_after(address);
  return i < runtime.driver.pieces.count &&
         runtime.driver.pieces.items[i]->address < address + bytes;
}

CUresult cuMemAddressFree(CUdeviceptr address, size_t bytes) {
  DRIVER_CALL(INIT);
  VEC_FOR_EACH (each, &runtime.driver.reservations) {
    if (each->address != address || each->size != bytes) continue;
    if (is_partly_mapped(address, bytes))
      return driver_result(fail(cudaErrorInvalidValue, "memory is still mapped there"));
    *each = runtime.driver.reservations.items[--runtime.driver.reservations.count];
    return CUDA_SUCCESS;
  }
  return driver_result(fail(cudaErrorInvalidValue, "no reservation has this address and size"));
}

// Memory

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t bytes,
                     const CUmemAllocationProp *properties, unsigned long long flags) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_given(handle, "result"));
  DRIVER_TRY(check_flags(flags != 0, 0));
  DRIVER_TRY(check_properties(properties));
  DRIVER_TRY(check_granules(0, bytes));
  uint64_t room = allocation_free_bytes(context_state((unsigned)properties->location.id)->context);
  if (bytes > room)
    return driver_result(fail(cudaErrorMemoryAllocation,
                              "%zu bytes were asked for; the card has %" PRIu64 " free", bytes,
                              room));
  PhysicalMemory *memory = handle_create(&runtime.driver.physical_memory, sizeof *memory);
  *memory = (PhysicalMemory){memory->handle, bytes, *properties, false, false, NULL};
  int compresses = 0; // which changes no byte that a program sees
  cuDeviceGetAttribute(&compresses, CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED,
                       properties->location.id);
  if (!compresses) memory->properties.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_NONE;
  *handle = (uintptr_t)memory;
  return CUDA_SUCCESS;
}

static cudaError_t resolve(CUmemGenericAllocationHandle handle, PhysicalMemory **memory) {
  *memory = (PhysicalMemory *)(uintptr_t)handle;
  TRY(check_handle(&runtime.driver.physical_memory, *memory, cudaErrorInvalidValue));
  return (*memory)->is_released ? fail(cudaErrorInvalidValue, "the memory was already released")
                                : cudaSuccess;
}

static void drop_if_unused(PhysicalMemory *memory) {
  if (memory->is_mapped || !memory->is_released) return;
  if (memory->kept) memory_release(runtime.platform->memory, memory->kept);
  handle_destroy(&runtime.driver.physical_memory, &memory->handle);
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  DRIVER_CALL(INIT);
  PhysicalMemory *memory = NULL;
  DRIVER_TRY(resolve(handle, &memory));
  memory->is_released = true;
  drop_if_unused(memory);
  return CUDA_SUCCESS;
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                CUmemGenericAllocationHandle handle) {
  DRIVER_CALL(INIT);
  PhysicalMemory *memory = NULL;
  DRIVER_TRY(check_given(properties, "result"));
  DRIVER_TRY(resolve(handle, &memory));
  *properties = memory->properties;
  return CUDA_SUCCESS;
}

// Regions

// Gives the bytes of the region at `address`, if there is one, back to its pieces.
static cudaError_t dissolve(uint64_t address) {
  AddressSpace *space = runtime.platform->memory;
  Region *region = memory_find(space, address);
  if (!region) return cudaSuccess;
  TRY(runtime_wait_for_users(region));
  for (size_t i = first_after(region->address); i < first_after(region->address + region->size);
       i++) {
    const MappedPiece *piece = runtime.driver.pieces.items[i];
    PhysicalMemory *memory = piece->memory;
    ByteRange all = {piece->address - region->address, end_of(piece) - region->address};
    ByteRange untouched = memory_first_untouched(region, all);
    if (untouched.begin == all.begin && untouched.end == all.end) continue;
    if (!memory->kept)
      memory->kept = memory_allocate(space, REGION_DEVICE, memory->size, "cuMemCreate");
    if (!memory->kept)
      return fail(cudaErrorMemoryAllocation, "this computer has no room to move the memory");
    memory_copy(memory->kept, 0, region, all.begin, memory->size);
  }
  allocation_release(allocation_of(runtime.platform, region));
  return cudaSuccess;
}

static cudaError_t assemble(MappedPiece *const *pieces, size_t count) {
  MappedPiece *first = *pieces;
  DeviceRequest request = {end_of(pieces[count - 1]) - first->address, .address = first->address,
                           .pool = &first->access};
  Failure failure;
  const Allocation *allocation = allocation_on_device(
      context_state((unsigned)first->memory->properties.location.id)->context, request, &failure);
  if (!allocation) return fail_for(&failure);
  for (size_t i = 0; i < count; i++) {
    PhysicalMemory *memory = pieces[i]->memory;
    if (!memory->kept) continue;
    memory_copy(allocation->region, pieces[i]->address - first->address, memory->kept, 0,
                memory->size);
    memory_release(runtime.platform->memory, memory->kept);
    memory->kept = NULL;
  }
  return cudaSuccess;
}

// Gives a region to each row of pieces that lacks one.
static cudaError_t assemble_all(void) {
  MappedPiece *const *pieces = runtime.driver.pieces.items;
  for (size_t first = 0, end = 1; first < runtime.driver.pieces.count; first = end++) {
    while (end < runtime.driver.pieces.count && pieces[end]->address == end_of(pieces[end - 1]) &&
           pieces[end]->access.peers == pieces[first]->access.peers)
      end++;
    if (pieces[first]->access.peers &&
        !memory_find(runtime.platform->memory, pieces[first]->address))
      TRY(assemble(pieces + first, end - first));
  }
  return cudaSuccess;
}

// Mapping

static bool is_reserved(uint64_t address, uint64_t bytes) {
  VEC_FOR_EACH (each, &runtime.driver.reservations)
    if (address - each->address < each->size && bytes <= each->address + each->size - address)
      return true;
  return false;
}

CUresult cuMemMap(CUdeviceptr address, size_t bytes, size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags) {
  DRIVER_CALL(INIT);
  PhysicalMemory *memory = NULL;
  DRIVER_TRY(resolve(handle, &memory));
  DRIVER_TRY(check_flags(flags != 0, 0));
  DRIVER_TRY(check_granules(address, bytes));
  if (offset || bytes != memory->size)
    return driver_result(fail(cudaErrorNotSupported,
                              "memory is mapped whole, and this has %" PRIu64 " bytes",
                              memory->size));
  if (!is_reserved(address, bytes) || is_partly_mapped(address, bytes))
    return driver_result(
        fail(cudaErrorInvalidValue, "the addresses are not reserved, or are mapped already"));
  if (memory->is_mapped)
    return driver_result(
        fail_unsupported("the virtual GPU does not support one memory at two addresses at once",
                         NULL, NULL, (SourceLoc){0}));
  memory->is_mapped = true;
  MappedPiece *piece = alloc_zeroed(1, sizeof *piece);
  *piece = (MappedPiece){.address = address, .memory = memory};
  size_t at = first_after(address), count = VEC_PUSH(&runtime.driver.pieces, piece);
  MappedPiece **pieces = runtime.driver.pieces.items;
  memmove(pieces + at + 1, pieces + at, (count - at) * sizeof(MappedPiece *));
  pieces[at] = piece;
  return CUDA_SUCCESS;
}

// Finds the pieces that fill the range exactly, and dissolves their regions.
static cudaError_t take_pieces(uint64_t address, uint64_t bytes, size_t *first, size_t *end) {
  TRY(check_granules(address, bytes));
  MappedPiece *const *pieces = runtime.driver.pieces.items;
  uint64_t next = address;
  for (*first = *end = first_after(address);
       *end < runtime.driver.pieces.count && next < address + bytes &&
       pieces[*end]->address == next;
       ++*end)
    next = end_of(pieces[*end]);
  if (next != address + bytes)
    return fail(cudaErrorInvalidValue, "the range is not made of whole mappings");
  for (size_t i = *first; i < *end; i++) TRY(dissolve(pieces[i]->address));
  return cudaSuccess;
}

CUresult cuMemUnmap(CUdeviceptr address, size_t bytes) {
  DRIVER_CALL(INIT);
  size_t first = 0, end = 0;
  DRIVER_TRY(take_pieces(address, bytes, &first, &end));
  MappedPiece **pieces = runtime.driver.pieces.items;
  for (size_t i = first; i < end; i++) {
    pieces[i]->memory->is_mapped = false;
    drop_if_unused(pieces[i]->memory);
    free(pieces[i]);
  }
  memmove(pieces + first, pieces + end,
          (runtime.driver.pieces.count - end) * sizeof(MappedPiece *));
  runtime.driver.pieces.count -= end - first;
  return driver_result(assemble_all());
}

CUresult cuMemSetAccess(CUdeviceptr address, size_t bytes, const CUmemAccessDesc *list,
                        size_t count) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_given(list, "list"));
  CardSet named = 0, granted = 0;
  for (size_t i = 0; i < count; i++) {
    DRIVER_TRY(check_device(list[i].location.id));
    named |= card_bit((unsigned)list[i].location.id);
    if (list[i].flags) granted |= card_bit((unsigned)list[i].location.id);
  }
  size_t first = 0, end = 0;
  DRIVER_TRY(take_pieces(address, bytes, &first, &end));
  DRIVER_TRY(dissolve(address - 1));
  DRIVER_TRY(dissolve(address + bytes));
  for (size_t i = first; i < end; i++) {
    CardSet *peers = &runtime.driver.pieces.items[i]->access.peers;
    *peers = (CardSet)((*peers & ~named) | granted);
  }
  return driver_result(assemble_all());
}
