// A *version* is a kernel for one shape of block, checked or not: its machine code once that is
// worth having, and what its launches have taught. Only the launching thread calls these.
#pragma once
#include "gpu/engine/compile/write/code.h"
#include "gpu/ir/dump.h"
#include "gpu/memory/side_table.h"

// What compiled launches of one image's kernels keep.
typedef struct CodeStore {
  AddressSpace *memory;
  Dump dump;
  Map versions;
  VEC(struct KernelVersion *) owned;
  SideTable snapshots; // see run/undo.h
  uint32_t last_pass;
} CodeStore;

typedef enum {
  VERSION_COLD,
  VERSION_WRITTEN, // it has IR, for which the cache had no machine code
  VERSION_READY,
  VERSION_IMPOSSIBLE,
} VersionState;

enum { KNOWN_HASH_SLOTS = 4096 };

// What it must do that it began without. Workers add these.
enum {
  NEEDS_CAUTION = 1,   // see CodeOptions
  NEEDS_VERIFYING = 2, // of every block's shared memory, since the hash does not tell enough
  NEEDS_SNAPSHOTS = 4, // its blocks store too much to log
  NEEDS_LESSON = 8, // one pass that verifies all, since a block with a new hash could not be undone
};

typedef struct KernelVersion {
  const Kernel *kernel;
  CodeOptions options;
  VersionState state;
  CompiledCode code;
  void *library;
  BlockRunner *run;
  uint64_t interpreted_ns;
  double interpreted_work; // counted only under a limit on work
  bool is_wanted_again;    // see loader.h
  double block_steps;      // a guess, at its first launch
  VEC(uint64_t) troubled;  // blocks that felled a pass, and are interpreted first
  unsigned setbacks, rest; // after a setback, so many launches are interpreted
  bool polls_in_loop;
  bool may_wait; // in such a loop, for a block that has not begun
  bool has_global_atomics;
  uint64_t read_roots, observed_roots; // the second: of all but atomics that can be deferred
  _Atomic unsigned needs;
  // The hashes of the blocks whose shared memory was verified. 0 is a free slot.
  _Atomic uint64_t *known_hashes;
  _Atomic uint32_t known_count;
} KernelVersion;

CodeStore *code_store_create(AddressSpace *memory, Dump dump);
void code_store_destroy(CodeStore *store);

// NULL if the launch cannot be compiled.
KernelVersion *version_of(const Launch *launch);
// Whether it has machine code. It looks for some, or compiles, if that pays for a launch of which
// about `remaining_ns` of interpreting are left; 0 if that is not known yet.
bool version_prepare(KernelVersion *version, const Launch *launch, uint64_t remaining_ns);
// For hashes that were learned while a screen was not listening.
void version_forget_hashes(KernelVersion *version);
