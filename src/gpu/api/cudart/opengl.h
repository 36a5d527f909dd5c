// Reads and writes the buffers and textures of the calling thread's OpenGL context. It uses the
// OpenGL library that the program has loaded, and leaves the context's state as it was.
#pragma once
#include <cuda_runtime_api.h>
#include <stdbool.h>

enum { OPENGL_BUFFER = 0 };

typedef struct {
  unsigned name;
  unsigned target; // of a texture, or OPENGL_BUFFER
} OpenglObject;

// The rest need a context.
bool opengl_has_context(void);
bool opengl_has_object(OpenglObject object);
bool opengl_supports_target(unsigned target);
size_t opengl_buffer_bytes(OpenglObject buffer);
// Of its first level. CUDA may have no such format.
void opengl_describe_image(OpenglObject image, cudaChannelFormatDesc *format, cudaExtent *extent);

typedef struct {
  void *bytes;
  size_t size, row_pitch; // the first of a buffer, and the second of an image
} OpenglCopy;

void opengl_read(OpenglObject object, OpenglCopy to);
void opengl_write(OpenglObject object, OpenglCopy from);
