// Resources that are shared with OpenGL. Each has a twin in device memory for as long as it is
// registered. Mapping copies OpenGL's bytes there, and unmapping copies them back.
#include <warplab/opengl_api.h>

#include "gpu/api/cudart/array.h"
#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/cards.h"
#include "gpu/api/cudart/opengl.h"
#include "gpu/api/cudart/resolve.h"
#include "gpu/context/allocation.h"
#include "gpu/memory/marks.h"

typedef struct cudaGraphicsResource {
  Handle handle;
  OpenglObject object;
  Array *array;     // of an image
  uint64_t address; // of the twin
  unsigned flags;
  bool is_mapped;
  bool is_ahead;   // work has run since OpenGL last got its bytes
  bool is_by_name; // of the older calls
} Resource;

static HandleTable registered = {.noun = "graphics resource"};

static cudaError_t check_context(void) {
  if (opengl_has_context()) return cudaSuccess;
  return fail_with((FailedCall){.code = cudaErrorInvalidGraphicsContext,
                                .help =
                                    "create the window first, as with glutCreateWindow, and call "
                                    "this from the same thread"},
                   "this thread has no OpenGL context");
}

static Region *twin_of(const Resource *resource) {
  return memory_find(runtime.platform->memory, resource->address);
}

static cudaError_t check_resource(const Resource *resource) {
  TRY(check_handle(&registered, resource, cudaErrorInvalidResourceHandle));
  if (twin_of(resource)) return cudaSuccess;
  return fail(cudaErrorInvalidResourceHandle,
              "the resource's memory was freed, or the device reset");
}

// False once the program has given the object storage of another size than its twin's.
static bool has_kept_size(const Resource *resource) {
  if (!opengl_has_object(resource->object)) return false;
  if (!resource->array) return opengl_buffer_bytes(resource->object) == twin_of(resource)->size;
  cudaChannelFormatDesc format;
  cudaExtent extent;
  opengl_describe_image(resource->object, &format, &extent);
  return !memcmp(&format, &resource->array->format, sizeof format) &&
         !memcmp(&extent, &resource->array->extent, sizeof extent);
}

static OpenglCopy copy_of(const Resource *resource) {
  const Region *twin = twin_of(resource);
  return (OpenglCopy){twin->bytes, twin->size, resource->array ? resource->array->row_pitch : 0};
}

static void take_from_opengl(const Resource *resource) {
  Region *twin = twin_of(resource);
  if (marks_prefix(twin) < twin->size) memory_fill(twin, 0, 0, twin->size);
  opengl_read(resource->object, copy_of(resource));
  Repeats *repeats = runtime.platform->repeats;
  if (repeats) changes_note(&repeats->changes, twin, (ByteRange){0, twin->size});
}

static void give_to_opengl(Resource *resource) {
  if (resource->is_ahead && resource->flags != cudaGraphicsMapFlagsReadOnly && twin_of(resource) &&
      has_kept_size(resource))
    opengl_write(resource->object, copy_of(resource));
  resource->is_ahead = false;
}

static void note_work(void *self, const Work *work) {
  (void)self, (void)work;
  FOR_EACH_LIVE (Resource, resource, &registered) resource->is_ahead = resource->is_mapped;
}

// Programs also draw from a resource that they keep mapped, once they have waited for the GPU.
static void note_wait(void *self, const HostWait *wait) {
  (void)self, (void)wait;
  FOR_EACH_LIVE (Resource, resource, &registered)
    if (resource->is_ahead && opengl_has_context()) give_to_opengl(resource);
}

static cudaError_t make_twin(Resource *resource, unsigned flags) {
  if (resource->object.target) {
    cudaChannelFormatDesc format;
    cudaExtent extent;
    opengl_describe_image(resource->object, &format, &extent);
    TRY(array_create(&resource->array, &format, extent,
                     flags & cudaGraphicsRegisterFlagsSurfaceLoadStore ? cudaArraySurfaceLoadStore
                                                                       : 0));
    resource->array->is_borrowed = true;
    resource->address = resource->array->address;
    return cudaSuccess;
  }
  size_t bytes = opengl_buffer_bytes(resource->object);
  if (!bytes)
    return fail_with((FailedCall){.code = cudaErrorMemoryAllocation,
                                  .help = "call glBufferData before registering it"},
                     "the buffer has no storage");
  Failure failure;
  const Allocation *allocation =
      allocation_on_device(runtime.context, (DeviceRequest){.bytes = bytes}, &failure);
  if (!allocation) return fail_for(&failure);
  resource->address = allocation->region->address;
  return cudaSuccess;
}

static cudaError_t add_resource(Resource **result, OpenglObject object, unsigned flags) {
  if (!result) return fail_null("result");
  TRY(check_context());
  TRY(check_flags(flags, 2 * cudaGraphicsRegisterFlagsTextureGather - 1));
  if (!opengl_has_object(object))
    return fail_with(
        (FailedCall){.code = object.name ? cudaErrorInvalidResourceHandle : cudaErrorInvalidValue,
                     .help = "generate it, bind it and give it storage first"},
        "OpenGL has no %s %u", object.target ? "texture" : "buffer", object.name);
  Resource resource = {.object = object,
                       .flags = flags &
                                (cudaGraphicsMapFlagsReadOnly | cudaGraphicsMapFlagsWriteDiscard)};
  TRY(make_twin(&resource, flags));
  take_from_opengl(&resource);
  if (!registered.objects.count)
    VEC_PUSH(&runtime.platform->observers,
             (WorkObserver){.end_work = note_work, .host_waits = note_wait});
  *result = handle_create(&registered, sizeof resource);
  resource.handle = (*result)->handle;
  **result = resource;
  return cudaSuccess;
}

cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *resource, unsigned buffer,
                                         unsigned flags) {
  API_CALL;
  return add_resource(resource, (OpenglObject){buffer, OPENGL_BUFFER}, flags);
}

cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t *resource, unsigned image,
                                        unsigned target, unsigned flags) {
  API_CALL;
  if (!opengl_supports_target(target))
    return fail_feature("sharing an image of OpenGL's other than GL_TEXTURE_2D, "
                        "GL_TEXTURE_RECTANGLE and GL_TEXTURE_3D");
  return add_resource(resource, (OpenglObject){image, target}, flags);
}

static cudaError_t check_mapped(const Resource *resource, bool should_be) {
  TRY(check_resource(resource));
  if (resource->is_mapped == should_be) return cudaSuccess;
  return fail_with(
      (FailedCall){.code = should_be ? cudaErrorNotMapped : cudaErrorAlreadyMapped,
                   .help = "map it before the kernels of each frame, and unmap it after them"},
      "the resource is %s mapped", should_be ? "not" : "still");
}

static cudaError_t remove_resource(Resource *resource) {
  TRY(check_mapped(resource, false));
  TRY(runtime_wait(WAIT_FOR_DEVICE, 0));
  if (resource->array)
    array_destroy(resource->array);
  else
    allocation_release(allocation_of(runtime.platform, twin_of(resource)));
  handle_destroy(&registered, &resource->handle);
  return cudaSuccess;
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource) {
  API_CALL;
  return remove_resource(resource);
}

static cudaError_t set_flags(Resource *resource, unsigned flags) {
  TRY(check_mapped(resource, false));
  resource->flags = flags;
  return cudaSuccess;
}

cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource, unsigned flags) {
  API_CALL;
  return set_flags(resource, flags);
}

static cudaError_t check_list(int count, Resource *const *list, bool should_be_mapped) {
  if (count <= 0 || !list) return fail(cudaErrorInvalidValue, "the list of resources is empty");
  for (int i = 0; i < count; i++) TRY(check_mapped(list[i], should_be_mapped));
  return check_context();
}

static cudaError_t map(int count, Resource *const *list) {
  TRY(check_list(count, list, false));
  for (int i = 0; i < count; i++)
    if (!has_kept_size(list[i]))
      return fail_with(
          (FailedCall){.code = cudaErrorInvalidResourceHandle,
                       .help = "unregister it first, and register it again afterwards"},
          "OpenGL's object was deleted or resized while it was registered");
  for (int i = 0; i < count; i++) {
    if (list[i]->flags != cudaGraphicsMapFlagsWriteDiscard) take_from_opengl(list[i]);
    list[i]->is_mapped = true;
  }
  return cudaSuccess;
}

cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t *resources,
                                     cudaStream_t stream) {
  API_CALL;
  Stream *found;
  TRY(stream_resolve(stream, &found));
  return map(count, resources);
}

// OpenGL needs the bytes at once, so the host waits for the stream.
static cudaError_t unmap(int count, Resource *const *list, cudaStream_t stream) {
  TRY(check_list(count, list, true));
  Stream *found;
  TRY(stream_resolve(stream, &found));
  TRY(capture_forbid_in(found, "map and unmap outside the capture"));
  TRY(runtime_wait(WAIT_FOR_STREAM, stream_advance(found)));
  for (int i = 0; i < count; i++) {
    give_to_opengl(list[i]);
    list[i]->is_mapped = false;
  }
  return cudaSuccess;
}

cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t *resources,
                                       cudaStream_t stream) {
  API_CALL;
  return unmap(count, resources, stream);
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void **devPtr, size_t *size,
                                                 cudaGraphicsResource_t resource) {
  API_CALL;
  TRY(check_mapped(resource, true));
  if (resource->array)
    return fail(cudaErrorNotMappedAsPointer,
                "it is an image, which cudaGraphicsSubResourceGetMappedArray gives");
  if (devPtr) *devPtr = (void *)(uintptr_t)resource->address;
  if (size) *size = twin_of(resource)->size;
  return cudaSuccess;
}

cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t *array,
                                                  cudaGraphicsResource_t resource,
                                                  unsigned arrayIndex, unsigned mipLevel) {
  API_CALL;
  TRY(check_mapped(resource, true));
  if (!resource->array)
    return fail(cudaErrorNotMappedAsArray,
                "it is a buffer, which cudaGraphicsResourceGetMappedPointer gives");
  if (!array) return fail_null("result");
  if (arrayIndex) return fail(cudaErrorInvalidValue, "the image has no layer %u", arrayIndex);
  if (mipLevel) return fail_feature("sharing any but the first level of an image of OpenGL's");
  *array = resource->array;
  return cudaSuccess;
}

cudaError_t cudaGLGetDevices(unsigned *pCudaDeviceCount, int *pCudaDevices,
                             unsigned cudaDeviceCount, cudaGLDeviceList deviceList) {
  API_CALL;
  (void)deviceList;
  TRY(check_context());
  if (pCudaDeviceCount) *pCudaDeviceCount = 1;
  if (pCudaDevices && cudaDeviceCount) *pCudaDevices = 0;
  return cudaSuccess;
}

// The older calls

cudaError_t cudaGLSetGLDevice(int device) { return cudaSetDevice(device); }

cudaError_t cudaGLRegisterBufferObject(unsigned bufObj) {
  API_CALL;
  Resource *resource = NULL;
  TRY(add_resource(&resource, (OpenglObject){bufObj, OPENGL_BUFFER}, 0));
  resource->is_by_name = true;
  return cudaSuccess;
}

// Without one, the call fails for a null resource.
static Resource *named(unsigned buffer) {
  FOR_EACH_LIVE (Resource, resource, &registered)
    if (resource->is_by_name && resource->object.name == buffer) return resource;
  return NULL;
}

cudaError_t cudaGLUnregisterBufferObject(unsigned bufObj) {
  API_CALL;
  return remove_resource(named(bufObj));
}

cudaError_t cudaGLSetBufferObjectMapFlags(unsigned bufObj, unsigned flags) {
  API_CALL;
  return set_flags(named(bufObj), flags);
}

static cudaError_t map_named(void **pointer, unsigned buffer) {
  Resource *resource = named(buffer);
  if (!pointer) return fail_null("result");
  TRY(map(1, &resource));
  *pointer = (void *)(uintptr_t)resource->address;
  return cudaSuccess;
}

cudaError_t cudaGLMapBufferObject(void **devPtr, unsigned bufObj) {
  API_CALL;
  return map_named(devPtr, bufObj);
}

cudaError_t cudaGLMapBufferObjectAsync(void **devPtr, unsigned bufObj, cudaStream_t stream) {
  API_CALL;
  Stream *found;
  TRY(stream_resolve(stream, &found));
  return map_named(devPtr, bufObj);
}

cudaError_t cudaGLUnmapBufferObject(unsigned bufObj) {
  API_CALL;
  return unmap(1, (Resource *[]){named(bufObj)}, NULL);
}

cudaError_t cudaGLUnmapBufferObjectAsync(unsigned bufObj, cudaStream_t stream) {
  API_CALL;
  return unmap(1, (Resource *[]){named(bufObj)}, stream);
}
