// Texture and surface objects. Each is a region of constant memory, so that a kernel's use of a
// destroyed one is found as that of freed memory is.
#include "gpu/api/cudart/texture.h"
#include "gpu/engine/texture/fetch.h"

typedef struct {
  Texture texture;
  cudaResourceDesc resource; // for the program to read back
  cudaTextureDesc sampling;
} TextureObject;

static cudaError_t create(unsigned long long *handle, const cudaResourceDesc *resource,
                          const cudaTextureDesc *sampling) {
  if (!handle || !resource) return fail_null(handle ? "resource's description" : "result");
  TextureObject object = {.resource = *resource};
  if (sampling) object.sampling = *sampling;
  TRY(texture_describe(&object.texture, resource, sampling));
  Platform *platform = runtime.platform;
  // The addresses that are kept for constant memory would soon run out.
  uint64_t address = memory_reserve(platform->memory, sizeof object);
  Region *region = memory_allocate_at(platform->memory, REGION_CONSTANT, address, sizeof object,
                                      platform->call.name);
  if (!region) return fail(cudaErrorMemoryAllocation, "this computer has no memory left");
  region->allocated_by = platform->call.caller;
  object.texture = texture_placed(object.texture, *handle = region->address);
  memory_write(region, 0, &object, sizeof object);
  return cudaSuccess;
}

static Region *find(uint64_t handle, bool is_surface) {
  Region *region = memory_find(runtime.platform->memory, handle);
  const Texture *texture = texture_in(region);
  return texture && region->address == handle && region->size == sizeof(TextureObject) &&
                 (texture->shape == TEXTURE_SURFACE) == is_surface
             ? region
             : NULL;
}

// A card takes any handle here.
static cudaError_t destroy(uint64_t handle, bool is_surface) {
  Region *region = find(handle, is_surface);
  if (!region) return cudaSuccess;
  region->freed_by = runtime.platform->call.caller;
  memory_release(runtime.platform->memory, region);
  return cudaSuccess;
}

static cudaError_t read_back(void *out, uint64_t handle, bool is_surface, size_t offset,
                             size_t bytes) {
  const Region *region = find(handle, is_surface);
  if (!out) return fail_null("result");
  if (!region)
    return fail(cudaErrorInvalidValue, "the %s object was never created, or already destroyed",
                is_surface ? "surface" : "texture");
  memory_read(out, region, offset, bytes);
  return cudaSuccess;
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *pTexObject,
                                    const cudaResourceDesc *pResDesc,
                                    const cudaTextureDesc *pTexDesc,
                                    const cudaResourceViewDesc *pResViewDesc) {
  API_CALL;
  if (pResViewDesc)
    return fail_feature("a texture with a view of its array (cudaResourceViewDesc)");
  if (!pTexDesc)
    return fail(cudaErrorInvalidResourceHandle,
                "the pointer for the texture's description is null");
  return create(pTexObject, pResDesc, pTexDesc);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *pSurfObject,
                                    const cudaResourceDesc *pResDesc) {
  API_CALL;
  return create(pSurfObject, pResDesc, NULL);
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texObject) {
  API_CALL;
  return destroy(texObject, false);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surfObject) {
  API_CALL;
  return destroy(surfObject, true);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *pResDesc,
                                             cudaTextureObject_t texObject) {
  API_CALL;
  return read_back(pResDesc, texObject, false, offsetof(TextureObject, resource), sizeof *pResDesc);
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *pTexDesc,
                                            cudaTextureObject_t texObject) {
  API_CALL;
  return read_back(pTexDesc, texObject, false, offsetof(TextureObject, sampling), sizeof *pTexDesc);
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *pResDesc,
                                             cudaSurfaceObject_t surfObject) {
  API_CALL;
  return read_back(pResDesc, surfObject, true, offsetof(TextureObject, resource), sizeof *pResDesc);
}
