// A kernel's calls of the device's runtime go to the launch's DeviceRuntime, a thread at a time.
#include "gpu/engine/device_runtime.h"
#include "gpu/engine/interpret/access.h"

typedef struct {
  DeviceCall call; // first, since only that is handed back
  Warp *w;
  const Insn *in;
} LaneCall;

static bool read_for_lane(const DeviceCall *call, uint64_t address, void *out, uint32_t bytes) {
  const LaneCall *own = (const LaneCall *)call;
  // An access must be aligned to its size.
  for (uint32_t done = 0, size; done < bytes; done += size) {
    size = (address + done) % sizeof(uint32_t) || bytes - done < sizeof(uint32_t)
               ? 1
               : sizeof(uint32_t);
    uint64_t offset;
    const Region *region = access_resolve(own->w, own->in, first_lane(call->actor.lanes),
                                          address + done, size, &offset);
    if (!region) return false;
    memcpy((uint8_t *)out + done, region->bytes + offset, size);
  }
  return true;
}

const Insn *exec_device_call(Warp *w, const Insn *in) {
  Grid *grid = w->block->grid;
  DeviceRuntime *runtime = grid->launch->device_runtime;
  FOR_EACH_LANE (lane, w->active) {
    LaneCall own = {{actor_of(w, in->site, lane_bit(lane)), .read = read_for_lane}, w, in};
    for (unsigned k = 0; k < in->in_count; k++)
      own.call.arguments[k] = lane_get(w, in->in[k], lane);
    pthread_mutex_lock(&grid->ordering);
    lane_set(w, in->out[0], lane, runtime->call(runtime, &own.call));
    pthread_mutex_unlock(&grid->ordering);
  }
  return grid->stops ? NULL : in + 1;
}
