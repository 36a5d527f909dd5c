// Two ways to take back what compiled code stored in global memory. A *log* undoes one block. A
// *snapshot* keeps each page of a region as it was when the pass began, and undoes all blocks.
#pragma once
#include "gpu/engine/compile/write/code.h"
#include "gpu/memory/memory.h"

// It ends at the frame's `log_next`. Marks need no undoing: the block will store to the same bytes
// again. A zeroed one is empty.
typedef struct {
  uint8_t *bytes;
  size_t capacity;
} UndoLog;

void undo_log_add(UndoLog *log, MachineFrame *frame, uint8_t *at, size_t bytes);
// Empties it too.
void undo_log_apply(const UndoLog *log, MachineFrame *frame, const CompiledCode *code);

enum { SNAPSHOT_PAGE_BYTES = 512 };

// It lasts from launch to launch, since fresh memory is slow.
typedef struct {
  Region *region;
  uint64_t size;
  uint8_t *bytes, *marks;
  _Atomic uint32_t *pages; // twice the pass that saves it, plus 1 once that is done
  uint32_t listed_pass;
} Snapshot;

// NULL if the host has no room.
Snapshot *snapshot_create(AddressSpace *memory, Region *region);
void snapshot_free(void *snapshot);
void snapshot_save_page(Snapshot *snapshot, uint32_t pass, uint64_t page);
// Nothing may be running.
void snapshot_restore(const Snapshot *snapshot, uint32_t pass);

// Safe on any thread.
static inline void snapshot_save(Snapshot *snapshot, uint32_t pass, ByteRange range) {
  for (uint64_t page = range.begin / SNAPSHOT_PAGE_BYTES; page * SNAPSHOT_PAGE_BYTES < range.end;
       page++)
    if (atomic_load_explicit(&snapshot->pages[page], memory_order_acquire) != 2 * pass + 1)
      snapshot_save_page(snapshot, pass, page);
}
