// A pass in which the workers run machine code. A block that meets anything unusual is abandoned
// and undone, and goes back into the queue for the interpreter, which makes every finding.
#pragma once
#include "gpu/engine/compile/run/undo.h"
#include "gpu/engine/compile/version.h"
#include "gpu/engine/schedule/worker.h"

typedef struct CompiledPass {
  Grid *grid;
  KernelVersion *version;
  uint32_t number;
  uint64_t earlier_work;
  unsigned needs;       // the version's, when it began
  bool is_screened;     // by a screen that spans blocks, so the pass stands or falls as a whole
  bool keeps_snapshots; // so that it can fall
  bool keeps_logs;
  bool has_sample;
  bool verifies;           // it is checked, and has shared memory
  _Atomic bool has_fallen; // it may still go on, to find the other blocks that would fell it
  _Atomic bool is_hopeless;
  _Atomic uint64_t abandoned_blocks;
  _Atomic int moving_workers; // that are not stuck in a loop that polls
  _Alignas(CACHE_LINE_BYTES) pthread_mutex_t atomics;
  // Under the grid's lock:
  BlockList troubled;
  BlockList left; // for the interpreter
  VEC(Snapshot *) snapshots;
  uint64_t finished_blocks;
} CompiledPass;

typedef enum {
  PASS_DONE,    // but for a few blocks
  PASS_LEARNED, // the version has new needs, and is worth another pass
  PASS_FAILED,
} PassOutcome;

void pass_begin(CompiledPass *pass, Grid *grid, KernelVersion *version);
// One worker's share.
void pass_work(CompiledPass *pass, Worker *worker, Pause *pause);
// Leaves in the grid's queue exactly the blocks that have had no effect.
PassOutcome pass_end(CompiledPass *pass);
