// The references that CUDA 12 removed. Each is a variable in constant memory that holds a Texture.
// A program may change a reference's modes after binding it, so each launch looks at them again.
#include "gpu/api/cudart/registry.h"
#include "gpu/api/cudart/texture.h"

typedef struct {
  const textureReference *reference;
  uint64_t variable; // its address in one context
  Texture texture;
  cudaChannelFormatKind kind;
  bool is_mipmapped;
  textureReference seen; // when the texture was made
} BoundTexture;

static VEC(BoundTexture) bindings;

void __cudaRegisterVar(struct Binary *binary, char *address, const char *symbol, const char *name,
                       int is_extern, size_t bytes);

EXPORTED void __cudaRegisterTexture(struct Binary *binary, char *address, const char *symbol,
                                    const char *name, int shape, int read_mode, int is_extern) {
  (void)shape, (void)read_mode;
  __cudaRegisterVar(binary, address, symbol, name, is_extern, 0);
}

EXPORTED void __cudaRegisterSurface(struct Binary *binary, char *address, const char *symbol,
                                    const char *name, int shape, int is_extern) {
  (void)shape;
  __cudaRegisterVar(binary, address, symbol, name, is_extern, 0);
}

static cudaTextureDesc sampling_of(const textureReference *r) {
  return (cudaTextureDesc){.addressMode = {r->addressMode[0], r->addressMode[1], r->addressMode[2]},
                           .filterMode = r->filterMode,
                           .readMode = r->readMode,
                           .sRGB = r->sRGB,
                           .normalizedCoords = r->normalized,
                           .maxAnisotropy = r->maxAnisotropy,
                           .mipmapFilterMode = r->mipmapFilterMode,
                           .mipmapLevelBias = r->mipmapLevelBias,
                           .minMipmapLevelClamp = r->minMipmapLevelClamp,
                           .maxMipmapLevelClamp = r->maxMipmapLevelClamp};
}

// This is no piece of work: a card hands each launch its own copy.
static void store(Region *variable, Texture texture) {
  texture = texture_placed(texture, variable->address);
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a difference in padding does no harm
  if (memcmp(variable->bytes, &texture, sizeof texture) == 0) return;
  memory_write(variable, 0, &texture, sizeof texture);
  Repeats *repeats = runtime.platform->repeats;
  if (repeats) changes_note(&repeats->changes, variable, (ByteRange){0, sizeof texture});
}

static void refresh(void *self, const Work *work) {
  (void)self;
  if (work->kind != WORK_KERNEL) return;
  VEC_FOR_EACH (binding, &bindings) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it is a copy
    if (memcmp(&binding->seen, binding->reference, sizeof binding->seen) == 0) continue;
    binding->seen = *binding->reference;
    cudaTextureDesc sampling = sampling_of(binding->reference);
    Region *variable = memory_find(runtime.platform->memory, binding->variable);
    if (variable &&
        !texture_set_sampling(&binding->texture, binding->kind, binding->is_mipmapped, &sampling))
      store(variable, binding->texture);
  }
}

static cudaError_t find_variable(const void *reference, cudaError_t code, Region **variable) {
  if (registry_has_variable(reference)) TRY(registry_variable(reference, variable));
  if (*variable && (*variable)->kind == REGION_CONSTANT && (*variable)->size >= sizeof(Texture))
    return cudaSuccess;
  fail_with((FailedCall){.code = (int)code, .help = "declare it outside any function"},
            "this is no reference that a kernel can use");
  return code;
}

static void forget(const Region *variable) {
  size_t kept = 0;
  VEC_FOR_EACH (binding, &bindings)
    if (binding->variable != variable->address) bindings.items[kept++] = *binding;
  bindings.count = kept;
}

static cudaError_t bind(const textureReference *reference, cudaResourceDesc resource) {
  Region *variable = NULL;
  TRY(find_variable(reference, cudaErrorInvalidTexture, &variable));
  cudaTextureDesc sampling = sampling_of(reference);
  BoundTexture binding = {reference, variable->address,
                          .is_mipmapped = resource.resType == cudaResourceTypeMipmappedArray,
                          .seen = *reference};
  TRY(texture_describe(&binding.texture, &resource, &sampling));
  binding.kind = resource_format(&resource).f;
  if (!bindings.items)
    VEC_PUSH(&runtime.platform->observers, (WorkObserver){.begin_work = refresh});
  forget(variable);
  VEC_PUSH(&bindings, binding);
  store(variable, binding.texture);
  return cudaSuccess;
}

// A texture starts at an aligned address. A program that asks is told how far before its pointer.
static void *align_start(const void *pointer, size_t *offset) {
  if (offset) *offset = (uintptr_t)pointer % TEXTURE_ALIGNMENT;
  return (char *)pointer - (offset ? *offset : 0);
}

cudaError_t cudaBindTexture(size_t *offset, const textureReference *texref, const void *devPtr,
                            const cudaChannelFormatDesc *desc, size_t size) {
  API_CALL;
  TRY(format_check(desc));
  const Region *region = memory_find(runtime.platform->memory, (uintptr_t)devPtr);
  if (region && size == UINT_MAX) size = region->address + region->size - (uintptr_t)devPtr;
  void *start = align_start(devPtr, offset);
  return bind(texref,
              (cudaResourceDesc){cudaResourceTypeLinear,
                                 .res.linear = {start, *desc, size + (offset ? *offset : 0)}});
}

cudaError_t cudaBindTexture2D(size_t *offset, const textureReference *texref, const void *devPtr,
                              const cudaChannelFormatDesc *desc, size_t width, size_t height,
                              size_t pitch) {
  API_CALL;
  TRY(format_check(desc));
  void *start = align_start(devPtr, offset);
  if (offset) width += *offset / format_bytes(*desc);
  return bind(texref, (cudaResourceDesc){cudaResourceTypePitch2D,
                                         .res.pitch2D = {start, *desc, width, height, pitch}});
}

cudaError_t cudaBindTextureToArray(const textureReference *texref, cudaArray_const_t array,
                                   const cudaChannelFormatDesc *desc) {
  API_CALL;
  (void)desc;
  return bind(texref, (cudaResourceDesc){cudaResourceTypeArray, .res.array = {(Array *)array}});
}

cudaError_t cudaBindTextureToMipmappedArray(const textureReference *texref,
                                            cudaMipmappedArray_const_t mipmappedArray,
                                            const cudaChannelFormatDesc *desc) {
  API_CALL;
  (void)desc;
  return bind(texref, (cudaResourceDesc){cudaResourceTypeMipmappedArray,
                                         .res.mipmap = {(Mipmap *)mipmappedArray}});
}

cudaError_t cudaUnbindTexture(const textureReference *texref) {
  API_CALL;
  Region *variable = NULL;
  TRY(find_variable(texref, cudaErrorInvalidTexture, &variable));
  forget(variable);
  store(variable, (Texture){0});
  return cudaSuccess;
}

cudaError_t cudaGetTextureReference(const textureReference **texref, const void *symbol) {
  API_CALL;
  Region *variable = NULL;
  if (!texref) return fail_null("result");
  TRY(find_variable(symbol, cudaErrorInvalidTexture, &variable));
  *texref = symbol;
  return cudaSuccess;
}

cudaError_t cudaBindSurfaceToArray(const surfaceReference *surfref, cudaArray_const_t array,
                                   const cudaChannelFormatDesc *desc) {
  API_CALL;
  (void)desc;
  Region *variable = NULL;
  Texture surface;
  TRY(find_variable(surfref, cudaErrorInvalidSurface, &variable));
  TRY(texture_describe(
      &surface, &(cudaResourceDesc){cudaResourceTypeArray, .res.array = {(Array *)array}}, NULL));
  store(variable, surface);
  return cudaSuccess;
}
