// Loads the driver by name, and then does what its argument says.
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int count, char **arguments) {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (!driver || count != 2) return 1;
  int (*init)(unsigned) = (int (*)(unsigned))dlsym(driver, "cuInit");
  int (*get_device)(int *, int) = (int (*)(int *, int))dlsym(driver, "cuDeviceGet");
  int device = -1;
  if (init(0)) return 2;
  if (!strcmp(arguments[1], "calls")) return get_device(&device, 0);
  if (!strcmp(arguments[1], "gives-up")) return dlsym(driver, "cuLinkCreate_v2") ? 0 : 3;
#ifndef NO_RUNTIME
  if (!strcmp(arguments[1], "goes-on") && cudaGetDevice(&device) == cudaSuccess) return 4;
#endif
  puts("there is a driver");
  return 0;
}
