// Which bytes a piece of work touches, and how. A kernel's are foreseen from its graph, or else
// gathered from its access events.
#pragma once
#include <pthread.h>

#include "base/map.h"
#include "base/vec.h"
#include "gpu/observe/check/host/byte_set.h"
#include "gpu/observe/check/host/order.h"

typedef enum {
  TOUCH_READ,
  TOUCH_WRITE,
  // These are volatile or atomic, and so may meet each other.
  TOUCH_POLL,   // a load
  TOUCH_SIGNAL, // a store, or an atomic beside fences or of system scope: the host may meet it
  TOUCH_ATOMIC,
} TouchMode;

static inline bool mode_writes(TouchMode mode) { return mode != TOUCH_READ && mode != TOUCH_POLL; }
static inline bool mode_is_strong(TouchMode mode) { return mode >= TOUCH_POLL; }

// From a range's first byte to its last, and the same as offsets in its region.
static inline uint64_t range_span_bytes(const WorkRange *range) {
  if (!extent_bytes(range->extent)) return 0;
  return range_row_address(range, range_row_count(range) - 1) - range->address +
         range->extent.row_bytes;
}
static inline ByteRange range_bytes(const WorkRange *range) {
  uint64_t begin = range->address - range->region->address;
  return (ByteRange){begin, begin + range_span_bytes(range)};
}

// What findings say of a piece of work.
typedef struct {
  Epoch epoch;
  WorkKind kind;
  Call call;
  unsigned card;
  bool is_in_default_stream;
  GraphLaunch graph;
  SourceLoc launched_at;    // if a kernel issued it
  const KernelInfo *kernel; // it outlives all work that the host has not waited for
  uint64_t call_number;
  bool is_staged;      // a copy from pageable memory
  uint64_t host_waits; // how often the host had waited before
} Issue;

typedef struct {
  const Site *site;
  ByteRange hull;
} SiteRange;

enum { TOUCH_VALUE_BYTES = 8 };

typedef struct {
  Issue issue;
  Region *region;
  TouchMode mode;
  ByteSet bytes;
  VEC(SiteRange) sites;             // of a kernel
  uint8_t value[TOUCH_VALUE_BYTES]; // what a write of no more bytes than this left behind
} Touch;

typedef VEC(Touch) Touches;

// The touches of the work in progress.
typedef struct {
  bool in_all_regions;
  Observer observer;
  const KernelInfo *kernel;
  unsigned worker_count;
  struct TouchWorker **workers;
  pthread_mutex_t lock;
  VEC(struct GrowingTouch *) touches;
  Map further_touches; // past the first few, by region and mode
  bool *is_foreseen;   // by site: its bytes are known without hearing of it; or NULL
  ByteSet spares[4];   // empty ones, with room from byte 0 on
} Gathering;

// Call it before the work runs. Unless `in_all_regions`, only memory that the host can reach
// counts.
void touches_begin(Gathering *gathering, const Work *work, bool in_all_regions);
// Call it afterwards. Appends to `touches`, without their `issue`.
void touches_end(Gathering *gathering, const Work *work, Touches *touches);

static inline void touch_add_site(Touch *touch, SiteRange added) {
  VEC_FOR_EACH (known, &touch->sites) {
    if (known->site != added.site) continue;
    known->hull = range_hull(known->hull, added.hull);
    return;
  }
  // There may be very many touches, and most have one site.
  if (!touch->sites.items)
    touch->sites.items = alloc_zeroed(touch->sites.capacity = 1, sizeof added);
  VEC_PUSH(&touch->sites, added);
}

void touch_free(Touch *touch);
// A site of the kernel that may have touched this byte, or NULL.
const Site *touch_site(const Touch *touch, uint64_t offset);
