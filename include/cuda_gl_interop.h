// Sharing OpenGL's buffers and textures with CUDA. Valid C.
#ifndef __CUDA_GL_INTEROP_H__ // sample helpers test for this spelling
#define __CUDA_GL_INTEROP_H__

#include <GL/gl.h>

#include "cuda_runtime_api.h"
#include "warplab/opengl_api.h"

#endif
