#include "device/capabilities.h"

#include <stdlib.h>
#include <string.h>

#include "device/sm.h"

int device_next_capability(int capability) {
  int next = 0;
  for (const SmLimits *sm = &sm_table[SM_75]; !sm->is_amd && next <= capability; sm++)
    next = (int)strtol(sm->name + strlen("sm_"), NULL, 10);
  return next > capability ? next : 0;
}
