// What a program that warplab linked gets from dlopen("libcuda.so.1"), in place of a card's driver.
// It answers the calls that only ask whether there is a GPU, and refuses any further use.
#include <stddef.h>

#define EXPORTED __attribute__((visibility("default")))

enum { SUCCESS, INVALID_VALUE, DRIVER_VERSION = 13000 };

// In src/gpu/api/cudart/driver_use.c.
void warplabDriverLoaded(void);
void warplabDriverCalled(const char *name, const void *caller);

__attribute__((constructor)) static void load(void) { warplabDriverLoaded(); }

static int answer(int *result, int value) {
  if (result) *result = value;
  return result ? SUCCESS : INVALID_VALUE;
}

EXPORTED int cuInit(unsigned flags) { return flags ? INVALID_VALUE : SUCCESS; }
EXPORTED int cuDriverGetVersion(int *version) { return answer(version, DRIVER_VERSION); }
EXPORTED int cuDeviceGetCount(int *count) { return answer(count, 1); }

// Any use of the driver begins with one of these. A program that looks for another first, and ends
// for want of it, is refused then.
#define REFUSE(name)                                                                               \
  EXPORTED void name(void) { warplabDriverCalled(#name, __builtin_return_address(0)); }
REFUSE(cuGetProcAddress)
REFUSE(cuGetProcAddress_v2)
REFUSE(cuDeviceGet)
REFUSE(cuDeviceGetAttribute)
REFUSE(cuDeviceGetName)
REFUSE(cuDevicePrimaryCtxRetain)
REFUSE(cuCtxCreate)
REFUSE(cuCtxCreate_v2)
REFUSE(cuCtxGetCurrent)
REFUSE(cuModuleLoad)
REFUSE(cuModuleLoadData)
REFUSE(cuModuleLoadDataEx)
REFUSE(cuMemAlloc)
REFUSE(cuMemAlloc_v2)
REFUSE(cuMemGetInfo_v2)
