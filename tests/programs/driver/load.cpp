// Loads the module in a file, and runs its kernel `fill` with 33 threads on 32 elements.
#include <cstdlib>

#include "show.h"

int main(int, char **arguments) {
  start();
  CUmodule module;
  CUfunction fill;
  CUdeviceptr out;
  void *list[] = {&out};
  if (cuModuleLoad(&module, arguments[1]) || cuModuleGetFunction(&fill, module, "fill")) return 3;
  MUST(cuMemAlloc(&out, 32 * sizeof(int))); // allocates
  MUST(cuLaunchKernel(fill, 1, 1, 1, 33, 1, 1, 0, nullptr, list, nullptr));
  printf("%d\n", int_at(out + 4));
  MUST(cuMemFree(out));
}
