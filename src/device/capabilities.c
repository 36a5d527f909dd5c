#include "device/capabilities.h"

#include "device/device.h"

int device_next_capability(int capability) {
  int next = 0;
  for (size_t i = 0; i < device_count; i++) {
    int own = device_capability(&device_table[i]);
    if (own > capability && (!next || own < next)) next = own;
  }
  return next;
}
