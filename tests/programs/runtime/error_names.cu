// The name and message of every error code.
#include <cstdio>
#include <cstring>

int main() {
  for (int code = 0; code <= 10000; code++) {
    const char *name = cudaGetErrorName(cudaError_t(code));
    if (strcmp(name, "unrecognized error code") != 0)
      printf("%d %s %s\n", code, name, cudaGetErrorString(cudaError_t(code)));
  }
}
