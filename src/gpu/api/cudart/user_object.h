// What the program hands over to be destroyed once nothing refers to it any more.
#pragma once
#include "gpu/api/cudart/runtime.h"

typedef struct {
  cudaUserObject_t object;
  uint64_t count;
} UserReference;

typedef VEC(UserReference) UserReferences;

cudaError_t references_add(UserReferences *references, cudaUserObject_t object, unsigned count,
                           bool moves);
cudaError_t references_drop(UserReferences *references, cudaUserObject_t object, unsigned count);
UserReferences references_copy(const UserReferences *references);
void references_free(UserReferences *references);
