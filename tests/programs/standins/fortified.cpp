// Reads files into registered memory that shares a page with what a copy is still reading. Under
// _FORTIFY_SOURCE each call goes to another function of the C library.
#include <cstdio>
#include <cuda_runtime.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

enum { HALF = 6000 };
alignas(4096) static char buffer[1 << 16];
static char *device;

// Each call finds the page protected anew.
static void begin_copy() {
  cudaDeviceSynchronize();
  cudaMemcpyAsync(device, buffer, HALF, cudaMemcpyHostToDevice);
}

int main(int count, char **) {
  size_t bytes = size_t(HALF) * count; // not a constant, or the plain functions would do
  int zeros = open("/dev/zero", O_RDONLY), sockets[2];
  FILE *file = fdopen(zeros, "r");
  socketpair(AF_UNIX, SOCK_STREAM, 0, sockets);
  printf("%zd", send(sockets[0], buffer, bytes, 0));
  cudaMalloc(&device, HALF);
  cudaHostRegister(buffer, sizeof buffer, 0);
  begin_copy();
  printf(" %zd", read(zeros, buffer + HALF, bytes));
  begin_copy();
  printf(" %zd", pread(zeros, buffer + HALF, bytes, 0));
  begin_copy();
  printf(" %zu", fread(buffer + HALF, 1, bytes, file));
  begin_copy();
  printf(" %zd\n", recv(sockets[1], buffer + HALF, bytes, 0));
  cudaDeviceSynchronize();
  cudaHostUnregister(buffer);
  cudaFree(device);
}
