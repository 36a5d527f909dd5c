// The chosen device as cudaDeviceProp and as attributes, both from properties.def.
#include <stdio.h>
#include <stdlib.h>

#include "gpu/api/cudart/facts.h"
#include "gpu/api/cudart/runtime.h"

// Older programs read the fields that CUDA 13 removed.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *prop, int ordinal) {
  API_QUERY;
  if (!prop) return fail_null("result");
  TRY(check_device(ordinal));
  const Device *device = runtime.context->device;
  const SmLimits *sm = device->sm;
  CardIdentity identity = cards_identity((unsigned)ordinal);
  *prop = (cudaDeviceProp){
      .totalGlobalMem = device->memory_bytes,
      .unifiedFunctionPointers = device_capability(device) >= 90,
#define PROPERTY(attribute, field, value) .field = (__typeof__(prop->field))(value),
#define ATTRIBUTE(attribute, value)
#include "gpu/api/cudart/properties.def"
#undef ATTRIBUTE
#undef PROPERTY
  };
  memcpy(prop->uuid.bytes, identity.uuid, sizeof identity.uuid);
  snprintf(prop->name, sizeof prop->name, "%s", device->product);
  return cudaSuccess;
}

void __cudaWarplabNameArchitecture(char *name, size_t bytes) {
  const Device *device = runtime.platform->device;
  snprintf(name, bytes, "%s%s", device->sm->name, device_target_features(device));
}

bool facts_attribute(const Device *device, unsigned ordinal, cudaDeviceAttr attr, int *value) {
  const SmLimits *sm = device->sm;
  CardIdentity identity = cards_identity(ordinal);
  const struct {
    bool exists;
    int value;
  } attributes[] = {
#define ATTRIBUTE(attribute, value) [cudaDevAttr##attribute] = {true, (int)(value)},
#define PROPERTY(attribute, field, value) ATTRIBUTE(attribute, value)
#include "gpu/api/cudart/properties.def"
#undef PROPERTY
#undef ATTRIBUTE
  };
  if ((size_t)attr >= COUNT_OF(attributes) || !attributes[attr].exists) return false;
  *value = attributes[attr].value;
  return true;
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attr, int ordinal) {
  API_QUERY;
  if (!value) return fail_null("result");
  TRY(check_device(ordinal));
  if (facts_attribute(runtime.context->device, (unsigned)ordinal, attr, value)) return cudaSuccess;
  return fail(cudaErrorInvalidValue, "a device has no attribute %d", (int)attr);
}

cudaError_t cudaDeviceGetPCIBusId(char *busId, int length, int device) {
  API_QUERY;
  if (!busId || length <= 0) return fail_null("result");
  TRY(check_device(device));
  snprintf(busId, (size_t)length, "%s", cards_identity((unsigned)device).bus_text);
  return cudaSuccess;
}

// [domain:]bus:device[.function], in hexadecimal.
cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *busId) {
  API_QUERY;
  if (!device || !busId) return fail_null(device ? "address" : "result");
  unsigned long parts[3] = {0}; // the last three before the function
  size_t count = 0;
  char *rest = (char *)busId;
  do {
    parts[0] = parts[1];
    parts[1] = parts[2];
    parts[2] = strtoul(rest + (count > 0), &rest, 16);
  } while (++count < 3 && *rest == ':');
  if (count < 2 || (*rest && *rest != '.'))
    return fail(cudaErrorInvalidValue, "this is no address like 0000:01:00.0");
  for (unsigned card = 0; card < cards_visible(); card++) {
    if (parts[0] != 0 || parts[1] != cards_identity(card).bus || parts[2] != 0) continue;
    *device = (int)card;
    return cudaSuccess;
  }
  return fail(cudaErrorInvalidDevice, "no device has this address");
}
