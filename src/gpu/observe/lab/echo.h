// What the host gave to the device comes in. Out goes whether a result is only an echo of that: the
// same bytes, moved but not worked on. Where chance could explain the likeness, it is no echo.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "base/map.h"
#include "base/vec.h"
#include "gpu/observe/lab/flow.h"

// A piece of no more bytes is a few values, and a longer one an array.
enum { MOST_VALUE_BYTES = 64 };

typedef struct {
  VEC(uint8_t) bytes;
  RegionSet region;
  uint64_t end_address; // on the device, so that the next piece of the same array can join it
} EchoSource;

// Bytes, with the regions that they went to or, for a result, that they may have come from.
typedef struct {
  const uint8_t *bytes;
  size_t count;
  RegionSet regions;
} Piece;

// A zeroed one is empty.
typedef struct {
  VEC(EchoSource) sources;
  Map uploaded_words, parameter_words; // the regions of each word of the short ones
  Map sizes;                           // numbers that a right kernel may well arrive at
  uint64_t kept_bytes, searched_bytes;
} Echoes;

void echoes_add(Echoes *echoes, Piece piece, uint64_t address);
void echoes_add_parameters(Echoes *echoes, Piece piece);
void echoes_add_size(Echoes *echoes, uint64_t size);

// Whether these bytes, which are more than a few and not all alike, lie within one source.
bool echoes_hold_array(Echoes *echoes, Piece piece);
// Whether these few words all came from short uploads or, `with_parameters`, from a kernel's
// parameters. A count or an index equals one by chance too often, unless `with_lone_integer`.
bool echoes_hold_values(const Echoes *echoes, Piece piece, bool with_parameters,
                        bool with_lone_integer);
