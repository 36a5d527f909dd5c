// CUDA's descriptions of a texture come in, are checked as a card checks them, and go out as the
// Texture that kernels read (gpu/ir/texture.h).
#pragma once
#include "gpu/api/cudart/array.h"

enum { TEXTURE_ALIGNMENT = 512 };

// Without `sampling` it is a surface. Its `distance` is from address 0 until it is placed.
cudaError_t texture_describe(Texture *texture, const cudaResourceDesc *resource,
                             const cudaTextureDesc *sampling);
// Sets all that depends on `sampling`, in a texture that has its memory.
cudaError_t texture_set_sampling(Texture *texture, cudaChannelFormatKind kind, bool is_mipmapped,
                                 const cudaTextureDesc *sampling);
// The same texture, as it must be to lie at `handle`.
Texture texture_placed(Texture texture, uint64_t handle);
// The format of a resource that was described without error.
cudaChannelFormatDesc resource_format(const cudaResourceDesc *resource);
