#include "gpu/observe/check/host/kept_touches.h"

#include <string.h>

static void append_copies(Touches *to, const Touches *from) {
  VEC_FOR_EACH (touch, from) {
    Touch copy = *touch;
    copy.bytes = byte_set_copy(&touch->bytes);
    memset(&copy.sites, 0, sizeof copy.sites);
    VEC_FOR_EACH (site, &touch->sites) VEC_PUSH(&copy.sites, *site);
    VEC_PUSH(to, copy);
  }
}

void kept_touches_put(KeptTouches *kept, uint32_t recording, const Touches *touches,
                      bool in_all_regions) {
  while (kept->count <= recording) VEC_PUSH(kept, (KeptLaunch){0});
  KeptLaunch *launch = &kept->items[recording];
  VEC_FOR_EACH (touch, &launch->touches) touch_free(touch);
  launch->touches.count = 0;
  launch->in_all_regions = in_all_regions;
  append_copies(&launch->touches, touches);
}

void kept_touches_get(const KeptTouches *kept, uint32_t recording, Touches *touches) {
  append_copies(touches, &kept->items[recording].touches);
}
