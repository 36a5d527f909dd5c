#include "gpu/api/cudart/user_object.h"

#include <inttypes.h>

typedef struct CUuserObject_st {
  Handle handle;
  cudaHostFn_t destroy;
  void *pointer;
  uint64_t count;
} UserObject;

static cudaError_t check_count(unsigned count) {
  if (count && count <= INT32_MAX) return cudaSuccess;
  return fail(cudaErrorInvalidValue, "a count of %u references; at least 1", count);
}

static cudaError_t check(const UserObject *object, unsigned count) {
  TRY(check_handle(&runtime.graphs.user_objects, object, cudaErrorInvalidValue));
  return check_count(count);
}

static cudaError_t fail_too_many(unsigned count, uint64_t held) {
  return fail(cudaErrorInvalidValue, "it releases %u references, of %" PRIu64, count, held);
}

// As in a callback, the destructor may not call the runtime.
static void release(UserObject *object, uint64_t count) {
  if (!object->handle.is_live || (object->count -= count < object->count ? count : object->count))
    return;
  handle_destroy(&runtime.graphs.user_objects, &object->handle);
  runtime_thread.in_callback = true;
  object->destroy(object->pointer);
  runtime_thread.in_callback = false;
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *pointer, cudaHostFn_t destroy,
                                 unsigned count, unsigned flags) {
  API_CALL;
  if (!object || !destroy) return fail_null(object ? "destructor" : "new object");
  TRY(check_count(count));
  if (flags != cudaUserObjectNoDestructorSync)
    return fail(cudaErrorInvalidValue, "the flags must be cudaUserObjectNoDestructorSync");
  *object = handle_create(&runtime.graphs.user_objects, sizeof **object);
  **object = (UserObject){(*object)->handle, destroy, pointer, count};
  return cudaSuccess;
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
  API_CALL;
  TRY(check(object, count));
  object->count += count;
  return cudaSuccess;
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  API_CALL;
  TRY(check(object, count));
  if (count > object->count) return fail_too_many(count, object->count);
  release(object, count);
  return cudaSuccess;
}

static UserReference *find(UserReferences *references, UserObject *object) {
  VEC_FOR_EACH (reference, references)
    if (reference->object == object) return reference;
  VEC_PUSH(references, (UserReference){object, 0});
  return &VEC_LAST(references);
}

cudaError_t references_add(UserReferences *references, UserObject *object, unsigned count,
                           bool moves) {
  TRY(check(object, count));
  find(references, object)->count += count;
  if (!moves) object->count += count;
  return cudaSuccess;
}

cudaError_t references_drop(UserReferences *references, UserObject *object, unsigned count) {
  TRY(check(object, count));
  UserReference *reference = find(references, object);
  if (count > reference->count) return fail_too_many(count, reference->count);
  reference->count -= count;
  release(object, count);
  return cudaSuccess;
}

UserReferences references_copy(const UserReferences *references) {
  UserReferences copy = {0};
  VEC_FOR_EACH (reference, references) {
    VEC_PUSH(&copy, *reference);
    reference->object->count += reference->count;
  }
  return copy;
}

void references_free(UserReferences *references) {
  VEC_FOR_EACH (reference, references) release(reference->object, reference->count);
  VEC_FREE(references);
}
