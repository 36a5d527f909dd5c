// What a tainted warp knows about its registers, shared by undefined.c and undefined_flow.c.
#pragma once
#include "gpu/engine/interpret/origin.h"
#include "gpu/engine/schedule/warp.h"
#include "gpu/memory/marks.h"

// Added to an origin's number once the value is no longer a plain copy.
enum { COMPUTED = 0x80 };
_Static_assert(MARK_BLANK - MAX_ORIGIN > 0 && MAX_ORIGIN + COMPUTED < MARK_IN_FLIGHT,
               "a mark can hold any origin");

// One lane of a value: which bits are undefined and, if any are, why.
typedef struct {
  uint64_t bits;
  uint8_t origin;
} Shade;

typedef struct Taint {
  // Laid out like the files of registers; `origins` has a byte per lane in each slot, and then its
  // Coverage.
  char *bits[FILE_COUNT], *origins[FILE_COUNT];
  Shade handed_in[WARP_SIZE], collected[WARP_SIZE]; // at a collective
  // By site: the origin that was numbered last, so that a loop's loads ask only once.
  struct NumberedLoad {
    uint64_t address;
    uint32_t site;
    bool in_flight;
    uint8_t lane, origin;
  } loads[32];
  // Of the load or store in a fast handler: the origin of all that it moves, or 0 if it has values.
  uint8_t moved;
  bool moves_poison; // the load gives that, in place of the bytes
} Taint;

static inline Reg *taint_bits(const Warp *w, Slot slot) {
  return (Reg *)(w->taint->bits[slot_file(slot)] + slot_offset(slot));
}

static inline uint8_t *taint_origins(const Warp *w, Slot slot) {
  return (uint8_t *)w->taint->origins[slot_file(slot)] + slot_offset(slot);
}

// How much of a register is undefined, which spares most instructions a look at its bits.
typedef enum { COVERS_NOTHING, COVERS_SOME, COVERS_ALL } Coverage;

static inline uint8_t *taint_coverage(const Warp *w, Slot slot) {
  return taint_origins(w, slot) + WARP_SIZE;
}

// Makes every bit of every lane undefined. The caller sets the origins.
static inline void taint_cover(const Warp *w, Slot slot) {
  if (*taint_coverage(w, slot) != COVERS_ALL)
    memset(taint_bits(w, slot), 0xff, width_bytes(slot_width(slot)));
  *taint_coverage(w, slot) = COVERS_ALL;
}

static inline Shade taint_get(const Warp *w, Slot slot, unsigned lane) {
  return (Shade){reg_lane(taint_bits(w, slot), slot_width(slot), lane),
                 taint_origins(w, slot)[lane]};
}

static inline void taint_set(const Warp *w, Slot slot, unsigned lane, Shade shade) {
  reg_set_lane(taint_bits(w, slot), slot_width(slot), lane, shade.bits);
  taint_origins(w, slot)[lane] = shade.origin;
  *taint_coverage(w, slot) = COVERS_SOME;
}

void taint_announce_use(const Warp *w, const Insn *in, LaneMask lanes, UseKind use, uint8_t origin);
