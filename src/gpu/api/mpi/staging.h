// A buffer in device memory, and the copy of it on the host that MPI works on.
#pragma once
#include "gpu/api/cudart/runtime.h"

typedef struct {
  uint64_t address, bytes;
  uint8_t *copy;   // NULL if nothing is staged
  uint8_t *before; // what the copy held at first, if MPI may skip some of its bytes
  bool is_written;
} StagedBuffer;

// Within a call of the API. A buffer that does not fit its allocation is a finding, and its copy
// holds zeros, so that the other ranks do not wait for ever.
StagedBuffer staging_begin(uint64_t address, uint64_t bytes, bool is_written, bool has_gaps);
// Stores what MPI wrote, and frees the copy.
void staging_end(StagedBuffer *buffer);
