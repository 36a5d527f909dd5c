// Shares buffers and images with OpenGL, rightly and wrongly, in a context without a window.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <cuda_gl_interop.h>
#include <stdio.h>

#define SHOW(call) (printf("%s: ", #call), puts(cudaGetErrorName(call)), cudaGetLastError())

static bool open_context() {
  EGLDeviceEXT device;
  EGLint count;
  ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count);
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
  if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return false;
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
  return eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

__global__ void add(int *values, int amount) { values[threadIdx.x] += amount; }

__global__ void swap_colours(cudaSurfaceObject_t image) {
  uchar4 old = surf2Dread<uchar4>(image, 4 * threadIdx.x, threadIdx.y);
  surf2Dwrite(make_uchar4(old.z, old.y, old.x, 255), image, 4 * threadIdx.x, threadIdx.y);
}

static void show_buffer() {
  int values[4];
  glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof values, values);
  printf("OpenGL has %d %d %d %d\n", values[0], values[1], values[2], values[3]);
}

static void share_buffer() {
  GLuint name;
  int values[4] = {1, 2, 3, 4}, *mapped;
  size_t bytes;
  cudaArray_t array;
  cudaGraphicsResource_t buffer, other;
  glGenBuffers(1, &name);
  glBindBuffer(GL_ARRAY_BUFFER, name);
  SHOW(cudaGraphicsGLRegisterBuffer(&other, name, 0));
  glBufferData(GL_ARRAY_BUFFER, sizeof values, values, GL_DYNAMIC_DRAW);
  SHOW(cudaGraphicsGLRegisterBuffer(&other, 0, 0));
  SHOW(cudaGraphicsGLRegisterBuffer(&other, 77, 0));
  SHOW(cudaGraphicsGLRegisterBuffer(&other, name, 64));
  SHOW(cudaGraphicsGLRegisterBuffer(&buffer, name, cudaGraphicsRegisterFlagsNone));
  SHOW(cudaGraphicsResourceGetMappedPointer((void **)&mapped, &bytes, buffer));
  SHOW(cudaGraphicsUnmapResources(1, &buffer));
  SHOW(cudaGraphicsMapResources(0, &buffer));
  SHOW(cudaGraphicsMapResources(1, &buffer));
  SHOW(cudaGraphicsMapResources(1, &buffer));
  SHOW(cudaGraphicsResourceSetMapFlags(buffer, cudaGraphicsMapFlagsReadOnly));
  SHOW(cudaGraphicsSubResourceGetMappedArray(&array, buffer, 0, 0));
  SHOW(cudaGraphicsResourceGetMappedPointer((void **)&mapped, &bytes, buffer));
  printf("%zu bytes\n", bytes);
  add<<<1, 4>>>(mapped, 10);
  SHOW(cudaGraphicsUnmapResources(1, &buffer));
  show_buffer();

  glBufferSubData(GL_ARRAY_BUFFER, 0, 8, values);
  cudaGraphicsMapResources(1, &buffer);
  cudaGraphicsResourceGetMappedPointer((void **)&mapped, NULL, buffer);
  add<<<1, 4>>>(mapped, 100);
  cudaGraphicsUnmapResources(1, &buffer);
  show_buffer();

  // The manual leaves these two open, but programs rely on them.
  cudaGraphicsMapResources(1, &buffer);
  add<<<1, 4>>>(mapped, 1000);
  cudaDeviceSynchronize();
  show_buffer();
  cudaGraphicsUnmapResources(1, &buffer);
  add<<<1, 4>>>(mapped, 10000);
  SHOW(cudaDeviceSynchronize());
  show_buffer();

  cudaGraphicsResourceSetMapFlags(buffer, cudaGraphicsMapFlagsWriteDiscard);
  cudaGraphicsMapResources(1, &buffer);
  cudaGraphicsResourceGetMappedPointer((void **)&mapped, NULL, buffer);
  add<<<1, 2>>>(mapped, 100000);
  cudaGraphicsUnmapResources(1, &buffer);
  show_buffer();

  cudaGraphicsMapResources(1, &buffer);
  SHOW(cudaGraphicsUnregisterResource(buffer));
  SHOW(cudaGraphicsUnregisterResource(NULL));
}

static cudaError_t register_image(cudaGraphicsResource_t *image, GLenum format, unsigned flags) {
  unsigned char texels[2][3][4];
  for (int i = 0; i < 24; i++) texels[i / 12][i / 4 % 3][i % 4] = i;
  GLuint name;
  glGenTextures(1, &name);
  glBindTexture(GL_TEXTURE_2D, name);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexImage2D(GL_TEXTURE_2D, 0, format, 3, 2, 0, format == GL_RGBA8UI ? GL_RGBA_INTEGER : GL_RGBA,
               GL_UNSIGNED_BYTE, texels);
  return cudaGraphicsGLRegisterImage(image, name, GL_TEXTURE_2D, flags);
}

static void share_image() {
  cudaGraphicsResource_t image;
  cudaResourceDesc resource = {};
  cudaArray_t *array = &resource.res.array.array;
  const GLenum formats[] = {GL_RGBA, GL_RGBA8UI, GL_R32F, GL_RG16F, GL_R8, GL_RGBA32F, GL_RGB32F};
  for (GLenum format : formats) {
    cudaChannelFormatDesc texel = {};
    cudaError_t error = register_image(&image, format, 0);
    if (!error) {
      cudaGraphicsMapResources(1, &image);
      cudaGraphicsSubResourceGetMappedArray(array, image, 0, 0);
      cudaGetChannelDesc(&texel, *array);
      cudaGraphicsUnmapResources(1, &image);
      cudaGraphicsUnregisterResource(image);
    }
    printf("format %x: %s, %d %d %d %d of kind %d\n", format, cudaGetErrorName(cudaGetLastError()),
           texel.x, texel.y, texel.z, texel.w, texel.f);
  }
  SHOW(cudaGraphicsGLRegisterImage(&image, 77, GL_TEXTURE_2D, 0));
  SHOW(register_image(&image, GL_RGBA8, cudaGraphicsRegisterFlagsSurfaceLoadStore));
  SHOW(cudaGraphicsSubResourceGetMappedArray(array, image, 0, 0));
  SHOW(cudaGraphicsMapResources(1, &image));
  void *pointer;
  SHOW(cudaGraphicsResourceGetMappedPointer(&pointer, NULL, image));
  SHOW(cudaGraphicsSubResourceGetMappedArray(array, image, 1, 0));
  SHOW(cudaGraphicsSubResourceGetMappedArray(array, image, 0, 0));
  cudaSurfaceObject_t surface;
  SHOW(cudaCreateSurfaceObject(&surface, &resource));
  swap_colours<<<1, dim3(3, 2)>>>(surface);
  cudaDestroySurfaceObject(surface);
  SHOW(cudaGraphicsUnmapResources(1, &image));
  unsigned char texels[24];
  glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  for (unsigned char byte : texels) printf(" %d", byte);
  puts("");
  SHOW(cudaGraphicsUnregisterResource(image));
}

int main() {
  cudaGraphicsResource_t early;
  unsigned count = 0;
  int device = -1;
  SHOW(cudaGraphicsGLRegisterBuffer(&early, 1, 0));
  SHOW(cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll));
  if (!open_context()) return puts("no context for OpenGL"), 1;
  SHOW(cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll));
  printf("%u device, number %d\n", count, device);
  share_buffer();
  share_image();
  printf("OpenGL's error is %d\n", glGetError());
}
