// What a tainted warp knows about its registers, shared by undefined.c and undefined_flow.c.
#pragma once
#include "gpu/engine/interpret/origin.h"
#include "gpu/engine/schedule/warp.h"
#include "gpu/memory/marks.h"

// Added to an origin's number once the value is no longer a plain copy.
enum { COMPUTED = 0x80 };
_Static_assert(MAX_ORIGIN + COMPUTED < MARK_IN_FLIGHT, "a mark can hold any origin");

// One lane of a value: which bits are undefined and, if any are, why.
typedef struct {
  uint64_t bits;
  uint8_t origin;
} Shade;

typedef struct Taint {
  // Laid out like the files of registers; `origins` has a byte per lane in each slot.
  char *bits[FILE_COUNT], *origins[FILE_COUNT];
  Shade handed_in[WARP_SIZE], collected[WARP_SIZE]; // at a collective
  // The origin that was numbered last, so that the lanes of one instruction ask only once.
  uint32_t last_site;
  uint64_t last_address;
  bool last_in_flight;
  uint8_t last_origin;
} Taint;

static inline Reg *taint_bits(const Warp *w, Slot slot) {
  return (Reg *)(w->taint->bits[slot_file(slot)] + slot_offset(slot));
}

static inline uint8_t *taint_origins(const Warp *w, Slot slot) {
  return (uint8_t *)w->taint->origins[slot_file(slot)] + slot_offset(slot);
}

static inline Shade taint_get(const Warp *w, Slot slot, unsigned lane) {
  return (Shade){reg_lane(taint_bits(w, slot), slot_width(slot), lane),
                 taint_origins(w, slot)[lane]};
}

static inline void taint_set(const Warp *w, Slot slot, unsigned lane, Shade shade) {
  reg_set_lane(taint_bits(w, slot), slot_width(slot), lane, shade.bits);
  taint_origins(w, slot)[lane] = shade.origin;
}

void taint_announce_use(const Warp *w, const Insn *in, LaneMask lanes, UseKind use, uint8_t origin);
