// Sharing OpenGL's buffers and textures, under HIP's names.
#pragma once
#include <cuda_gl_interop.h>

#include "hip_runtime_api.h"
