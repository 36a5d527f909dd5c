// A blueprint comes in, and LLVM's IR for a BlockRunner goes out, with what its caller must know.
#pragma once
#include "base/text.h"
#include "gpu/engine/compile/plan/blueprint.h"

// A zeroed one is empty.
typedef struct {
  Text ir;
  VEC(Errand) errands;
  VEC(Preset) presets;   // that the code reads from its table
  const uint8_t *covers; // the blueprint's
  unsigned chunks, chunk_lanes;
  size_t storage_bytes;
  uint32_t stack_bytes; // of a thread. The stacks begin the storage
  size_t all_stacks_bytes;
  bool hash_misses_order; // two blocks with one hash may differ in what orders their accesses
  Arena arena;
} CompiledCode;

void code_write(CompiledCode *code, const Blueprint *plan);
void code_free(CompiledCode *code);
