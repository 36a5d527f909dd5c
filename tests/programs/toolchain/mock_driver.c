// Stands in for NVIDIA's libcuda.so.1, with as many cards as MOCK_CARDS says.
#include <stdio.h>
#include <stdlib.h>

enum { INVALID_VALUE = 1, NO_DEVICE = 100, INVALID_DEVICE = 101 };
enum { WARP_SIZE = 10, MULTIPROCESSORS = 16, MAJOR = 75, MINOR = 76 };

static long cards(void) {
  const char *count = getenv("MOCK_CARDS");
  return count ? strtol(count, NULL, 10) : 0;
}

int cuInit(unsigned flags) { return cards() && !flags ? 0 : NO_DEVICE; }

int cuDeviceGet(int *device, int ordinal) {
  *device = ordinal;
  return ordinal < cards() ? 0 : INVALID_DEVICE;
}

int cuDeviceGetName(char *name, int bytes, int device) {
  return snprintf(name, (size_t)bytes, "Mock %d", device) < 0;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device) {
  *bytes = (size_t)(device + 1) << 33;
  return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
  switch (attribute) {
  case WARP_SIZE: *value = 32; return 0;
  case MULTIPROCESSORS: *value = 40 + device; return 0;
  case MAJOR: *value = 8; return 0;
  case MINOR: *value = 6; return 0;
  default: return INVALID_VALUE;
  }
}
