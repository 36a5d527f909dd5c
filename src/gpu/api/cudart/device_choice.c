#include "gpu/api/cudart/device_choice.h"

#include <stdio.h>
#include <unistd.h>

#include "base/status.h"
#include "channel/channel.h"
#include "gpu/api/cudart/runtime.h"

// The headers define these in the program: a device's name in GPU source, and the other in host
// code for AMD's platform. No constructor of the program's runs early enough to say so.
extern const char __warplab_built_for[] __attribute__((weak, visibility("default")));
extern const char __warplab_uses_amd[] __attribute__((weak, visibility("default")));

static const Device *asked_for(const char *name) {
  const Device *device = name ? device_find(name) : NULL;
  if (device || !name) return device;
  // The command checks the name, but a program that runs by itself may be given any.
  fprintf(stderr, "warplab: WARPLAB_DEVICE names no device, so this runs on the %s\n",
          device_default()->name);
  return device_default();
}

// Code for one vendor or width has its lanes and masks built in.
static bool can_run(const Device *device, const Device *built_for) {
  return device->sm->is_amd == built_for->sm->is_amd &&
         device->sm->warp_size == built_for->sm->warp_size;
}

const Device *device_choice_make(const char *name) {
  const Device *asked = asked_for(name);
  const Device *built_for = __warplab_built_for ? device_find(__warplab_built_for) : NULL;
  if (asked && (!built_for || can_run(asked, built_for))) return asked;
  if (asked)
    fprintf(stderr,
            "warplab: this program was built for the %s, so it runs on that and not on the %s\n",
            built_for->name, asked->name);
  const Device *device = built_for            ? built_for
                         : __warplab_uses_amd ? device_default_for_hip()
                                              : device_default();
  if (asked || device != device_default()) channel_send(&(Record){RECORD_DEVICE, .device = device});
  return device;
}

void __cudaWarplabRequireDevice(const char *name) {
  const Device *device = runtime.platform->device;
  if (can_run(device, device_find(name))) return;
  char message[256];
  snprintf(
      message, sizeof message,
      "error: this program runs on the %s, but some of its kernels were built for the %s\n"
      "help: build all its files for one device, as with `warplab exec --device %s -- make -B`\n",
      device->name, name, name);
  fputs(message, stderr);
  channel_send(&(Record){RECORD_BUILD_REFUSAL, .refusal = {message, true}});
  _exit(STATUS_UNSUPPORTED);
}
