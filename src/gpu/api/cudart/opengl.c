#include "gpu/api/cudart/opengl.h"

#include <dlfcn.h>

#include "gpu/api/cudart/array.h"

// From OpenGL's specification, so that building warplab needs none of its headers.
enum {
  GL_VERSION = 0x1f02,
  GL_COPY_READ_BUFFER = 0x8f36,
  GL_BUFFER_SIZE = 0x8764,
  GL_PIXEL_PACK_BUFFER = 0x88eb,
  GL_PIXEL_UNPACK_BUFFER = 0x88ec,
  GL_PIXEL_PACK_BUFFER_BINDING = 0x88ed,
  GL_PIXEL_UNPACK_BUFFER_BINDING = 0x88ef,
  GL_TEXTURE_2D = 0x0de1,
  GL_TEXTURE_3D = 0x806f,
  GL_TEXTURE_RECTANGLE = 0x84f5,
  GL_TEXTURE_BINDING_2D = 0x8069,
  GL_TEXTURE_BINDING_3D = 0x806a,
  GL_TEXTURE_BINDING_RECTANGLE = 0x84f6,
  GL_TEXTURE_WIDTH = 0x1000,
  GL_TEXTURE_HEIGHT = 0x1001,
  GL_TEXTURE_DEPTH = 0x8071,
  GL_TEXTURE_RED_SIZE = 0x805c,
  GL_TEXTURE_GREEN_SIZE = 0x805d,
  GL_TEXTURE_BLUE_SIZE = 0x805e,
  GL_TEXTURE_RED_TYPE = 0x8c10,
  GL_SIGNED_NORMALIZED = 0x8f9c,
  GL_BYTE = 0x1400, // then the unsigned one, and both again for 16 and for 32 bits
  GL_INT = 0x1404,
  GL_UNSIGNED_INT = 0x1405,
  GL_FLOAT = 0x1406,
  GL_HALF_FLOAT = 0x140b,
  GL_RED = 0x1903,
  GL_RG = 0x8227,
  GL_RGBA = 0x1908,
  GL_RED_INTEGER = 0x8d94,
  GL_RG_INTEGER = 0x8228,
  GL_RGBA_INTEGER = 0x8d99,
};

// A program may have variables with the functions' names, so they are asked for as extensions are.
static void *find_function(const char *name) {
  static const char *const loaders[][2] = {{"libGL.so.1", "glXGetProcAddressARB"},
                                           {"libGLX.so.0", "glXGetProcAddressARB"},
                                           {"libEGL.so.1", "eglGetProcAddress"}};
  for (size_t i = 0; i < COUNT_OF(loaders); i++) {
    void *library = dlopen(loaders[i][0], RTLD_LAZY | RTLD_NOLOAD);
    if (!library) continue;
    void *(*find)(const char *) = (void *(*)(const char *))dlsym(library, loaders[i][1]);
    void *function = find ? find(name) : NULL;
    dlclose(library);
    return function;
  }
  return NULL;
}

#define GL(Result, name, ...) ((Result(*)(__VA_ARGS__))find_function("gl" #name))

bool opengl_has_context(void) {
  const char *(*get_string)(int) = GL(const char *, GetString, int);
  return get_string && get_string(GL_VERSION);
}

bool opengl_has_object(OpenglObject object) {
  return (object.target ? GL(uint8_t, IsTexture, unsigned)
                        : GL(uint8_t, IsBuffer, unsigned))(object.name);
}

static int binding_of(unsigned target) {
  switch (target) {
  case OPENGL_BUFFER: return GL_COPY_READ_BUFFER;
  case GL_TEXTURE_2D: return GL_TEXTURE_BINDING_2D;
  case GL_TEXTURE_3D: return GL_TEXTURE_BINDING_3D;
  case GL_TEXTURE_RECTANGLE: return GL_TEXTURE_BINDING_RECTANGLE;
  default: return 0;
  }
}

bool opengl_supports_target(unsigned target) { return target && binding_of(target); }

static int get_integer(int name) {
  int value = 0;
  GL(void, GetIntegerv, int, int *)(name, &value);
  return value;
}

// Returns what was bound in its place.
static OpenglObject swap_binding(OpenglObject object) {
  OpenglObject earlier = {(unsigned)get_integer(binding_of(object.target)), object.target};
  if (object.target)
    GL(void, BindTexture, unsigned, unsigned)(object.target, object.name);
  else
    GL(void, BindBuffer, int, unsigned)(GL_COPY_READ_BUFFER, object.name);
  return earlier;
}

size_t opengl_buffer_bytes(OpenglObject buffer) {
  OpenglObject earlier = swap_binding(buffer);
  int64_t bytes = 0;
  GL(void, GetBufferParameteri64v, int, int, int64_t *)
  (GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &bytes);
  swap_binding(earlier);
  return (size_t)bytes;
}

typedef struct {
  int width, height, depth, bits, channels, type;
} Layout;

static int level_parameter(unsigned target, int name) {
  int value = 0;
  GL(void, GetTexLevelParameteriv, unsigned, int, int, int *)(target, 0, name, &value);
  return value;
}

// Of the texture that is bound. As on a card, three channels count as four.
static Layout layout_of(unsigned target) {
  return (Layout){level_parameter(target, GL_TEXTURE_WIDTH),
                  level_parameter(target, GL_TEXTURE_HEIGHT),
                  level_parameter(target, GL_TEXTURE_DEPTH),
                  level_parameter(target, GL_TEXTURE_RED_SIZE),
                  level_parameter(target, GL_TEXTURE_BLUE_SIZE)    ? 4
                  : level_parameter(target, GL_TEXTURE_GREEN_SIZE) ? 2
                                                                   : 1,
                  level_parameter(target, GL_TEXTURE_RED_TYPE)};
}

static bool is_signed(Layout layout) {
  return layout.type == GL_INT || layout.type == GL_SIGNED_NORMALIZED;
}

void opengl_describe_image(OpenglObject image, cudaChannelFormatDesc *format, cudaExtent *extent) {
  OpenglObject earlier = swap_binding(image);
  Layout layout = layout_of(image.target);
  swap_binding(earlier);
  int last = layout.channels == 4 ? layout.bits : 0;
  *format = (cudaChannelFormatDesc){layout.bits, layout.channels > 1 ? layout.bits : 0, last, last,
                                    layout.type == GL_FLOAT ? cudaChannelFormatKindFloat
                                    : is_signed(layout)     ? cudaChannelFormatKindSigned
                                                            : cudaChannelFormatKindUnsigned};
  *extent = (cudaExtent){(size_t)layout.width, (size_t)layout.height,
                         image.target == GL_TEXTURE_3D ? (size_t)layout.depth : 0};
}

// How pixels lie in memory: the buffer that holds them, the length of a row, the alignment, and
// then what else must be 0.
enum { PIXEL_SETTINGS = 8 };
static const int PACKING[PIXEL_SETTINGS] = {
    GL_PIXEL_PACK_BUFFER_BINDING, 0x0d02, 0x0d05, 0x0d00, 0x0d03, 0x0d04, 0x806b, 0x806c};
static const int UNPACKING[PIXEL_SETTINGS] = {
    GL_PIXEL_UNPACK_BUFFER_BINDING, 0x0cf2, 0x0cf5, 0x0cf0, 0x0cf3, 0x0cf4, 0x806d, 0x806e};

static void swap_settings(bool reads, int values[PIXEL_SETTINGS]) {
  int buffer = reads ? GL_PIXEL_PACK_BUFFER : GL_PIXEL_UNPACK_BUFFER;
  const int *names = reads ? PACKING : UNPACKING;
  for (unsigned i = 0; i < PIXEL_SETTINGS; i++) {
    int earlier = get_integer(names[i]);
    if (i)
      GL(void, PixelStorei, int, int)(names[i], values[i]);
    else
      GL(void, BindBuffer, int, int)(buffer, values[i]);
    values[i] = earlier;
  }
}

static void copy_image(unsigned target, OpenglCopy copy, bool reads) {
  static const int formats[][3] = {{GL_RED, GL_RG, GL_RGBA},
                                   {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGBA_INTEGER}};
  Layout layout = layout_of(target);
  int format =
      formats[layout.type == GL_INT || layout.type == GL_UNSIGNED_INT][layout.channels / 2];
  int type = layout.type != GL_FLOAT ? GL_BYTE + layout.bits / 16 * 2 + !is_signed(layout)
             : layout.bits == 16     ? GL_HALF_FLOAT
                                     : GL_FLOAT;
  int settings[PIXEL_SETTINGS] = {0, (int)copy.row_pitch / (layout.bits / 8 * layout.channels), 1};
  swap_settings(reads, settings);
  if (reads)
    GL(void, GetTexImage, unsigned, int, int, int, void *)(target, 0, format, type, copy.bytes);
  else if (target == GL_TEXTURE_3D)
    GL(void, TexSubImage3D, unsigned, int, int, int, int, int, int, int, int, int, void *)
  (target, 0, 0, 0, 0, layout.width, layout.height, layout.depth, format, type, copy.bytes);
  else GL(void, TexSubImage2D, unsigned, int, int, int, int, int, int, int,
          void *)(target, 0, 0, 0, layout.width, layout.height, format, type, copy.bytes);
  swap_settings(reads, settings);
}

static void copy_object(OpenglObject object, OpenglCopy copy, bool reads) {
  OpenglObject earlier = swap_binding(object);
  if (object.target)
    copy_image(object.target, copy, reads);
  else
    (reads ? GL(void, GetBufferSubData, int, size_t, size_t, void *)
           : GL(void, BufferSubData, int, size_t, size_t, void *))(GL_COPY_READ_BUFFER, 0,
                                                                   copy.size, copy.bytes);
  swap_binding(earlier);
}

void opengl_read(OpenglObject object, OpenglCopy to) { copy_object(object, to, true); }
void opengl_write(OpenglObject object, OpenglCopy from) { copy_object(object, from, false); }
