// Can an address be read back to the one thread that reaches it? Affine accesses come in.
#pragma once
#include "gpu/ir/analysis/affine.h"

typedef struct {
  AffineForm address;
  uint32_t site, bytes;
  const Guard *guards;
  bool writes, is_plain; // as opposed to atomic for the whole device
  SumRange range;        // of the bytes that it may reach
} AffineAccess;

// Whether no two threads reach one byte with these accesses.
bool have_one_reading(const Forms *forms, const AffineAccess *accesses, size_t count);
// Whether no byte is reached by both, as with two columns of a matrix or two of its diagonals.
bool have_no_common_byte(const Forms *forms, const AffineAccess *a, const AffineAccess *b);
