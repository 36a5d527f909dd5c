// Prints each call with its status, for a comparison with a card's.
#pragma once
#include <cuda.h>

#include <cstdio>
#include <initializer_list>

static const char *name_of(CUresult status) {
  const char *name = "?";
  cuGetErrorName(status, &name);
  return name;
}

#define SHOW(call) printf("%s: %s\n", #call, name_of(call))
#define VALUE(expression) printf("%s = %lld\n", #expression, (long long)(expression))
// Silent unless it fails.
#define MUST(call)                                                                                 \
  do {                                                                                             \
    if (CUresult status = (call)) printf("FAILED %s: %s\n", #call, name_of(status));               \
  } while (0)

static CUcontext start() {
  CUcontext context;
  MUST(cuInit(0));
  MUST(cuDevicePrimaryCtxRetain(&context, 0));
  MUST(cuCtxSetCurrent(context));
  return context;
}

static int int_at(CUdeviceptr address) {
  int value = -1;
  MUST(cuMemcpyDtoH(&value, address, sizeof value));
  return value;
}
