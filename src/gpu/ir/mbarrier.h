// The word of an mbarrier, which PTX leaves opaque. From its lowest bit: the arrivals that the
// phase still needs, the bytes of copies that it still needs, the arrivals of each phase, and the
// phase.
#pragma once
#include <stdint.h>

// One step of each field.
#define MBARRIER_PENDING UINT64_C(1)
#define MBARRIER_BYTE (UINT64_C(1) << 21)
#define MBARRIER_EXPECTED (UINT64_C(1) << 42)
enum { MBARRIER_PHASE_BIT = 63 };

// Bytes may arrive before they are expected. What they borrow is back by the time that the phase
// ends.
static inline uint64_t mbarrier_add(uint64_t word, uint64_t change) {
  word += change;
  if (word % MBARRIER_EXPECTED) return word;
  return (word ^ UINT64_C(1) << MBARRIER_PHASE_BIT) + word / MBARRIER_EXPECTED % MBARRIER_BYTE;
}
