// A window whose frames a kernel draws into a pixel buffer, by the oldest of CUDA's calls for it.
#define GL_GLEXT_PROTOTYPES
#include <GL/glut.h>
#include <cuda_gl_interop.h>
#include <stdio.h>

const int SIZE = 64;
static GLuint buffer;

__global__ void paint(uchar4 *pixels, int frame) {
  pixels[blockIdx.x * SIZE + threadIdx.x] = make_uchar4(threadIdx.x, blockIdx.x, frame, 255);
}

static void draw() {
  static int frame;
  void *pixels;
  cudaGLMapBufferObject(&pixels, buffer);
  paint<<<SIZE, SIZE>>>((uchar4 *)pixels, ++frame);
  cudaGLUnmapBufferObject(buffer);
  glDrawPixels(SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, 0);
  uchar4 seen;
  glReadPixels(10, 20, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &seen);
  printf("%d %d %d\n", seen.x, seen.y, seen.z);
  glutSwapBuffers();
  if (frame == 3) exit(cudaGLUnregisterBufferObject(buffer));
  glutPostRedisplay();
}

int main(int argc, char **argv) {
  cudaGLSetGLDevice(0);
  glutInit(&argc, argv);
  glutInitDisplayMode(GLUT_DOUBLE | GLUT_RGBA);
  glutInitWindowSize(SIZE, SIZE);
  glutCreateWindow("animation");
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
  glBufferData(GL_PIXEL_UNPACK_BUFFER, SIZE * SIZE * sizeof(uchar4), NULL, GL_DYNAMIC_DRAW);
  cudaGLRegisterBufferObject(buffer);
  glutDisplayFunc(draw);
  glutMainLoop();
}
